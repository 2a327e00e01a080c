import type { Context } from '../gates/context.ts';
import * as gateSteps from '../gates/steps.ts';
import { type Activity, toActivity } from './activity.ts';
import { runSteps } from './run-steps.ts';
import type { Services } from './services.ts';

/** Workflows know the steps by this type alone. */
export type Steps = typeof gateSteps & ReturnType<typeof runSteps>;

export function createActivities(services: Services): Record<string, Activity> {
  const steps: Record<string, (context: Context, input: never) => Promise<unknown>> = {
    ...gateSteps,
    ...runSteps(services),
  };
  return Object.fromEntries(Object.entries(steps).map(([name, step]) => [name, toActivity(services, step)]));
}
