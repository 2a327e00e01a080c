import { readFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { touchedPaths } from '../../../../src/domain/files.ts';
import { checkReferences } from '../../../../src/gates/adherence/references/check.ts';
import { Git } from '../../../../src/services/git/git.ts';
import { changesBetween, filesAt } from '../../../../src/services/git/trees.ts';
import { Repo, scratchFolder } from '../../../support/repo.ts';

type Written = Record<string, string | { base64: string } | null>;
type Expected = { key: string; file: string; line: number; kind: string };
type Case = { name: string; base: Written; head: Written; expect: Expected[] };

const cases: Case[] = parse(readFileSync(new URL('cases.yaml', import.meta.url), 'utf8'));

const decoded = (files: Written) =>
  Object.fromEntries(
    Object.entries(files).map(([path, text]) => [
      path,
      text && typeof text === 'object' ? Buffer.from(text.base64, 'base64') : text,
    ]),
  );
const listed = (breaks: Expected[]) =>
  breaks.map(({ file, line, kind, key }) => `${file}:${line} ${kind} ${key}`).sort();

test.for(cases)('$name', async (sample) => {
  const dir = await scratchFolder();
  onTestFinished(() => rm(dir, { recursive: true }));
  const repo = await Repo.create(join(dir, 'repo'), decoded(sample.base));
  const head = await repo.commit(decoded(sample.head));
  const git = new Git(repo.dir, repo.env);

  const { findings } = await checkReferences({
    head: filesAt(git, head),
    base: filesAt(git, `${head}~`),
    budgetMs: 600_000,
    changed: touchedPaths(await changesBetween(git, `${head}~`, head)),
  });

  expect(listed(findings.filter(({ severity }) => severity === 'blocking'))).toEqual(listed(sample.expect));
});
