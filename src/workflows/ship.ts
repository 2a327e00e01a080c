import { branchRecord, commitRecord, type Entry } from '../domain/record.ts';
import type { Request, ShipOptions } from '../domain/request.ts';
import type { Conclusion, Result } from '../domain/result.ts';
import { count, short } from '../domain/text.ts';
import { acceptanceOf, flagsQuestion, rejection } from '../gates/questions.ts';
import { conduct } from './shared/conduct.ts';
import { append } from './shared/judging.ts';
import type { Run } from './shared/run.ts';
import { type Turn, takeTurns } from './shared/turns.ts';
import { write } from './shared/writes.ts';

/** Pushes a cleared commit, opens or updates its pull request, and tells the tracker. */
export function ship(request: Request<ShipOptions>): Promise<Result> {
  const { subject } = request;
  return conduct(request, async (run) => {
    const { remote, branch, github } = await run.ask('planShip');
    const { flags, tracker, bypasses } = await run.ask('clearanceToShip', request.options);
    const options = { ...request.options, bypasses };
    if (bypasses.length < request.options.bypasses.length) run.note('A bypass was not needed, and is not recorded.');
    run.raise(flags);
    const turn = await takeTurns(run);
    const stopped = await acceptFlags(run, turn);
    if (stopped) return stopped;
    await recordBypasses(run, options);

    Object.assign(run.result.detail, { remote, pull: null });
    const pushed = await write(run, turn, 'push', (name) => run.act('push', options, name));
    const opened =
      pushed && github && (await write(run, turn, 'pull request', (name) => run.act('openPull', options, name)));
    if (opened)
      await write(run, turn, 'commit status', (name) =>
        run.act('setStatus', { ...options, url: opened.pull?.url }, name),
      );
    if (run.setback) return run.setback;

    const at = `${run.result.startedAt?.slice(0, 19)}Z`;
    if (tracker)
      await run.perform(run.plan('action', 'ticket'), () => run.act('updateTracker', { ...options, at }, 'ticket'));
    const pull = opened
      ? `, and ${opened.reason}`
      : `. No pull request was opened, because ${remote} is not on GitHub.`;
    const next = opened?.pull?.draft ? 'plimsoll ready' : null;
    return { status: 'pass', reason: `Pushed ${short(subject.commit)} to ${remote}/${branch}${pull}`, next };
  });
}

/** Takes the pull request out of draft, if its head is cleared. */
export function ready(request: Request): Promise<Result> {
  return conduct(request, async (run) => {
    const marked = await write(run, undefined, 'ready', (name) => run.act('markReady', undefined, name));
    return run.setback ?? { status: 'pass', reason: String(marked?.reason) };
  });
}

/** Returns a conclusion only if the person's answer ends the ship. */
async function acceptFlags(run: Run, turn: Turn): Promise<Conclusion | undefined> {
  const { subject } = run.job;
  const open = run.result.flags.filter((flag) => !flag.accepted);
  if (open.length === 0) return undefined;
  const decision = await turn.askPerson(flagsQuestion(subject, open));
  if (decision.option === 'reject') return { status: 'fail', reason: `The flags were ${rejection(decision)}` };

  const acceptance: Entry = { kind: 'acceptance', run: run.id, ...acceptanceOf(open, decision) };
  await Promise.all([commitRecord(subject), branchRecord(subject)].map((record) => append(run, record, acceptance)));
  for (const flag of open) flag.accepted = acceptance.flags.includes(flag.key);
  const actionable = open.filter((flag) => !flag.accepted).length;
  if (actionable === 0) return undefined;
  return {
    status: 'fail',
    reason: `${count(actionable, 'actionable finding')} must be fixed before this ships.`,
    next: 'plimsoll verify',
  };
}

async function recordBypasses(run: Run, { bypasses }: ShipOptions): Promise<void> {
  for (const { gate, via, by, reason } of bypasses) {
    const log = await run.ask('logBypass', { gate, at: String(run.result.startedAt) });
    run.note(`${by} bypassed ${gate} with ${via} (${reason}). It is logged in ${log}.`);
  }
  run.result.detail.bypasses = bypasses;
}
