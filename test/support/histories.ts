/** Keeps histories from the tests' own engines in test/histories. docs/architecture.md says when to do that. */
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync, gzipSync } from 'node:zlib';
import { Client, Connection } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/proto-utils';
import type { Cli } from './plimsoll.ts';

const FOLDER = fileURLToPath(new URL('../histories', import.meta.url));

interface Recorded {
  workflowId: string;
  /** What it exercises: each kind of event, activity and signal, in its workflow. */
  features: string[];
  history: object;
}

export function recordedHistories(): (Recorded & { file: string })[] {
  return readdirSync(FOLDER)
    .filter((file) => file.endsWith('.json.gz'))
    .map((file) => ({ file, ...JSON.parse(gunzipSync(readFileSync(join(FOLDER, file))).toString()) }));
}

/** Adds each history that shows something that none of those already kept does. */
export async function recordHistories(plimsoll: Cli) {
  const { address } = (await plimsoll('engine', 'status')).detail;
  if (!address) return;
  const client = new Client({ connection: await Connection.connect({ address }) });
  const known = new Set(recordedHistories().flatMap(({ features }) => features));
  for await (const { workflowId, runId, type } of client.workflow.list()) {
    const history = await client.workflow.getHandle(workflowId, runId).fetchHistory();
    const names = (history.events ?? []).map((event) => {
      const local = /"activity_type":"(\w+)"/.exec(
        String(event.markerRecordedEventAttributes?.details?.data?.payloads?.[0]?.data),
      );
      const name =
        event.activityTaskScheduledEventAttributes?.activityType?.name ??
        event.workflowExecutionSignaledEventAttributes?.signalName;
      return `${type} ${name ?? local?.[1] ?? event.eventType}`;
    });
    const features = [...new Set(names)].sort();
    // Without the names and paths of the machine that ran it.
    const anonymous = JSON.parse(historyToJSON(history), (key, value) =>
      /^(identity|stackTrace|normalName)$/.test(key) ? undefined : value,
    );
    const text = JSON.stringify({ workflowId, features, history: anonymous } satisfies Recorded).replace(
      /"\d+@[^"]*"/g,
      '"worker"',
    );
    if (features.every((feature) => known.has(feature)) || text.length > 1_000_000) continue;
    for (const feature of features) known.add(feature);
    const digest = createHash('sha256').update(features.join()).digest('hex').slice(0, 8);
    writeFileSync(join(FOLDER, `${type}-${digest}.json.gz`), gzipSync(text));
  }
  await client.connection.close();
}
