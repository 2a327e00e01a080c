import { posix } from 'node:path';
import type { Outcome } from '../../domain/result.ts';
import { count, shellWord, some } from '../../domain/text.ts';
import { writeWhole } from '../../services/disk.ts';
import { blocking, type Invocation, type Replayable } from './spec.ts';

export interface Replayed extends Outcome {
  invocations: Invocation[];
}

/** Fills in `{name}` as one shell word, whether or not the policy has put quotes around it. */
export function fillIn(command: string, values: Record<string, string>): string {
  return command.replace(/(["']?)\{(\w+)\}\1/g, (whole, _quote, name: string) =>
    Object.hasOwn(values, name) ? shellWord(String(values[name])) : whole,
  );
}

/**
 * The driver must accept each trace, and reject it once any one variable is changed. The copies take turns at one
 * path, and the first is faithful, so that a driver cannot pass by rejecting whatever is not the committed file.
 */
export async function replay(
  driver: string,
  traces: readonly Replayable[],
  scratch: string,
  run: (command: string) => Promise<Outcome>,
): Promise<Replayed> {
  const invocations: Invocation[] = [];
  const attempt = async (purpose: string, trace: string, copy?: string): Promise<Outcome> => {
    if (copy !== undefined) await writeWhole(trace, copy);
    const outcome = await run(fillIn(driver, { trace }));
    const command = fillIn(driver, { trace: copy === undefined ? trace : 'COPY' });
    invocations.push({ command, exitCode: outcome.exitCode ?? null, purpose });
    return outcome;
  };
  const failure = (outcome: Outcome, rule: string, message: string, path: string): Replayed =>
    outcome.status === 'error'
      ? { ...outcome, invocations }
      : {
          ...outcome,
          status: 'fail',
          reason: `on ${path}: ${message}`,
          findings: [blocking(rule, message, path)],
          invocations,
        };

  for (const { path, faithful, tampered } of traces) {
    const copy = posix.join(scratch, posix.basename(path));
    const original = await attempt('replay the trace', path.startsWith('-') ? `./${path}` : path);
    if (original.status !== 'pass')
      return failure(original, 'replay', `The code does not follow the trace: the driver ${original.reason}.`, path);
    const control = await attempt(`replay a faithful copy of ${path}`, copy, faithful);
    if (control.status !== 'pass')
      return failure(
        control,
        'replay-control',
        'The driver rejects a faithful copy in another folder, so its rejecting a tampered one shows nothing.',
        path,
      );

    const unseen: string[] = [];
    for (const [variable, text] of Object.entries(tampered)) {
      const outcome = await attempt(`replay ${path} with ${variable} tampered, which must fail`, copy, text);
      if (outcome.status === 'error') return { ...outcome, invocations };
      if (outcome.status === 'pass') unseen.push(variable);
    }
    if (unseen.length > 0)
      return failure(
        { status: 'fail' },
        'replay-blind',
        `The driver accepts a copy tampered in ${some(unseen, 20)}. It must compare every state variable with the code's.`,
        path,
      );
  }
  const copies = traces.reduce((sum, { tampered }) => sum + Object.keys(tampered).length, 0);
  const reason = `followed ${count(traces.length, 'trace')}, and rejected ${count(copies, 'tampered copy', 'tampered copies')}`;
  return { status: 'pass', reason, invocations };
}
