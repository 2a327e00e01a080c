import type { z } from 'zod';
import type { Answer, FakeRequest } from '../fake-server.ts';

export const NO_PERMISSION = 'Resource not accessible by personal access token';

export class Refused {
  constructor(readonly answer: Answer) {}
}

export function refuse(status: number, message: string, errors?: object[]): never {
  throw new Refused({ status, body: { message, errors } });
}

export function invalid(...errors: object[]): never {
  return refuse(422, 'Validation Failed', errors);
}

export function read<T>(fields: z.ZodType<T>, { body }: FakeRequest): T {
  const { success, data, error } = fields.safeParse(body);
  return success
    ? data
    : invalid(...error.issues.map(({ path, message }) => ({ field: path[0], code: 'custom', message })));
}
