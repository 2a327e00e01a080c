import { clip } from '../domain/text.ts';
import { UNKNOWN } from '../services/recipes/paths.ts';
import type { Candidate } from './candidate.ts';
import {
  canFail,
  installs,
  installsOnMachine,
  runsHooks,
  ships,
  usesDocker,
  watches,
  works,
  writes,
} from './commands/hazards.ts';
import { kindOfName, nameOf, namesShipping } from './commands/names.ts';
import { isStatic, type Kind } from './commands/tools.ts';
import { type Call, trace } from './commands/trace.ts';
import { inEnvironment } from './environments/enter.ts';
import type { Project } from './project.ts';

export interface Work extends Call {
  kind: Kind | undefined;
}

/** A candidate, with what it turns out to run. */
export interface Examined extends Candidate {
  name: string;
  calls: Call[];
  /** The calls that check something. */
  work: Work[];
  objection?: Objection;
}

export interface Objection {
  /** As in "it …". */
  reason: string;
  /** `form`: the same work could be done in a way that fits. `needs`: any way would lack something. */
  about: 'form' | 'needs' | 'doubt';
}

/** Undefined for what is no check at all: an install, a deploy, a message. */
export async function examine(project: Project, candidate: Candidate): Promise<Examined | undefined> {
  const { run, cwd, standsFor = '', title = '' } = candidate;
  const name = nameOf(candidate, project);
  const calls = await trace(project, `${run}\n${standsFor}`.trim(), cwd);
  if (!calls) return { ...candidate, name, calls: [], work: [], objection: doubt('runs too much to follow') };

  const purpose = kindOfName(name) ?? kindOfName(title);
  const isKnown = calls.some((call) => works(call) && call.tool);
  const readsOutput = ({ words: [program] }: Call) => isKnown && (program === 'grep' || program === 'diff');
  const work = calls
    .filter((call) => works(call) && !readsOutput(call))
    .map((call) => ({ ...call, kind: call.tool?.kind ?? purpose }));
  // The work behind an install is that of its lifecycle scripts.
  const isInstall = calls[0] !== undefined && installs(calls[0]) && !/[\n;&]/.test(run);
  if (work.length === 0 || isInstall || namesShipping(name)) return undefined;
  if (!isKnown && (calls.some(ships) || namesShipping(title))) return undefined;
  if (work.every(usesDocker) && !/\b(test|check|lint)/.test(`${run} ${title.toLowerCase()}`)) return undefined;

  const examined = { ...candidate, name, calls, work, run: await inEnvironment(project, candidate, calls) };
  const objection = await objectionTo(examined, project);
  return objection ? { ...examined, objection } : { ...examined, work: work.filter((call) => canFail(call, calls)) };
}

async function objectionTo(examined: Examined, project: Project): Promise<Objection | undefined> {
  const { calls, work, obstacle, given, standsFor, env } = examined;
  if (obstacle) return doubt(obstacle);
  if (calls.some(usesDocker)) return needs('Docker');
  if (given && !work.every(({ kind }) => isStatic(kind))) return needs(given);
  if (work.some(({ tool }) => tool?.language === 'browser')) return needs('browsers and a running application');

  // The program that does it says more than the script that passes the option on.
  for (const call of [...work, ...calls]) {
    if (await writes(call, project)) return form('changes files', call);
    if (watches(call) || (call.tool?.name === 'react-scripts test' && !env?.CI && !/\bCI=|=false/.test(examined.run)))
      return form('keeps running', call);
    if (ships(call)) return form('publishes or uploads', call);
    if (installsOnMachine(call)) return form('installs software on the machine', call);
    if (runsHooks(call) && standsFor === undefined) return form('runs git hooks, which may change files', call);
  }
  const [first] = work;
  if (first && !work.some((call) => canFail(call, calls))) return form('exits 0 whatever it finds', first);
  if (standsFor === undefined && work.every(({ kind }) => kind === undefined))
    return doubt('is not known to be a check');
  // A script of the project's own that is called `format` most likely does.
  if (work.every(({ tool, kind }) => !tool && kind === 'format') && !/check|verify|lint/.test(examined.run))
    return doubt('may change files');
  return undefined;
}

function form(what: string, { words }: Call): Objection {
  return { about: 'form', reason: `${what} (${clip(words.join(' ').replaceAll(UNKNOWN, '…'), 50)})` };
}

function needs(what: string): Objection {
  return { about: 'needs', reason: `needs ${what}` };
}

function doubt(reason: string): Objection {
  return { about: 'doubt', reason };
}
