import { isDeepStrictEqual } from 'node:util';
import { clip, oneLine, plain } from '../domain/text.ts';
import { insidePath } from '../policy/values.ts';
import { upwards } from '../services/recipes/paths.ts';
import { type Candidate, originOf } from './candidate.ts';
import { readOnlyForm } from './commands/read-only.ts';
import { isStatic } from './commands/tools.ts';
import { NODE_LOCKS } from './environments/node.ts';
import { PYTHON_LOCKS } from './environments/python.ts';
import { type Examined, examine, type Work } from './examine.ts';
import type { Project } from './project.ts';

/** These keep the policy readable, and far below its limit in size. */
const MOST_ENTRIES = 60;
const LONGEST_CANDIDATE = 4000;

const SEPARATE_PROJECT = [...NODE_LOCKS, ...PYTHON_LOCKS, 'go.mod', 'Cargo.lock', '_quarto.yml'];

/** The checks chosen so far. Sources come in order of trust, and each adds only work that none before it does. */
export class Selection {
  checks: Examined[] = [];
  /** Commands to show, commented out. */
  setAside: Examined[] = [];
  private readonly fixers: Examined[] = [];

  constructor(private readonly project: Project) {}

  /** Within one source `test:unit` and `test:api` are two checks. From another, either is "the tests" again. */
  async add(candidates: Candidate[], { builds }: { builds: boolean }): Promise<void> {
    const earlier = this.claimed();
    const isWanted = (work: Work): boolean =>
      (builds || work.kind !== 'build') && !earlier.some((other) => this.covers(other, work));
    for (const candidate of candidates) await this.consider(candidate, isWanted);
  }

  /** For the commands that write or watch, the same tools made to report. Those of the project's own come first. */
  readOnlyForms(): Candidate[] {
    const plainestFirst = this.fixers.toSorted((a, b) => a.calls.length - b.calls.length);
    return plainestFirst.flatMap(({ work, file, place, env, files }) =>
      work.flatMap((call) => {
        const isAlone = work.length === 1;
        // Where the project ignores a tool's failure, it means to.
        const isWanted = !call.muted && (isAlone || isStatic(call.kind));
        const run = isWanted && readOnlyForm(call, isAlone && files !== undefined);
        const origin = { file, place: place ? `${place}, made read-only` : 'made read-only' };
        return run ? { run, cwd: call.cwd, env, ...origin, ...(isAlone && { files }), isFixer: true } : [];
      }),
    );
  }

  /** The commands set aside whose work no check does. */
  missing(): Examined[] {
    const done = this.checks.flatMap(({ work }) => work);
    const isDone = ({ work, objection }: Examined): boolean =>
      objection?.about === 'form' && work.every((call) => done.some((other) => this.covers(other, call)));
    return this.setAside.filter((examined) => !isDone(examined));
  }

  private async consider(candidate: Candidate, isWanted: (work: Work) => boolean): Promise<void> {
    const examined = this.fits(candidate) ? await examine(this.project, candidate) : undefined;
    if (!examined) return;
    const { work, objection, parts } = examined;
    const done = this.checks.flatMap((check) => check.work);
    const fresh = work.filter((call) => isWanted(call) && !done.some((other) => isSameCall(other, call)));
    if (parts && (objection || !work.every(({ cwd }) => fresh.some((call) => call.cwd === cwd)))) {
      for (const part of parts) await this.consider(part, isWanted);
    } else if (fresh.length > 0 || work.length === 0) {
      this.take(examined);
    } else if (objection?.about === 'form' && !examined.isFixer) {
      this.warn(examined);
    }
  }

  private take(examined: Examined): void {
    const { objection, isFixer, name } = examined;
    if (!objection) {
      // A build stays, since the checks between it and this one may need what it makes.
      const isPartOfIt = (work: Work) =>
        work.kind !== 'build' && examined.work.some((other) => isSameCall(other, work));
      const isWhole = examined.standsFor === undefined && examined.files === undefined;
      this.checks = [...this.checks.filter(({ work }) => !(isWhole && work.every(isPartOfIt))), examined];
      return;
    }
    const isSameWork = ({ work }: Examined) => work.length > 0 && isDeepStrictEqual(work, examined.work);
    if (this.setAside.some(isSameWork)) return;
    if (objection.about === 'form') this.fixers.push(examined);
    if (isFixer) return;
    if (objection.about === 'form') this.warn(examined);
    const isRepeat = (other: Examined) => other.name === name && originOf(other) === originOf(examined);
    if (!this.setAside.some(isRepeat)) this.setAside.push(examined);
  }

  /** Tests that need a database in CI need it under any other name too. */
  private claimed(): Work[] {
    const needy = this.setAside.filter(({ objection }) => objection?.about === 'needs');
    const tests = needy.flatMap(({ work }) => work.filter(({ kind }) => !isStatic(kind)));
    return [...this.checks.flatMap(({ work }) => work), ...tests];
  }

  /** Whether one call does the kind of work that another does, for the same code. */
  private covers(one: Work, other: Work): boolean {
    const isSameKind = one.kind !== undefined && one.kind === other.kind && languageOf(one) === languageOf(other);
    const boundary = this.project.nearest(other.cwd, ...SEPARATE_PROJECT) ?? '.';
    const reaches = upwards(other.cwd).includes(one.cwd) && upwards(one.cwd).includes(boundary);
    return isSameCall(one, other) || (isSameKind && reaches);
  }

  private fits(candidate: Candidate): boolean {
    const { run, cwd, env = {} } = candidate;
    const text = [run, cwd, ...Object.values(env)].join(' ');
    const problem =
      (this.checks.length + this.setAside.length >= MOST_ENTRIES &&
        `the policy has ${MOST_ENTRIES} commands already`) ||
      (text.length > LONGEST_CANDIDATE && 'it is too long for a policy') ||
      (text !== plain(text) && 'it holds control characters') ||
      ((insidePath.safeParse(cwd).data !== cwd || !this.project.has(cwd)) && 'its folder is not in the repository');
    if (problem) this.project.warn(`A command in ${candidate.file} was left out: ${problem}.`);
    return !problem;
  }

  private warn(examined: Examined): void {
    const command = clip(oneLine(examined.run), 80);
    this.project.warn(`\`${command}\` (${originOf(examined)}) is not a check: it ${examined.objection?.reason}.`);
  }
}

function isSameCall(one: Work, other: Work): boolean {
  return one.cwd === other.cwd && isDeepStrictEqual(one.words, other.words);
}

function languageOf({ tool, words: [program] }: Work): string | undefined {
  return tool?.language ?? (program === 'node' || program === 'tsx' ? 'js' : program);
}
