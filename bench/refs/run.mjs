// `plimsoll refs` against one pdflatex pass, on a book and on one ten times its size. docs/refs.md has the method.
// Usage: node bench/refs/run.mjs [--rounds 5] [--large-pass]
import { deepStrictEqual } from 'node:assert';
import { spawnSync } from 'node:child_process';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { cpus, loadavg, tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { PLANTED, writeBook } from './book.mjs';

const CLI = fileURLToPath(new URL('../../dist/plimsoll.js', import.meta.url));
const CHAPTERS = 17;
const LEAST_SPEEDUP = 25;
const { values: options } = parseArgs({
  options: { rounds: { type: 'string', default: '5' }, 'large-pass': { type: 'boolean' } },
});
const scratch = await mkdtemp(join(tmpdir(), 'plimsoll-bench-'));

/** Seconds on the clock and of CPU, from the start of a process to its end. */
function timed(cwd, ...command) {
  const env = { PATH: process.env.PATH, HOME: scratch, TIMEFORMAT: '%R %U %S', LC_ALL: 'C' };
  const { stdout, stderr } = spawnSync('bash', ['-c', 'time "$@"', 'bash', ...command], {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
  });
  if (/command not found/.test(stderr))
    throw new Error(`${command[0]} is not installed. docs/refs.md lists what is needed.`);
  const [wall, user, system] = stderr.trim().split('\n').at(-1).split(' ').map(Number);
  return { wall, cpu: user + system, stdout };
}

function refs(dir) {
  const run = timed(dir, process.execPath, CLI, 'refs', '--json', '--budget', '5m');
  deepStrictEqual(
    JSON.parse(run.stdout).findings.map(({ key }) => key),
    [PLANTED],
  );
  return run;
}

const pdflatex = (dir, ...flags) =>
  timed(dir, 'pdflatex', '-interaction=batchmode', '-halt-on-error', ...flags, 'book');

/** A pass can only tell which references are unresolved once earlier ones have written the labels and entries. */
function prepare(dir) {
  pdflatex(dir, '-draftmode');
  timed(dir, 'bibtex', 'book');
  pdflatex(dir, '-draftmode');
}

async function pass(dir) {
  const run = pdflatex(dir);
  const log = await readFile(join(dir, 'book.log'), 'latin1');
  const unresolved = [...log.matchAll(/(?:Reference|Citation) `([^']*)'/g)].map(([, key]) => key);
  deepStrictEqual([unresolved, log.includes('Output written')], [[PLANTED], true]);
  return run;
}

const median = (runs, clock) => runs.map((run) => run[clock]).sort((a, b) => a - b)[runs.length >> 1];

try {
  const [small, large] = [join(scratch, 'small'), join(scratch, 'large')];
  const sizes = [await writeBook(small, CHAPTERS), await writeBook(large, CHAPTERS * 10)];
  const [one, ten] = sizes.map((bytes) => `${(bytes / 1e6).toFixed(2)} MB`);
  const subjects = {
    'node alone': () => timed(scratch, process.execPath, '-e', ''),
    [`refs, ${one}`]: () => refs(small),
    [`pdflatex, ${one}`]: () => pass(small),
    [`refs, ${ten}`]: () => refs(large),
    ...(options['large-pass'] && { [`pdflatex, ${ten}`]: () => pass(large) }),
  };
  for (const dir of options['large-pass'] ? [small, large] : [small]) prepare(dir);

  // Taking turns spreads the machine's other load over all of them.
  const runs = Object.fromEntries(Object.keys(subjects).map((name) => [name, []]));
  for (let round = 0; round < Number(options.rounds); round++)
    for (const [name, run] of Object.entries(subjects)) runs[name].push(await run());

  console.log(`${cpus().length} × ${cpus()[0].model}, load ${loadavg()[1].toFixed(1)}, Node ${process.version}`);
  for (const [name, list] of Object.entries(runs))
    console.log(`${name.padEnd(20)} ${median(list, 'wall').toFixed(3)} s, ${median(list, 'cpu').toFixed(3)} s of CPU`);
  const ratio = (a, b, clock) => median(runs[a], clock) / median(runs[b], clock);
  const speedup = (clock) => ratio(`pdflatex, ${one}`, `refs, ${one}`, clock);
  const growth = ratio(`refs, ${ten}`, `refs, ${one}`, 'wall');
  const isMet = speedup('wall') >= LEAST_SPEEDUP && growth <= sizes[1] / sizes[0];
  console.log(`${speedup('wall').toFixed(1)} times as fast (${speedup('cpu').toFixed(1)} by CPU time)`);
  console.log(`${growth.toFixed(1)} times as long at ten times the size; the targets are ${isMet ? 'met' : 'MISSED'}`);
  if (!isMet) process.exitCode = 1;
} finally {
  await rm(scratch, { recursive: true, force: true });
}
