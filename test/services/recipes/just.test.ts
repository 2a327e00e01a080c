import { expect, test } from 'vitest';
import { changed } from './branch.ts';

const justfile = `import 'more.just'
dir := "ci"
unused := "x"

# Everything
test *args: lint
    @{{ dir }}/x.sh {{args}}

alias t := test

docs:
    sphinx
`;
const base = { justfile, 'more.just': 'lint:\n  ruff', 'ci/x.sh': 'old' };
const edit = (before: string, after: string) => ({ justfile: justfile.replace(before, after) });

test.each([
  ['just test', edit('@{{', '-{{'), ['the recipe "test" in justfile']],
  ['just t', { 'more.just': 'lint:\n  true' }, ['the recipe "lint" in more.just']],
  ['just', { 'ci/x.sh': 'new' }, ['ci/x.sh']],
  ['just', edit('docs:', '[default]\ndocs:'), ['the default recipe in justfile', 'the recipe "docs" in justfile']],
  ['just test', edit('"ci"', '"."'), ['the variable "dir" in justfile']],
  ['just test', edit('unused := "x"', 'set shell := ["true"]'), ['the setting "shell" in justfile']],
  ['just test', edit('"x"', '"y"'), []],
  ['just test', edit('sphinx', 'mkdocs'), []],
  ['just test', edit('Everything', 'All'), []],
])('%s after %j', async (run, edits, expected) => {
  expect(await changed(run, base, edits)).toEqual(expected);
});
