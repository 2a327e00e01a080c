import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bibtexKeys } from '../../../../src/gates/adherence/references/bibtex.ts';
import { checkReferences } from '../../../../src/gates/adherence/references/check.ts';
import { sift } from '../../../../src/gates/adherence/references/quarto/prose.ts';
import { article, filesOf, page } from './tree.ts';

const SEEDED = { seed: 5, numRuns: 150 };

type Form = (key: string) => string;
interface Language {
  file: string;
  wrap: (body: string) => string;
  defines: Form[];
  refers: Form[];
  hides: Form[];
}

const LATEX: Language = {
  file: 'a.tex',
  wrap: (body) => article(body, '\\newcommand{\\see}[1]{\\ref{#1}}\\def\\mark#1{\\label{#1}}\\def\\drop#1{}'),
  defines: [(key) => `\\label{${key}}`, (key) => `\\mark{${key}}`, (key) => `\\label [x] {${key}}`],
  refers: [(key) => `5\\% \\ref{${key}}`, (key) => `\\see{${key}}`, (key) => `\\verb|%|\\cref*{${key}}`],
  hides: [
    (text) => `% ${text}`,
    (text) => `\\iffalse\n${text}\n\\fi`,
    (text) => `\\begin{verbatim}\n${text}\n\\end{verbatim}`,
    (text) => `\\def\\unused{${text.replace('%|', '|')}}`,
  ],
};

const MARKDOWN: Language = {
  file: 'a.qmd',
  wrap: page,
  defines: [(key) => `# Title {#${key}}`, (key) => `## Title {.wide #${key} x="y"}`],
  refers: [(key) => `See @${key}.`, (key) => `\`x\` $y$ [-@${key}]`, (key) => `- @{${key}}`],
  hides: [(text) => `<!--\n\n${text}\n\n-->`, (text) => `~~~\n${text}\n~~~`, (text) => `\`\` ${text} \`\``],
};

test.for([LATEX, MARKDOWN])(
  '$file: exactly the live references with no live target block, on their lines',
  (language) => {
    const block = fc.record({
      key: fc.constantFrom('sec-a', 'sec-b', 'sec-c', 'sec-d'),
      form: fc.constantFrom(...language.defines, ...language.refers),
      hide: fc.option(fc.constantFrom(...language.hides), { freq: 2 }),
    });
    const property = fc.asyncProperty(fc.array(block, { maxLength: 12 }), async (blocks) => {
      const texts = blocks.map(({ key, form, hide }) => (hide ? hide(form(key)) : form(key)));
      const lineOf = (index: number) =>
        language
          .wrap([...texts.slice(0, index), '¶'].join('\n\n'))
          .split('¶')[0]
          ?.split('\n').length;
      const defined = blocks.filter(({ form, hide }) => !hide && language.defines.includes(form)).map(({ key }) => key);
      const expected = blocks.flatMap(({ key, hide }, index) =>
        hide || defined.includes(key) ? [] : `${key} ${lineOf(index)}`,
      );

      const { findings } = await checkReferences({
        head: filesOf({ [language.file]: language.wrap(texts.join('\n\n')) }),
      });

      expect(findings.map(({ key, line }) => `${key} ${line}`)).toEqual(expected);
    });
    return fc.assert(property, SEEDED);
  },
);

const soup = (signs: string) =>
  fc.array(fc.constantFrom(...signs.split(' '), ' ', '\n', '\n\n'), { maxLength: 40 }).map((parts) => parts.join(''));

test('no LaTeX after a broken reference hides it, or makes the scan throw', () => {
  const signs = String.raw`{ } [ ] % # #1 * \ \ref \cite \cites \def \a \let \newcommand \iffalse \else \fi \verb \begin
    \end {verbatim} {document} \input \csname \endinput \@ifstar \NewDocumentCommand \import \newif \unless main`;
  const property = fc.asyncProperty(soup(signs), async (noise) => {
    const { findings } = await checkReferences({ head: filesOf({ 'main.tex': article(`\\ref{lost} ${noise}`) }) });
    expect(findings).toContainEqual(expect.objectContaining({ key: 'lost', severity: 'blocking', line: 4 }));
  });
  return fc.assert(property, { ...SEEDED, numRuns: 500 });
});

test('sifting any Markdown moves no character of its prose', () => {
  const signs = '` ``` ~~~ $ $$ <!-- --> <a > { } {#a} {{< >}} ]( ) [a]: \\ \\a{ --- a: - @ @key \t';
  const property = fc.property(soup(signs), (text) => {
    const { prose } = sift(text);
    expect(prose.length).toBe(text.length);
    expect([...prose].filter((sign, at) => sign !== text[at] && !/[\ufffc\s]/.test(sign))).toEqual([]);
  });
  fc.assert(property, { ...SEEDED, numRuns: 1000 });
});

test('a database has the keys of its entries, whatever their fields hold', () => {
  const value = fc.constantFrom('{a)b}', '"a)b"', '{@misc{no, x}}', '{\n@misc{no, x}}', '"{"}"', '{50%}', '2000');
  const entry = fc.record({ key: fc.stringMatching(/^[\w:./+-]{1,12}$/), round: fc.boolean(), value });
  const property = fc.property(fc.array(entry), fc.constantFrom('bibtex', 'biber'), (entries, dialect) => {
    const text = entries.map(({ key, round, value }) =>
      round ? `@Book (${key}, a=${value})` : `@misc{ ${key},a=${value}}`,
    );
    expect(bibtexKeys(text.join('\n'), dialect)).toEqual(entries.map(({ key }) => key));
  });
  fc.assert(property, SEEDED);
});
