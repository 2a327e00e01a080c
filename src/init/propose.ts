import { posix } from 'node:path';
import type { Files } from '../domain/files.ts';
import { count, oneLine, some } from '../domain/text.ts';
import { originOf } from './candidate.ts';
import { proposeCopy } from './copy.ts';
import type { Examined } from './examine.ts';
import { proposePanel } from './panel.ts';
import { Project } from './project.ts';
import { proposeProtect, warnOfUnprotected } from './protect.ts';
import { renderPolicy } from './render.ts';
import { Selection } from './selection.ts';
import { proposeSetup } from './setup.ts';
import { cargoCrates } from './sources/cargo.ts';
import { githubWorkflows } from './sources/github.ts';
import { gitlabPipeline } from './sources/gitlab.ts';
import { goModules } from './sources/go.ts';
import { lefthook } from './sources/lefthook.ts';
import { makefiles } from './sources/makefile.ts';
import { packageScripts } from './sources/package-json.ts';
import { preCommit } from './sources/pre-commit.ts';
import { pythonScripts, pythonTools } from './sources/pyproject.ts';
import { quartoProjects } from './sources/quarto.ts';

export interface Proposal {
  /** A plimsoll.yaml, which is valid unless `checks` is empty. */
  text: string;
  checks: { name: string; run: string; source: string }[];
  setup: string[];
  warnings: string[];
}

const CI = [githubWorkflows, gitlabPipeline];
/** Commands that the project wrote down. Those for the whole tree come before hooks, which may be for a part. */
const WRITTEN = [makefiles, packageScripts, pythonScripts, preCommit, lefthook];
/** Commands that follow from a manifest. */
const IMPLIED = [pythonTools, goModules, cargoCrates, quartoProjects];

/** A policy made from what the project already runs. Nothing is executed. */
export async function proposePolicy(files: Files, options: { base?: string; reports: boolean }): Promise<Proposal> {
  const project = await Project.open(files);
  const selection = await select(project);
  const named = withDistinctNames([...selection.checks, ...selection.missing()]);
  const checks = named.filter(({ objection }) => !objection);
  const setAside = named.filter(({ objection }) => objection);
  const setup = await proposeSetup(project, checks);
  const copy = await proposeCopy(project);

  await warnOfUnprotected(project);
  if (setAside.length > 0) {
    const names = some(setAside.map(({ name }) => name));
    project.warn(`The policy has ${count(setAside.length, 'command')} commented out, with the reason: ${names}.`);
  }
  if (checks.length === 0)
    project.warn('No command was found that can serve as a check. Add one under `checks`: nothing passes until then.');
  const panel = await proposePanel(project);
  return {
    text: renderPolicy({ ...options, setup, copy, checks, setAside, panel, protect: proposeProtect(project) }),
    checks: checks.map((check) => ({ name: check.name, run: check.run, source: oneLine(originOf(check)) })),
    setup: setup.map(({ run }) => run),
    warnings: [...project.warnings],
  };
}

async function select(project: Project): Promise<Selection> {
  const selection = new Selection(project);
  for (const source of CI) await selection.add(await source(project), { builds: true });
  // A build that CI leaves out is apt to be slow, or to need what only a deploy has.
  const builds = selection.checks.length + selection.setAside.length === 0;
  for (const source of WRITTEN) await selection.add(await source(project), { builds });
  await selection.add(selection.readOnlyForms(), { builds });
  for (const source of IMPLIED) await selection.add(await source(project), { builds });
  return selection;
}

function withDistinctNames(entries: Examined[]): Examined[] {
  const taken = new Set<string>();
  return entries.map((entry) => {
    const stem =
      entry.cwd === '.' ? entry.name : `${posix.basename(entry.cwd).replace(/[^\w.-]+/g, '_')}:${entry.name}`;
    let name = stem;
    for (let use = 2; taken.has(name); use++) name = `${stem}-${use}`;
    taken.add(name);
    return { ...entry, name };
  });
}
