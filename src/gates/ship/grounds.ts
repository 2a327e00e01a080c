import type { Grounds } from '../../domain/clearance.ts';
import type { ShipOptions } from '../../domain/request.ts';
import { requireClearance } from '../clearance.ts';
import type { Context } from '../context.ts';

export function cleared(context: Context, { bypasses }: ShipOptions): Promise<Grounds> {
  return requireClearance(context, 'ship', { waived: bypasses.map(({ gate }) => gate) });
}

/** The issue that the commit was verified for, which an argument may have named. */
export function issueOf({ issue }: Context, { verdicts }: Pick<Grounds, 'verdicts'>): string {
  return verdicts[0]?.issue ?? issue;
}
