import { branchRecord, commitRecord, type Entry } from '../domain/record.ts';
import type { Request, ShipOptions } from '../domain/request.ts';
import type { Conclusion, Result } from '../domain/result.ts';
import { short } from '../domain/text.ts';
import { flagsQuestion } from '../gates/ship/questions.ts';
import { conduct } from './shared/conduct.ts';
import { append } from './shared/judging.ts';
import type { Run } from './shared/run.ts';
import { type Turn, takeTurns } from './shared/turns.ts';
import { rejection, write } from './shared/writes.ts';

/** Pushes a cleared commit, and opens or updates its pull request. */
export function ship(request: Request<ShipOptions>): Promise<Result> {
  const { options, subject } = request;
  return conduct(request, async (run) => {
    const { remote, branch, github } = await run.ask('planShip');
    run.result.flags = await run.ask('flagsBeforeShip', options);
    const turn = await takeTurns(run);
    const rejected = await acceptFlags(run, turn);
    if (rejected) return rejected;
    await recordBypasses(run, options);

    Object.assign(run.result.detail, { remote, pull: null });
    if (!(await write(run, turn, 'push', (name) => run.act('push', options, name)))) return run.setback as Conclusion;
    const pushed = `Pushed ${short(subject.commit)} to ${remote}/${branch}`;
    if (!github)
      return { status: 'pass', reason: `${pushed}. No pull request was opened, because ${remote} is not on GitHub.` };

    const opened = await write(run, turn, 'pull request', (name) => run.act('openPull', options, name));
    if (opened)
      await write(run, turn, 'commit status', (name) =>
        run.act('setStatus', { ...options, url: opened.pull?.url }, name),
      );
    const next = opened?.pull?.draft ? 'plimsoll ready' : null;
    return run.setback ?? { status: 'pass', reason: `${pushed}, and ${opened?.reason}`, next };
  });
}

/** Takes the pull request out of draft, if its head is cleared. */
export function ready(request: Request): Promise<Result> {
  return conduct(request, async (run) => {
    const marked = await write(run, undefined, 'ready', (name) => run.act('markReady', undefined, name));
    return run.setback ?? { status: 'pass', reason: String(marked?.reason) };
  });
}

/** Returns only if a person rejects them. */
async function acceptFlags(run: Run, turn: Turn): Promise<Conclusion | undefined> {
  const { subject } = run.job;
  const open = run.result.flags.filter((flag) => !flag.accepted);
  if (open.length === 0) return undefined;
  const decision = await turn.askPerson(flagsQuestion(subject, open));
  if (decision.option === 'reject') return { status: 'fail', reason: `The flags were ${rejection(decision)}` };

  const acceptance: Entry = { kind: 'acceptance', run: run.id, flags: open.map(({ key }) => key), decision };
  await Promise.all([commitRecord(subject), branchRecord(subject)].map((record) => append(run, record, acceptance)));
  for (const flag of open) flag.accepted = true;
  return undefined;
}

async function recordBypasses(run: Run, { bypasses }: ShipOptions): Promise<void> {
  for (const { gate, via, by, reason } of bypasses) {
    const log = await run.ask('logBypass', { gate, at: String(run.result.startedAt) });
    run.note(`${by} bypassed ${gate} with ${via} (${reason}). It is logged in ${log}.`);
  }
  run.result.detail.bypasses = bypasses;
}
