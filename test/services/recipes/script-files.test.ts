// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the shell's expansions
import { expect, test } from 'vitest';
import { changed } from './branch.ts';

const PATHS = ['ci/x.sh', 'ci/x.js', 'ci/x.ts', 'ci/x.py', 'ci/x.rb', 'data.txt'];
const all = (text: string) => Object.fromEntries(PATHS.map((path) => [path, text]));
const whenAllChange = (run: string, more = {}, cwd?: string) =>
  changed(run, { ...all('old'), ...more }, all('new'), cwd);

test.each([
  ['./ci/x.sh data.txt', 'sh'],
  ['ci/x.sh', 'sh'],
  ['/bin/bash -euo pipefail +x ci/x.sh', 'sh'],
  ['source ci/x.sh', 'sh'],
  ['bash < ci/x.sh', 'sh'],
  ['bash <<E\nci/x.sh\nE', 'sh'],
  [`sh -ec 'cd ci && ./x.sh'`, 'sh'],
  ['eval "ci/x.sh"', 'sh'],
  ['(cd web); ci/x.sh', 'sh'],
  ['pushd web; popd; ci/x.sh', 'sh'],
  ['test "$(ci/x.sh)" = ok', 'sh'],
  ['A=1 time env -C ci B=2 timeout -s KILL 5m ./x.sh', 'sh'],
  ['for f in ci/*.sh; do bash "$f"; done', 'sh'],
  ['$CI_PROJECT_DIR/ci/x.sh', 'sh'],
  ['node --require dotenv/config ci/x.js data.txt', 'js'],
  ['cross-env A=1 c8 node ci/x', 'js'],
  ['${NODE:-node} ci/x.js', 'js'],
  ['npx -y tsx@4 ci/x.ts', 'ts'],
  ['npm exec -- tsx ci/x.ts', 'ts'],
  ['pnpm exec tsx ci/x.ts', 'ts'],
  ['yarn tsx ci/x.ts', 'ts'],
  ['bun run ci/x.ts', 'ts'],
  ['deno run -A ci/x.ts', 'ts'],
  ['.venv/bin/python3.12 -u -W error ci/x.py -m slow', 'py'],
  ['python -m ci.x', 'py'],
  ['uv run --with rich ci/x.py', 'py'],
  ['poetry run python ci/x.py', 'py'],
  ['python -m coverage run ci/x.py', 'py'],
  ['bundle exec ruby -Ilib ci/x.rb', 'rb'],
])('%j runs the .%s file', async (run, extension) => {
  expect(await whenAllChange(run)).toEqual([`ci/x.${extension}`]);
});

test.each([
  'node --test ci/x.js',
  'node --check ci/x.js',
  'tsx --test ci/x.ts',
  'bun test ci/x.ts',
  'pytest ci/x.py',
  'python -m pytest ci/x.py',
  'python -c "import sys" ci/x.py',
  'uv run pytest ci/x.py',
  'npx eslint ci/x.js',
  'shellcheck ci/x.sh',
  'bash -n ci/x.sh',
  'for f in ci/*.sh; do shellcheck "$f"; done',
  'grep x data.txt',
  'test -f ci/x.sh',
  'command -v ci/x.sh',
  'echo "bash ci/x.sh" # ci/x.sh',
  'cat <<E\nci/x.sh\nE',
])('%j runs none of the files', async (run) => {
  expect(await whenAllChange(run)).toEqual([]);
});

test.each([
  'ci/x.sh',
  '"$(dirname "$0")/../ci/x.sh"',
  '. "${BASH_SOURCE%/*}/../ci/x.sh"',
  'here="$(cd -- "$(dirname "${BASH_SOURCE[0]}")" >/dev/null && pwd)"\ncd "$here/../ci"\n./x.sh',
  'cd web; cd "$(git rev-parse --show-toplevel)"; ci/x.sh',
  'shift; exec "$@"',
  'step() { echo "$1"; shift; "$@"; }\nstep lint bash ci/x.sh',
  'unused() { cd web; }\nci/x.sh',
  '. tools/env.sh; $LINT',
])('a script that runs another by %j', async (script) => {
  const tools = { 'tools/run': `#!/usr/bin/env bash\n${script}`, 'tools/env.sh': 'export LINT="bash ci/x.sh"' };
  expect(await whenAllChange('tools/run first ci/x.sh', tools)).toEqual(['ci/x.sh']);
});

test('a library of functions that call each other stays within the bound', async () => {
  const library = Array.from({ length: 100 }, (_, n) => `f${n}() { f${n + 1} "$@" a; f${n + 1} "$@" b; }\n`).join('');
  expect(await whenAllChange('. lib.sh; f0; ci/x.sh', { 'lib.sh': library })).toEqual(['ci/x.sh']);
});

test('so does a long function that calls itself in many ways', async () => {
  const calls = Array.from({ length: 1000 }, (_, n) => `tool ${n}\n`).join('');
  expect(await whenAllChange('. lib.sh; tool', { 'lib.sh': `tool() {\n${calls}ci/x.sh\n}` })).toEqual(['ci/x.sh']);
});

test('a script in another language is not read as shell', async () => {
  expect(await whenAllChange('./tool', { tool: '#!/usr/bin/env python3\n"ci/x.sh"' })).toEqual([]);
});

test("paths start from the check's folder", async () => {
  expect(await whenAllChange('./x.sh', {}, 'ci')).toEqual(['ci/x.sh']);
});

test('a new module that takes the place of the test runner is reported', async () => {
  expect(await changed('python -m pytest', {}, { 'pytest.py': '' })).toEqual(['pytest.py']);
});
