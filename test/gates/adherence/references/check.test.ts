import { describe, expect, test } from 'vitest';
import { Fault } from '../../../../src/domain/errors.ts';
import { checkReferences } from '../../../../src/gates/adherence/references/check.ts';
import { article, filesOf, keysIn, page, type Tree } from './tree.ts';

function compare(base: Tree, head: Tree) {
  const changed = Object.keys({ ...base, ...head }).filter((path) => base[path] !== head[path]);
  return checkReferences({ base: filesOf(base), head: filesOf(head), changed, budgetMs: 600_000 });
}

describe('a finding', () => {
  test('names the nearest key, and whether the branch caused it', async () => {
    const { findings } = await compare(
      { 'a.tex': article('\\label{sec:hull}\\ref{sec:hull}\\ref{lost}') },
      { 'a.tex': article('\n\\label{sec:hulls}\\ref{sec:hull}\n\\ref{lost}') },
    );
    const common = { rule: 'verify-adherence#reference-resolution', severity: 'blocking', kind: 'crossref' };
    expect(findings).toMatchObject([
      { ...common, file: 'a.tex', line: 5, key: 'sec:hull', nearest: 'sec:hulls', causedByBranch: true },
      { ...common, file: 'a.tex', line: 6, key: 'lost', nearest: null, causedByBranch: false },
    ]);
  });

  test('is not blamed on a branch that only renamed the root', async () => {
    const { findings } = await compare({ 'a.tex': article('\\ref{lost}') }, { 'b.tex': article('\\ref{lost}') });
    expect(findings).toMatchObject([{ file: 'b.tex', causedByBranch: false }]);
  });

  test('appears once for a file that two manuscripts share', async () => {
    const root = article('\\input{part}');
    expect((await keysIn({ 'a.tex': root, 'b.tex': root, 'part.tex': '\\ref{lost}' })).blocks).toEqual(['lost']);
  });

  test("is on the line of a macro's argument, or of its body if the key is written there", async () => {
    const head = filesOf({ 'a.tex': article('\\two{x}\n{lost}', '\\def\\two#1#2{#1\\ref{a:#2}\\ref{fixed}}') });
    const { findings } = await checkReferences({ head });
    expect(findings.map(({ key, line }) => `${key} ${line}`)).toEqual(['fixed 2', 'a:lost 5']);
  });
});

describe('the radius', () => {
  const broken = { 'a.tex': article('\\ref{lost}\\input{ch\\thepart}', '\\usepackage{house}'), 'house.sty': '' };

  test.for<[string, Tree, Tree]>([
    ['a changed package', broken, { ...broken, 'house.sty': '%' }],
    ['a deleted file that a computed name could mean', { ...broken, 'ch1.tex': '' }, broken],
  ])('takes in %s', async ([, base, head]) => {
    expect((await compare(base, head)).findings[0]).toMatchObject({ key: 'lost', severity: 'blocking' });
  });

  test('takes in the chapters of a book whose project file is deleted', async () => {
    const chapters = { 'a.qmd': '@sec-b', 'b.qmd': '# B {#sec-b}' };
    const { findings } = await compare({ ...chapters, '_quarto.yml': 'book: {chapters: [a.qmd, b.qmd]}' }, chapters);
    expect(findings).toMatchObject([{ key: 'sec-b', causedByBranch: true }]);
  });

  test('takes in a manuscript that a change broke through a link', async () => {
    const root = article('\\cite{tide}\\bibliography{link}');
    const { findings } = await checkReferences({
      base: filesOf({ 'a.tex': root, 'link.bib': '@misc{tide,}' }),
      head: filesOf({ 'a.tex': root, 'link.bib': '' }),
      changed: ['target.bib'],
    });
    expect(findings).toMatchObject([{ key: 'tide' }]);
  });

  test('is empty for a change to code', async () => {
    expect(await compare(broken, { ...broken, 'a.ts': '' })).toEqual({ manuscripts: [], findings: [] });
  });
});

test.for<[string, Tree, string[], string[]]>([
  ['a missing input warns, and what it strands blocks', { 'a.tex': article('\\input{part}\\ref{x}') }, ['x'], ['part']],
  ['a missing database does the same', { 'a.tex': article('\\cite{x}\\bibliography{refs}') }, ['x'], ['refs']],
  [
    "BibTeX's output stands in for a missing database",
    { 'a.tex': article('\\cite{x,y}\\bibliography{refs}'), 'a.bbl': '\\bibitem{x}' },
    ['y'],
    ['refs'],
  ],
  [
    'Biber skips entries that are commented out',
    {
      'a.tex': article('\\cite{x,y,z}', '\\addbibresource{r.bib}'),
      'r.bib': '%@misc{x,}\n@comment{@misc{y,}}@misc{z,}',
    },
    ['x', 'y'],
    [],
  ],
  [
    'a file that sets options and inputs the document is the root',
    { 'print.tex': '\\def\\edition{a}\\input{main}', 'main.tex': article('\\label{a}\\ref{\\edition}\\ref{x}') },
    ['x'],
    [],
  ],
  [
    'documents that input each other are still checked',
    { 'a.tex': article('\\input{b}'), 'b.tex': article('\\input{a}\\ref{x}') },
    ['x'],
    [],
  ],
  [
    'a table of labels that a build writes is made up from the other documents',
    { 'errata.tex': article('\\input{book.labels}\\ref{a}\\ref{x}'), 'book.tex': article('\\label{a}') },
    ['x'],
    ['book.labels'],
  ],
  ['a macro that calls itself ends', { 'a.tex': article('\\def\\a{\\ref{x}\\a\\a}\\a') }, ['x'], []],
  [
    'the pages of a website share no ids',
    { '_quarto.yml': 'project: {type: website}', 'a.qmd': '@sec-b', 'b.md': '# B {#sec-b}\n\n@sec-b @sec-c' },
    ['sec-b', 'sec-c'],
    [],
  ],
  [
    'a project renders only what it lists',
    {
      '_quarto.yml': 'project: {render: ["*.qmd", "!old/"]}',
      'x/a.qmd': '@sec-a',
      'old/b.qmd': '@sec-b',
      'c.md': '@sec-c',
    },
    ['sec-a'],
    [],
  ],
  [
    'a book has parts, appendices and notebooks',
    {
      '_quarto.yml': 'book: {chapters: [{part: p.qmd, chapters: [{href: a.qmd}, n.ipynb]}], appendices: [z.qmd]}',
      'p.qmd': '@sec-z @fig-n @sec-x',
      'a.qmd': '@sec-y',
      'n.ipynb': JSON.stringify({ cells: [{ cell_type: 'code', source: ['#| label: fig-n\n', 'plot()'] }] }),
      'z.qmd': '# Z {#sec-z}',
    },
    ['sec-x', 'sec-y'],
    [],
  ],
  ['an @key with no bibliography warns', { 'a.qmd': '@someone @fig-x' }, ['fig-x'], ['someone']],
  ['a README is no manuscript', { 'README.md': 'Thanks, @someone. @fig-x' }, [], []],
  ['pandoc-crossref ids resolve', { 'a.md': page('# A {#sec:a}\n\n@sec:a @sec:b @tide @x') }, ['sec:b', 'x'], []],
  [
    'a remote bibliography cannot be read',
    { 'a.qmd': page('@x', 'bibliography: https://example.org/r.bib') },
    [],
    ['x'],
  ],
  ['broken CSL strands its keys', { 'a.qmd': page('@x', 'bibliography: r.json'), 'r.json': '[{' }, ['x'], ['r.json']],
  ['broken front matter does not excuse a citation', { 'a.qmd': page('@x', 'title: [') }, ['x'], ['a.qmd']],
])('%s', async ([, tree, blocks, warns]) => {
  expect(await keysIn(tree)).toEqual({ blocks, warns });
});

test('past its budget the check has no verdict', async () => {
  const letters = [...'abcdefghijklmnopqrstuvwxyz'];
  const doubling = letters.map((name, n) => `\\def\\m${name}{${`\\m${letters[n + 1] ?? 'end'}`.repeat(4)}}`);
  const head = filesOf({ 'a.tex': article('\\ma', `${doubling.join('')}\\def\\mend{\\label{x}}`) });
  await expect(checkReferences({ head, budgetMs: 100 })).rejects.toThrow(Fault);
});
