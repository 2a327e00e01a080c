/** The real Coq and Quint for a test, each on a PATH of its own making. */
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, symlink } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { shellWord } from '../../src/domain/text.ts';
import { findProgram, need } from './needs.ts';
import { Repo } from './repo.ts';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const QUINT = here('../tools/node_modules/.bin/quint');
const BASICS = ['bash', 'sh', 'git', 'env', 'cat', 'sleep', 'ps', 'pkill'];

export type Tool = 'coq' | 'rocq' | 'quint' | 'model-checker';

export interface Case {
  name: string;
  slug: string;
  head: Record<string, string>;
  needs: Tool[];
  expect: { status: string; tier: string | null; names: string | null };
}

export const CASES: Case[] = parse(readFileSync(here('../gates/formal/cases.yaml'), 'utf8'));
export const caseNamed = (name: string) => CASES.find((one) => one.name === name) as Case;

export const brief = (slug: string, decision: string) => ({
  [`briefs/${slug}-formal-triage.md`]: `---\nslug: ${slug}\nhuman_decision: ${decision}\n---\n`,
});

/** Variables under which just these tools can be found. The model checker is the stand-in. */
export async function toolbox(context: Parameters<typeof need>[0], dir: string, tools: readonly Tool[]) {
  const bin = join(dir, 'bin');
  await mkdir(bin, { recursive: true });
  const link = (target: string, name: string) => existsSync(join(bin, name)) || symlink(target, join(bin, name));
  await link(process.execPath, 'node');
  for (const name of BASICS) if (findProgram(name)) await link(String(findProgram(name)), name);

  if (tools.includes('coq')) {
    const folder = dirname(need(context, findProgram('coqc'), 'Coq'));
    for (const name of ['coqc', 'coqchk', 'coqdep']) await link(join(folder, name), name);
  }
  if (tools.includes('rocq')) {
    // Rocq 9's names for Coq 8's programs.
    const folder = shellWord(dirname(need(context, findProgram('coqc'), 'Coq')));
    const subcommands = 'case $1 in compile) tool=coqc;; check) tool=coqchk;; dep) tool=coqdep;; *) exit 2;; esac';
    await new Repo(dir).write({ 'bin/rocq': `#!/bin/sh\n${subcommands}\nshift\nexec ${folder}/$tool "$@"\n` });
  }
  if (tools.includes('quint'))
    await link(need(context, existsSync(QUINT) && QUINT, 'Quint, from `npm ci --prefix test/tools`'), 'quint');
  if (tools.includes('model-checker')) {
    await new Repo(dir).write({
      'bin/java': '#!/bin/sh\nexit 1\n',
      'quint/apalache-dist-0.62.4/apalache/bin/apalache-mc': `#!/bin/sh\nexec node ${shellWord(here('apalache/server.cjs'))} "$@"\n`,
    });
  }
  return { PATH: bin, QUINT_HOME: join(dir, 'quint') };
}
