import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { link, mkdir, open, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { codeOf, Fault } from '../domain/errors.ts';
import { sha256 } from './digest.ts';
import { unlessMissing, writeWhole } from './disk.ts';
import type { Home } from './home.ts';

/** Logs, diffs and prompts, each stored under the SHA-256 of its content. */
export class Artifacts {
  readonly #dir: string;

  constructor(home: Home) {
    this.#dir = join(home.dir, 'artifacts');
  }

  async put(text: string): Promise<string> {
    const digest = sha256(text);
    await writeWhole(this.#path(digest), text, { sync: true });
    return digest;
  }

  /** Takes in a file that will not change again, without copying it. */
  async adopt(file: string): Promise<string> {
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(file)) hash.update(chunk);
    const digest = hash.digest('hex');
    await mkdir(dirname(this.#path(digest)), { recursive: true });
    await link(file, this.#path(digest)).catch((error: unknown) => {
      if (codeOf(error) !== 'EEXIST') throw error;
    });
    return digest;
  }

  async get(digest: string): Promise<string> {
    const text = await unlessMissing(readFile(this.#path(digest), 'utf8'));
    if (text !== undefined && sha256(text) === digest) return text;
    throw new Fault(`The artifact ${this.#path(digest)} is missing or was altered. Run the gate again.`);
  }

  /** The whole lines within the last `bytes` of an artifact, and whether anything came before them. */
  async ending(digest: string, bytes: number): Promise<{ text: string; cut: boolean }> {
    const file = await unlessMissing(open(this.#path(digest)));
    if (!file) return { text: '', cut: true };
    try {
      const { size } = await file.stat();
      const buffer = Buffer.alloc(Math.min(size, bytes));
      await file.read({ buffer, position: size - buffer.length });
      const text = buffer.toString();
      if (size <= bytes) return { text, cut: false };
      return { text: text.slice(text.trimEnd().indexOf('\n') + 1), cut: true };
    } finally {
      await file.close();
    }
  }

  /** For readers that stream. */
  locate(digest: string): string {
    return this.#path(digest);
  }

  #path(digest: string): string {
    if (!/^[0-9a-f]{64}$/.test(digest)) throw new Fault('That is not the digest of an artifact.');
    return join(this.#dir, digest.slice(0, 2), digest.slice(2));
  }
}
