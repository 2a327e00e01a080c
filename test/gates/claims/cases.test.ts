import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { check } from './check.ts';

interface Case {
  name: string;
  head: Record<string, string>;
  doc: string;
  expect: Record<number, string>;
  not_contradicted: number[];
}

const cases: Case[] = parse(readFileSync(new URL('cases.yaml', import.meta.url), 'utf8'));

test.each(cases)('$name', async ({ head, doc, expect: verdicts, not_contradicted: harmless }) => {
  const claims = await check(String(head[doc]), head, doc);
  const pairs = claims.filter(({ line }) => !harmless.includes(line)).map(({ line, verdict }) => `${line} ${verdict}`);
  expect(pairs).toEqual(Object.entries(verdicts).map((pair) => pair.join(' ')));
  expect(claims.filter(({ line, verdict }) => harmless.includes(line) && verdict === 'contradicted')).toEqual([]);
});
