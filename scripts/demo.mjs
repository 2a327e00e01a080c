// Takes examples/basket from a failing branch to a shipped one, in a temp folder with an engine of its own.
import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLI, ROOT } from './setup.mjs';

const folder = realpathSync(mkdtempSync(join(tmpdir(), 'plimsoll-example-')));
const cwd = join(folder, 'basket');
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(GIT_|PK_|TEMPORAL_|npm_)/.test(name))),
  PLIMSOLL_HOME: join(folder, 'state'),
  GIT_CONFIG_GLOBAL: '/dev/null',
  GIT_CONFIG_NOSYSTEM: '1',
};

const git = (...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8' }).trim();
const say = (text) => console.log(`\n# ${text}`);

function commit(message, edits) {
  for (const [file, [before, after]] of Object.entries(edits)) {
    writeFileSync(join(cwd, file), readFileSync(join(cwd, file), 'utf8').replace(before, after));
  }
  git('commit', '--quiet', '--all', '-m', message);
}

function plimsoll(expected, ...args) {
  console.log(`$ plimsoll ${args.map((arg) => (arg.includes(' ') ? `"${arg}"` : arg)).join(' ')}`);
  const { status } = spawnSync(process.execPath, [CLI, ...args], { cwd, env, stdio: ['ignore', 1, 1] });
  if (status !== expected) throw new Error(`That should have exited ${expected}, and it exited ${status}.`);
}

// Ctrl-C ends the command under way, and with it the example, which then still cleans up.
process.on('SIGINT', () => {});

try {
  cpSync(join(ROOT, 'examples/basket'), cwd, { recursive: true });
  git('init', '--quiet', '--initial-branch=main');
  git('config', 'user.name', 'Example');
  git('config', 'user.email', 'example@example.com');
  git('add', '.');
  git('commit', '--quiet', '-m', 'Add a basket');
  git('init', '--quiet', '--bare', '../origin.git');
  git('remote', 'add', 'origin', join(folder, 'origin.git'));
  git('push', '--quiet', 'origin', 'main');

  say('A branch adds discounts, and gets the arithmetic wrong. It also changes the lint script.');
  git('switch', '--quiet', '--create', 'shop-7-discounts');
  commit('Add discounts', {
    'basket.js': [
      /total\(items\) \{\n {2}return (.*);/,
      'total(items, percentOff = 0) {\n  return $1 * (percentOff / 100);',
    ],
    'package.json': ['node --check basket.js', 'node --check basket.js && node --check basket.test.js'],
  });
  plimsoll(1, 'verify');

  say('It cannot ship.');
  plimsoll(2, 'ship');

  say('With the fix it passes. The changed script is a flag, since a branch does not write its own rules.');
  commit('Take the discount off', { 'basket.js': ['(percentOff / 100)', '(1 - percentOff / 100)'] });
  plimsoll(0, 'verify');

  say('So the ship holds for a person. The hold would outlast a restart, and here it does.');
  plimsoll(3, 'ship');
  plimsoll(0, 'engine', 'stop');

  say('A script is no person, so it has to say --unattended, which goes on the record.');
  plimsoll(0, 'approve', '--unattended', '--reason', 'the lint script now covers the tests too');

  say(`The remote has the verified commit: ${git('ls-remote', 'origin', 'shop-7-discounts')}`);
  console.log('\nFor your own repository: npm start -- -C DIR init, and then npm start -- -C DIR verify');
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  spawnSync(process.execPath, [CLI, 'engine', 'stop'], { cwd: folder, env });
  rmSync(folder, { recursive: true, force: true });
}
