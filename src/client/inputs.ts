/** Text that travels between a caller and a run through the artifact store, so that history holds only its digest. */
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { codeOf, messageOf, Refusal } from '../domain/errors.ts';
import type { Result } from '../domain/result.ts';
import { decodeText } from '../domain/text.ts';
import type { Session } from './session.ts';

const LIMIT_BYTES = 1024 * 1024;

/** Stores a file, or stdin for `-`, with its secrets masked. `option` is what named it. */
export async function storeInput(session: Session, path: string, option: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of path === '-' ? process.stdin : createReadStream(resolve(session.cwd, path))) {
      size += chunk.length;
      if (size > LIMIT_BYTES) throw new Error('it is over the limit of 1 MB');
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Refusal(
      `Cannot read ${option} ${path}: ${codeOf(error) === 'ENOENT' ? 'there is no such file' : messageOf(error)}.`,
    );
  }
  const { createMasker } = await import('../services/secrets.ts');
  return session.artifacts.put(await createMasker(session.env).text(decodeText(Buffer.concat(chunks))));
}

/** Writes out the request of a result's handoff, if it has one. */
export async function withRequest({ artifacts }: Session, result: Result): Promise<Result> {
  if (!result.hold?.handoff) return result;
  const { role, prompt, schema, workdir } = result.hold.handoff;
  const request = {
    role,
    prompt: await artifacts.get(prompt),
    schema: JSON.parse(await artifacts.get(schema)),
    workdir,
  };
  result.hold.request = request;
  return result;
}
