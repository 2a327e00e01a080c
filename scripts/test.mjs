// `npm test`: sets up all that the tests need, then runs them. Arguments go to vitest.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { attempt, CLI, isStale, ROOT, setUp } from './setup.mjs';

setUp();

if (isStale('test/tools/node_modules/.package-lock.json', ['test/tools/package-lock.json'])) {
  console.error('Installing the programs that the tests drive.');
  if (!attempt('npm', ['ci', '--prefix', 'test/tools', '--loglevel=error']))
    console.error('That failed, so their tests will skip.');
}

// Only root can. For anyone else the tests that need Coq skip, and say so.
const has = (program) => attempt('sh', ['-c', `command -v ${program}`], { stdio: 'ignore' });
if (!has('coqc') && has('apt-get') && process.getuid() === 0) {
  console.error('Installing Coq.');
  const install =
    'apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends coq';
  if (!attempt('sh', ['-c', install])) console.error('That failed, so its tests will skip.');
}

// The product finds or installs the Temporal CLI, as it does for a user. The tests, in their scratch homes, are told where.
const home = mkdtempSync(join(tmpdir(), 'plimsoll-setup-'));
const plimsoll = (...args) => {
  const env = { ...process.env, PLIMSOLL_HOME: home, TEMPORAL_ADDRESS: '' };
  return JSON.parse(
    spawnSync(process.execPath, [CLI, ...args, '--json'], { cwd: home, env, stdio: ['ignore', 'pipe', 2] }).stdout,
  );
};
const started = plimsoll('ui');
const { binary } = plimsoll('engine', 'stop').detail;
rmSync(home, { recursive: true, force: true });
if (started.status !== 'pass') {
  console.error(started.reason);
  process.exit(1);
}

const vitest = [process.execPath, join(ROOT, 'node_modules/vitest/vitest.mjs'), 'run', ...process.argv.slice(2)];
// With only loopback to talk to, no program under test can reach a real service.
const offline = ['unshare', '--net', 'sh', '-c', 'ip link set lo up && exec "$@"', '-'];
const [program, ...args] = process.env.PLIMSOLL_TEST_OFFLINE ? [...offline, ...vitest] : vitest;
const env = { ...process.env, PLIMSOLL_TEMPORAL_BIN: binary };
process.exit(spawnSync(program, args, { cwd: ROOT, env, stdio: 'inherit' }).status ?? 1);
