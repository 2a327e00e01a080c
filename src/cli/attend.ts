import { setTimeout as sleep } from 'node:timers/promises';
import type { Draft, Started } from '../client.ts';
import type { Hold } from '../domain/hold.ts';
import { identityOf, isOpen, type Result, resultOf } from '../domain/result.ts';
import { renderOptions } from '../reports/terminal.ts';
import { askClasses } from './classify.ts';
import type { Invocation } from './command.ts';
import type { Waiting } from './options.ts';

/** npm and npx pass a signal on, so one Ctrl-C arrives twice. Only a later one ends the command. */
const ECHO_MS = 500;

/** Starts a gate's run, or joins it, and stays with it unless told not to. */
export async function launch(invocation: Invocation<Waiting>, draft: Draft): Promise<Result> {
  const { client, session, options } = invocation;
  // Until the engine is up there is no run to cancel or to leave, so a signal simply ends the command.
  await session.temporal();
  const leaving = watchSignals(options);
  const started = await client.start(session, draft);
  if (!options.detach) return attend(invocation, started, leaving);
  const next = `plimsoll resume ${started.run}`;
  return resultOf(draft.gate, { ...identityOf(started.run, draft), status: 'running', reason: 'started', next });
}

/** Follows a run to its verdict. On a terminal a hold is a prompt; elsewhere it is the result. */
export async function attend(
  invocation: Invocation<Waiting>,
  { run, joined, answered }: Started & { answered?: string },
  leaving = watchSignals(invocation.options),
): Promise<Result> {
  const { client, session, screen } = invocation;
  const onChange = (result: Result): Promise<void> => screen.progress(result);
  const result = await client.follow(session, run, { onChange, signal: leaving, answered });
  if (result.hold?.options[0]?.decision && screen.canAsk && !leaving.aborted) {
    await screen.conclude(result);
    if (await prompt(invocation, result.hold, leaving))
      return attend(invocation, { run, joined, answered: result.hold.id }, leaving);
  }
  if (leaving.reason !== 'SIGINT' || !isOpen(result)) return result;
  if (joined) {
    screen.say(`This command did not start the run, so it goes on. To stop it: plimsoll cancel ${run}`);
    return result;
  }
  screen.say('Cancelling. Press Ctrl-C again to stop waiting for that.');
  return (await client.cancel(session, run)) ?? client.follow(session, run, { onChange, pastHolds: true });
}

/** Fires when it is time to go: with SIGINT as its reason for Ctrl-C, and otherwise the run is left going. */
export function watchSignals({ wait }: Waiting = {}): AbortSignal {
  const controller = new AbortController();
  const leave = (signal: NodeJS.Signals): void => {
    controller.abort(signal);
    setTimeout(() => process.off(signal, leave), ECHO_MS).unref();
  };
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, leave);
  if (wait !== undefined) void atAge(wait).then(() => controller.abort('wait'));
  return controller.signal;
}

/** Settles when this process is so many milliseconds old: a caller's own limit counts from when it started it. */
export function atAge(ms: number): Promise<void> {
  return sleep(Math.min(Math.max(0, ms - performance.now()), 2 ** 31 - 1), undefined, { ref: false });
}

/** Returns whether the hold is over. */
async function prompt({ client, session, screen }: Invocation, hold: Hold, leaving: AbortSignal): Promise<boolean> {
  screen.say(`\n${renderOptions(hold)}`);
  const names = hold.options.map(({ name }) => name);
  for (;;) {
    const typed = (await screen.ask(`${names.join(' or ')}? (Enter to decide later) `, leaving)).toLowerCase();
    if (!typed) return false;
    const [option, ...others] = hold.options.filter(({ name }) => name.startsWith(typed));
    if (!option || others.length > 0) continue;
    const reason = await screen.ask(`Why?${option.needsReason ? '' : ' (optional)'} `, leaving);
    if (leaving.aborted) return false;
    if (option.needsReason && !reason) continue;
    // A prompt can wait for days. The engine may have stopped since, and the hold been answered elsewhere.
    await session.disconnect();
    if ((await client.look(session, hold.run)).hold?.id === hold.id) {
      const classes = option.name === 'approve' ? await askClasses(screen, hold, leaving) : undefined;
      if (leaving.aborted) return false;
      await client.decide(session, hold, { option: option.name, reason, classes, via: 'terminal' });
    } else {
      screen.say('The question was settled meanwhile, so your answer does not count.');
    }
    return true;
  }
}
