import fc from 'fast-check';
import { expect, test } from 'vitest';
import { plain } from '../../src/domain/text.ts';
import { CI, manifest, propose, workflow } from './proposal.ts';

const SOURCES = {
  [CI]: workflow(['go vet \\\n  ./...\ngo test']),
  '.gitlab-ci.yml': 'lint:\n  script: shellcheck a.sh\n',
  '.pre-commit-config.yaml': 'repos:\n  - hooks:\n      - id: check-yaml\n',
  'lefthook.yml': 'pre-push:\n  commands:\n    spell:\n      run: typos\n',
  'package.json': manifest({ test: 'jest' }),
  'pyproject.toml': '[project]\nname = "a"\n[tool.mypy]\n',
  'Cargo.toml': '[package]\nname = "a"\n',
  '_quarto.yml': 'project:\n  type: book\n',
};

test('a byte-order mark and CRLF change nothing', async () => {
  const files = { ...SOURCES, Makefile: 'lint:\n\teslint .\n' };
  const windows = Object.entries(files).map(([path, text]) => [path, `\ufeff${text.replaceAll('\n', '\r\n')}`]);
  const expected = await propose(files);
  expect(expected.checks).toHaveLength(10);
  expect(await propose(Object.fromEntries(windows))).toEqual(expected);
});

test.each(Object.keys(SOURCES))('a broken %s is named, and the other files still count', async (file) => {
  const { warnings, checks } = await propose({ ...SOURCES, [file]: '{[ "' });
  expect(warnings).toContainEqual(expect.stringContaining(`${file} could not be read`));
  expect(checks.length).toBeGreaterThanOrEqual(7);
  expect(checks.filter(({ source }) => source.startsWith(file))).toEqual([]);
});

test('a YAML alias inside its own anchor is a broken file', async () => {
  const { warnings } = await propose({ 'lefthook.yml': 'pre-push: &a\n  jobs: [{group: *a}]' });
  expect(warnings[0]).toContain('lefthook.yml could not be read');
});

test.each(['../outside', '/etc', '.git', 'missing'])('no check runs in %s', async (folder) => {
  const { checks, warnings } = await propose({ [CI]: workflow([{ run: 'go test', 'working-directory': folder }]) });
  expect(checks).toEqual([]);
  expect(warnings[0]).toContain('was left out');
});

const awkward = fc
  .array(
    fc.constantFrom(...'a :#\'"\\\n\r\t-*&!|>{}[]$`\u001b\u0085\u2028', '\nreports: false', '\n  - evil', '\n---\n'),
    { maxLength: 8 },
  )
  .map((parts) => parts.join(''));

test('text from the repository never breaks out of its value or comment', async () => {
  await fc.assert(
    fc.asyncProperty(awkward, awkward, awkward, async (argument, job, folder) => {
      const steps = [`go test ${argument}`, `docker run test ${argument}`].map((run) => ({
        run,
        env: { A: argument },
      }));
      const { policy, checks, setup, text, warnings } = await propose({
        [CI]: JSON.stringify({ on: 'push', jobs: { first: { steps: [{ run: 'go vet' }] }, [job]: { steps } } }),
        [`x${folder}/package.json`]: manifest({ test: 'jest' }),
        [`x${folder}/package-lock.json`]: '{}',
        [`x${folder}/scripts/a`]: '',
      });
      expect(policy?.checks.map(({ name, run }) => [name, run])).toEqual(checks.map(({ name, run }) => [name, run]));
      expect(policy).toMatchObject({ setup, reports: 'Logs/Verify' });
      for (const shown of [text, ...warnings]) expect(shown).toBe(plain(shown));
    }),
    { seed: 3, numRuns: 300 },
  );
});

test('settings of any shape give a proposal', async () => {
  const keys =
    `on push jobs steps run uses with env if strategy matrix include services repos hooks id entry args script extends
    pre-commit commands group glob scripts test workspaces constructor`.split(/\s+/);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 6 },
      fc.constantFrom(null, true, 0, '', 'push', 'go test', './'),
      fc.array(tie('value'), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...keys), tie('value'), { maxKeys: 5 }),
    ),
  }));
  await fc.assert(
    fc.asyncProperty(value, async (settings) => {
      const { runs } = await propose({
        ...Object.fromEntries(Object.keys(SOURCES).map((file) => [file, JSON.stringify(settings)])),
        '.github/workflows/b.yml': JSON.stringify({ on: 'push', jobs: { a: settings, b: { steps: [settings] } } }),
        Makefile: 'lint:\n\tshellcheck a.sh\n',
      });
      expect(runs).toContain('make lint');
    }),
    { seed: 3, numRuns: 200 },
  );
});
