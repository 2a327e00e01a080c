// `npm start` shows the example. `npm start -- ARGS` is `plimsoll ARGS`, from the folder where npm was run.
import { delimiter } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CLI, setUp } from './setup.mjs';

setUp();
const { env } = process;
const cwd = env.INIT_CWD;
// What npm adds for this package is not the caller's: its tools and settings must not reach their project's checks.
for (const name of Object.keys(env)) if (/^(npm_|INIT_CWD$)/.test(name)) delete env[name];
const path = env.PATH.split(delimiter);
env.PATH = path.slice(path.findIndex((folder) => folder.endsWith('node-gyp-bin')) + 1).join(delimiter);

if (cwd) process.chdir(cwd);
// In this process, so that every signal reaches the command itself.
await import(process.argv.length > 2 ? pathToFileURL(CLI) : './demo.mjs');
