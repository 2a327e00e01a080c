import type { Evidence } from '../../domain/record.ts';
import { workspaceLease } from '../../domain/workspace.ts';
import type { Published } from '../../gates/publish.ts';
import { lease } from './leases.ts';
import type { Run } from './run.ts';

/** Under the checkout's lease, so that no other run's linter comes upon a report. Returns what to put in the verdict. */
export async function writeReports(run: Run, write: () => Promise<Published>): Promise<Evidence['generated']> {
  await lease(run, workspaceLease(run.job.checkout));
  const { generated, problem, unwritten } = await write();
  const reports = Object.keys(generated).filter((path) => generated[path] !== null);
  Object.assign(run.result.detail, { reports, unwrittenReport: unwritten });
  if (problem) run.note(`The reports could not be written, so the report is printed instead: ${problem}`);
  return generated;
}
