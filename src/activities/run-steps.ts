import type { Answer } from '../domain/hold.ts';
import { isWithin } from '../domain/request.ts';
import type { Result } from '../domain/result.ts';
import type { Context } from '../gates/context.ts';
import { holdToken } from '../services/callers.ts';
import { closeRun } from './close.ts';
import type { Services } from './services.ts';

export interface Settings {
  unattended: boolean;
  notify: boolean;
  tokens: boolean;
}

type Step<Input, Output> = (context: Context, input: Input) => Promise<Output>;

interface RunSteps {
  begin: Step<void, Settings>;
  openRecord: Step<string, void>;
  /** Returns the run that holds the lease now. */
  takeLease: Step<string, string>;
  awaitLease: Step<string, void>;
  releaseLeases: Step<string[], void>;
  /** Null if the answer lacks its token; else its free text, with secrets masked. */
  vetAnswer: Step<Answer & { hold: string }, { reason: string; by: string } | null>;
  close: Step<Result, void>;
}

/** The steps that belong to running a run, whatever its gate. */
export function runSteps(services: Services): RunSteps {
  const { archive, callers, leases, records, embedded } = services;
  return {
    async begin(context) {
      const { run, governing, environment } = context;
      // The client lists the runs that it starts.
      if ((await callers.read(environment))?.run !== run) await archive.enlist(run, context);
      return { unattended: governing.approvals.unattended, notify: governing.notify !== undefined, tokens: embedded };
    },
    openRecord: (_, id) => records.open(id),
    takeLease: ({ run }, name) => leases.take(name, run),
    awaitLease: ({ run, signal }, name) => leases.wait(name, run, signal),
    async releaseLeases({ run }, names) {
      for (const name of names) await leases.release(name, run);
    },
    async vetAnswer({ environment, masker }, { hold, option, token, reason = '', by = 'someone in the Temporal UI' }) {
      const caller = await callers.read(environment);
      if (embedded && (!caller || token !== holdToken(caller, hold, option))) return null;
      return { reason: await masker.text(reason), by: await masker.text(by) };
    },
    async close({ run, environment, checkout }, result) {
      await archive.save(result);
      await closeRun(services, run, checkout);
      if (isWithin((await callers.read(environment))?.run ?? '', run)) await callers.remove(environment);
    },
  };
}
