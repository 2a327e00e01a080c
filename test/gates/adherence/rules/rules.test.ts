import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Change } from '../../../../src/domain/files.ts';
import { architectureChange } from '../../../../src/gates/adherence/rules/architecture.ts';
import { discoverRules } from '../../../../src/gates/adherence/rules/discover.ts';
import { batchesOf, sectionsOf } from '../../../../src/gates/adherence/rules/sections.ts';
import { inMemory } from '../cases.ts';

type Tree = Record<string, string>;
const discover = (head: Tree, base = head) =>
  discoverRules(inMemory(head), inMemory(base), (path) => path.startsWith('design/'));

describe('discovery', () => {
  test('takes the instructions, what they refer to, and the rule folders', async () => {
    const rules = {
      '.claude/rules/deep/a.md': 'A.',
      'AGENTS.md': 'See [style](docs/my%20style.md#top), `docs/db.md` and docs/api.md.\n\n@more.md\n\n`docs/rules/`',
      'api/claude.md': 'Follow `local.md`.',
      'api/local.md': 'L.',
      'docs/api.md': 'A [link](manual.md).',
      'docs/db.md': 'D.',
      'docs/more.md': 'M.',
      'docs/my style.md': 'S.',
      'docs/rules/one.md': 'O.',
      'more.md': 'Read [more](docs/more.md).',
      'rules/b.md': 'B.',
    };
    const others = { 'docs/manual.md': '', 'README.md': '', 'src/rules/c.md': '', 'node_modules/x/AGENTS.md': '' };
    const { files, missing } = await discover({ ...rules, ...others });
    expect([files.map(({ path }) => path), missing]).toEqual([Object.keys(rules), []]);
  });

  test.for([
    '@docs/x.md',
    'If you write SQL, read `docs/x.md`.',
    '[x](docs/x.md)',
    'Follow `docs/x.md`.',
    'The rules are in docs/x.md.',
    '- `rules/x.md`',
  ])('a missing file is reported: %j', async (text) => {
    const { missing } = await discover({ 'AGENTS.md': `# Notes\n\n${text}` });
    expect(missing).toEqual([{ from: 'AGENTS.md', line: 3, path: expect.stringMatching(/x\.md$/) }]);
  });

  test.for([
    'Write your plan to `PLAN.md`.',
    'Follow [what the policy exempts](design/x.md).',
    'Read the code, then write `docs/plan.md`.',
    'Read `NOTES.md` first, if it exists.',
    'If there is a `NOTES.md`, read it.',
    'Read `docs/<name>.md` and `rules/*.md`.',
    'See [this](https://example.com/rules.md) and [that](../outside.md).',
    '@~/.claude/mine.md @CLAUDE.local.md',
    'See [the guide](shared/guide.md).',
    '<!-- @gone.md -->\n\n```\n@gone.md\n```',
  ])('no file is missed: %j', async (text) => {
    expect((await discover({ 'AGENTS.md': text, shared: '' })).missing).toEqual([]);
  });

  test('a deleted or unlinked file is read at the base', async () => {
    const base = { 'AGENTS.md': '@a.md @b.md', 'a.md': 'A.', 'b.md': 'B.' };
    const { files, stranded, missing } = await discover({ 'AGENTS.md': '@a.md', 'b.md': 'B.' }, base);
    expect(files.slice(1)).toEqual([
      { path: 'a.md', before: 'A.' },
      { path: 'b.md', before: 'B.' },
    ]);
    expect([stranded, missing]).toMatchObject([[{ path: 'a.md' }], []]);
  });
});

describe('sections', () => {
  test('are named for their headings, and keep the wording that a branch changes', () => {
    const before = 'Be kind.\n# Code\n## Names\nShort.\n```\n# no heading\n```\n## Names\nAgain.\n## No globals\n';
    const now = 'Be kind.\n# Code\n## Names\nLong.';
    const sections = sectionsOf(['AGENTS.md', 'CLAUDE.md'].map((path) => ({ path, now, before })));
    expect(sections.map(({ id }) => id)).toEqual(
      ['top', 'names', 'names~2', 'no-globals'].map((slug) => `AGENTS.md#${slug}`),
    );
    expect(sections[1]).toMatchObject({ now: '# Code\n## Names\nLong.', before: expect.stringContaining('Short.') });
  });

  test('go to reviewers in batches, whole and once each', () => {
    const sections = Array.from({ length: 200 }, (_, at) => ({
      id: `a#${at}`,
      now: 'x'.repeat(at === 160 ? 300_000 : 9),
    }));
    const batches = batchesOf(sections);
    expect([batches.map(({ length }) => length), batches.flat()]).toEqual([[150, 10, 1, 39], sections]);
  });

  test('lose no line, and share no id', () => {
    const line = fc.constantFrom('# A', '## A', '### B', 'text', '', '```', '---', '> # C', 'k: v', '# Top');
    const visible = (text: string) => text.split('\n').filter(Boolean);
    const property = fc.property(fc.array(line, { maxLength: 20 }), (lines) => {
      const sections = sectionsOf([{ path: 'a.md', now: lines.join('\n') }]);
      expect(sections.flatMap(({ now = '' }) => visible(now))).toEqual(visible(lines.join('\n')));
      expect(new Set(sections.map(({ id }) => id)).size).toBe(sections.length);
    });
    fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

describe('the architecture', () => {
  const change = (base: Tree, head: Tree) => {
    const paths = Object.keys({ ...base, ...head }).filter((path) => base[path] !== head[path]);
    const fateOf = (path: string) => (!(path in base) ? 'added' : path in head ? 'modified' : 'deleted');
    const changes = paths.map((path) => ({ path, fate: fateOf(path) }) as Change);
    return architectureChange(changes, inMemory(head), inMemory(base));
  };

  test('changes with a top-level folder or a move, and not with a file or a moved page', async () => {
    const base = { 'src/a/x.ts': '', 'src/a/x.md': '' };
    expect(await change(base, { ...base, 'lib/y.ts': '' })).toBe('adds the top-level folder lib/');
    expect(await change(base, { 'src/b/x.ts': '', 'src/a/x.md': '' })).toBe('moves src/a/x.ts to src/b/x.ts');
    expect(await change(base, { 'src/a/x.ts': '', 'src/b/x.md': '', 'src/c/y.ts': '', 'z.ts': '' })).toBeUndefined();
  });

  test.for<[string, (name: string, version: number) => string]>([
    ['package.json', (name, version) => `{"devDependencies":{"${name}":"${version}"}}`],
    ['pyproject.toml', (name, version) => `[project]\ndependencies = ["${name}>=${version}"]`],
    ['pyproject.toml', (name, version) => `[dependency-groups]\ndev = ["${name}[x]==${version}"]`],
    ['pyproject.toml', (name, version) => `[tool.poetry.group.a.dependencies]\n${name} = "${version}"`],
    ['Cargo.toml', (name, version) => `[target.unix.dependencies]\n${name} = { version = "${version}" }`],
    ['requirements/dev.txt', (name, version) => `# pins\n${name}==${version}`],
    ['go.mod', (name, version) => `require (\n\ta.io/${name} v${version}.0\n\tb.io/x${version} v1.0 // indirect\n)`],
    ['Gemfile', (name, version) => `gem '${name}', '${version}'`],
    ['DESCRIPTION', (name, version) => `Imports: x,\n  ${name} (>= ${version})\nVersion: ${version}`],
    ['environment.yml', (name, version) => `dependencies:\n- pip:\n  - ${name}==${version}`],
  ])('changes with a new dependency in %s, and not with a new version', async ([path, manifest]) => {
    const base = { [path]: manifest('old', 1) };
    expect(await change(base, { [path]: manifest('old', 2) })).toBeUndefined();
    expect(await change(base, { [path]: manifest('fresh', 1) })).toMatch(/^adds the dependency \S*fresh to/);
  });

  test('may have changed where a manifest cannot be read', async () => {
    expect(await change({ 'package.json': '{}' }, { 'package.json': '{' })).toMatch(/cannot be read/);
  });
});
