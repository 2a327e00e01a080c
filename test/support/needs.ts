import { accessSync, constants } from 'node:fs';
import { delimiter, join } from 'node:path';

/** The path of the first of these programs on PATH. */
export function findProgram(...names: string[]) {
  const folders = (process.env.PATH ?? '').split(delimiter);
  return names
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return true;
      } catch {
        return false;
      }
    });
}

/** Skips the test, loudly, without a heavy tool or a privilege. Where PLIMSOLL_TEST_NO_SKIP is set it fails instead. */
export function need<T>(context: { skip(note: string): never }, found: T | undefined | false, what: string): T {
  if (found) return found;
  if (process.env.PLIMSOLL_TEST_NO_SKIP) throw new Error(`This test needs ${what}, and no skip is allowed here.`);
  process.stderr.write(`SKIPPED: this test needs ${what}.\n`);
  return context.skip(`needs ${what}`);
}
