import { type Client, defaultPayloadConverter, WorkflowNotFoundError } from '@temporalio/client';
import type { temporal } from '@temporalio/proto';
import { messageOf, Transient } from '../domain/errors.ts';
import { APPEND_SIGNAL, type Entry, LENGTH_QUERY, RECORD_WORKFLOW } from '../domain/record.ts';

type HistoryEvent = temporal.api.history.v1.IHistoryEvent;

/**
 * A record is a workflow whose history is its content: each entry is a signal from the run that it speaks for.
 * The server notes which execution sent a signal, so an entry sent by hand, or by a reset run, can be left out.
 */
export class Records {
  constructor(
    private readonly client: Client,
    private readonly taskQueue: string,
  ) {}

  async open(id: string): Promise<void> {
    const options = { workflowId: id, taskQueue: this.taskQueue, workflowIdConflictPolicy: 'USE_EXISTING' } as const;
    await this.client.workflow.start(RECORD_WORKFLOW, options).catch(unreachable);
  }

  read(id: string): Promise<Entry[]> {
    return this.#read(id).catch((error: unknown) => (error instanceof WorkflowNotFoundError ? [] : unreachable(error)));
  }

  async #read(id: string, closed = new Set<string>()): Promise<Entry[]> {
    const handle = this.client.workflow.getHandle(id);
    // One that was terminated has missed what came after.
    if ((await handle.describe()).status.name !== 'RUNNING') return [];
    // A signal can be acknowledged before it is in the history. A query is answered only after that.
    await handle.query(LENGTH_QUERY);
    const { entries, executions } = entriesIn((await handle.fetchHistory()).events ?? []);

    const settled = new Set(
      entries.filter(({ kind }) => kind === 'verdict' || kind === 'withdrawn').map(({ run }) => run),
    );
    const unsettled = entries.filter(({ kind, run }) => kind === 'judging' && !settled.has(run) && !closed.has(run));
    const before = closed.size;
    for (const { run } of unsettled) if (!(await this.#isOpen(run, executions.get(run)))) closed.add(run);
    // A run that has closed may have given its verdict since the history was read.
    if (closed.size > before) return this.#read(id, closed);
    return entries.map((entry) =>
      entry.kind === 'judging' && closed.has(entry.run) && !settled.has(entry.run) ? { ...entry, kind: 'lost' } : entry,
    );
  }

  async #isOpen(run: string, execution: string | undefined): Promise<boolean> {
    try {
      return (await this.client.workflow.getHandle(run, execution).describe()).status.name === 'RUNNING';
    } catch (error) {
      if (error instanceof WorkflowNotFoundError) return false;
      throw error;
    }
  }
}

function entriesIn(events: readonly HistoryEvent[]): { entries: Entry[]; executions: Map<string, string> } {
  let entries: Entry[] = [];
  const executions = new Map<string, string>();
  for (const event of events) {
    // A reset may have cut off a failure, so nothing before it counts.
    if (event.workflowTaskFailedEventAttributes?.newRunId) entries = [];
    const signal = event.workflowExecutionSignaledEventAttributes;
    const { workflowId, runId } = signal?.externalWorkflowExecution ?? {};
    const [payload] = signal?.input?.payloads ?? [];
    if (signal?.signalName !== APPEND_SIGNAL || !workflowId || !runId || !payload) continue;
    if (!executions.has(workflowId)) executions.set(workflowId, runId);
    const entry = defaultPayloadConverter.fromPayload<Entry | null>(payload);
    if (entry?.run === workflowId && executions.get(workflowId) === runId) entries.push(entry);
  }
  return { entries, executions };
}

function unreachable(error: unknown): never {
  throw new Transient(`Temporal did not answer: ${messageOf(error)}`);
}
