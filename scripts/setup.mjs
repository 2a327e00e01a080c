// What `npm start` and `npm test` share. It runs on a fresh clone, so it imports nothing but Node's own modules.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const CLI = join(ROOT, 'dist/plimsoll.js');

/** Its output goes to stderr, so that stdout stays the command's own. Returns whether it succeeded. */
export function attempt(program, args, options = {}) {
  return spawnSync(program, args, { cwd: ROOT, stdio: ['ignore', 2, 2], ...options }).status === 0;
}

export function isStale(output, inputs) {
  const newest = (path) =>
    statSync(path).isDirectory()
      ? Math.max(0, ...readdirSync(path).map((name) => newest(join(path, name))))
      : statSync(path).mtimeMs;
  return (
    !existsSync(join(ROOT, output)) || inputs.some((input) => newest(join(ROOT, input)) > newest(join(ROOT, output)))
  );
}

/** Installs and builds, as far as either is out of date. */
export function setUp() {
  if (isStale('node_modules/.package-lock.json', ['package-lock.json'])) {
    console.error('Installing dependencies.');
    if (!attempt('npm', ['ci', '--include=dev', '--ignore-scripts', '--loglevel=error'])) process.exit(4);
  }
  if (isStale('dist/workflows.js', ['src', 'scripts/build.mjs', 'package.json', 'package-lock.json'])) {
    console.error('Building.');
    if (!attempt(process.execPath, ['scripts/build.mjs'])) process.exit(4);
  }
}
