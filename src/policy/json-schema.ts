import * as z from 'zod';
import { policySchema } from './schema.ts';

/** For editors. Draft 7 is the newest that all the common YAML plug-ins understand. */
export function policyJsonSchema(): object {
  return { title: 'Plimsoll policy', ...z.toJSONSchema(policySchema, { io: 'input', target: 'draft-7' }) };
}
