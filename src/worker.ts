import { DefaultLogger, NativeConnection, Runtime, Worker } from '@temporalio/worker';
import { createActivities } from './activities/index.ts';
import type { Services } from './activities/services.ts';

export interface WorkerSettings {
  address: string;
  namespace: string;
  taskQueue: string;
  /** The path of the prebuilt workflow bundle. */
  workflows: string;
}

export async function createWorker(services: Services, settings: WorkerSettings): Promise<Worker> {
  const { address, namespace, taskQueue, workflows } = settings;
  Runtime.install({ logger: new DefaultLogger('WARN'), shutdownSignals: [] });
  return Worker.create({
    connection: await NativeConnection.connect({ address }),
    namespace,
    taskQueue,
    workflowBundle: { codePath: workflows },
    activities: createActivities(services),
    maxCachedWorkflows: 100,
    // Many activities only wait, for a lease or a process, and a run that waits must not starve the one it waits for.
    maxConcurrentActivityTaskExecutions: 2000,
    maxConcurrentLocalActivityExecutions: 500,
    // After a crash, work moves to the next worker at once.
    stickyQueueScheduleToStartTimeout: '1s',
    // A cancellation reaches an activity only in answer to a heartbeat.
    maxHeartbeatThrottleInterval: '400ms',
  });
}
