import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { article, keysIn, page, type Tree } from './tree.ts';

type Sample = { name: string; body: string; preamble?: string; front?: string; files?: Tree; warns?: string[] };

const samplesIn = (file: string): Sample[] => parse(readFileSync(new URL(file, import.meta.url), 'utf8'));
const marksIn = (text: string) => [...new Set(text.match(/gone\d?/g))].sort();

async function holds(tree: Tree, { warns = [] }: Sample) {
  const found = await keysIn(tree);
  expect(found.blocks.filter((key) => !key.includes('gone'))).toEqual([]);
  expect(marksIn(found.blocks.join())).toEqual(marksIn(Object.values(tree).join()));
  expect(found.warns).toEqual(warns);
}

describe('LaTeX', () => {
  test.for(samplesIn('latex.yaml'))('$name', (sample) =>
    holds({ 'main.tex': article(sample.body, sample.preamble), ...sample.files }, sample),
  );
});

describe('Markdown', () => {
  test.for(samplesIn('markdown.yaml'))('$name', (sample) =>
    holds({ 'doc.qmd': page(sample.body, sample.front) }, sample),
  );
});
