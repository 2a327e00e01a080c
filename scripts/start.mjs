// `npm start` shows the example. `npm start -- ARGS` is `plimsoll ARGS`, from the folder where npm was run.
import { spawnSync } from 'node:child_process';
import { delimiter } from 'node:path';
import { CLI, ROOT, setUp } from './setup.mjs';

setUp();
const args = process.argv.slice(2);
if (args.length === 0) {
  await import('./demo.mjs');
} else {
  // What npm adds for this package is not the caller's: its tools and settings must not reach their project's checks.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(npm_|INIT_CWD$)/.test(name)));
  env.PATH = env.PATH.split(delimiter)
    .filter((folder) => !folder.startsWith(`${ROOT}node_modules`))
    .join(delimiter);
  // Ctrl-C is for the command, which cancels its run before it exits.
  process.on('SIGINT', () => {});
  const { status } = spawnSync(process.execPath, [CLI, ...args], { cwd: process.env.INIT_CWD, env, stdio: 'inherit' });
  process.exit(status ?? 4);
}
