import { createHash } from 'node:crypto';

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

/** A short, stable name for some values. */
export function keyOf(...values: unknown[]): string {
  return sha256(JSON.stringify(values)).slice(0, 20);
}
