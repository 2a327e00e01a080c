import { workflowInfo } from '@temporalio/workflow';
import type { Settings } from '../../activities/run-steps.ts';
import type { AgentCall } from '../../domain/agent.ts';
import { commandFor, type Hold } from '../../domain/hold.ts';
import type { KeptStep } from '../../domain/record.ts';
import type { Job, Request } from '../../domain/request.ts';
import {
  type Conclusion,
  type Flag,
  identityOf,
  type Outcome,
  type Result,
  resultOf,
  type Step,
  uniqueFlags,
  worstStep,
} from '../../domain/result.ts';
import { baseOption } from '../../domain/subject.ts';
import { clip, oneLine, shellWord } from '../../domain/text.ts';
import type { Memory } from '../../gates/recall.ts';
import { act, ask, type Input, type Output, type StepName, stopOf } from './calls.ts';

/** A step that is listed and has yet to run. */
export interface Slot {
  step: Step;
  index: number;
  /** Says what the step does. One that has a key is kept in the commit's record, and can be reused. */
  key?: string;
}

/** The state of one run, and the only way in which it gains steps. */
export class Run {
  readonly id = workflowInfo().workflowId;
  readonly job: Job;
  readonly result: Result;
  settings: Settings = { unattended: false, notify: false, tokens: true };
  memory: Memory = { passed: [], failed: [], replies: [] };
  /** The steps that have ended, as the commit's record keeps them. */
  readonly kept: KeptStep[] = [];
  /** Its own and its children's, oldest first. */
  holds: Hold[] = [];
  /** Signals that have yet to be read. */
  readonly answers: { hold: string; payload: unknown }[] = [];
  readonly leases = new Set<string>();
  /** How many agents are at work, how often the budget was granted again, and the hold that asks for that. */
  readonly agents: { running: number; grants: number; asking?: Promise<void> };
  /** What it waits for, when that is no step and no person. */
  waiting?: string;
  /** Work that must be done however the run ends, last added first. */
  readonly beforeClose: ((ending: Conclusion & { cancelled: boolean }) => Promise<void>)[] = [];

  constructor(readonly request: Request) {
    const { gate, subject, checkout, issue, environment, agent, spent } = request;
    this.job = { gate, subject, checkout, issue, environment, agent };
    this.agents = { running: 0, grants: spent?.grants ?? 0 };
    const startedAt = workflowInfo().startTime.toISOString();
    this.result = resultOf(gate, { status: 'running', reason: 'running', ...identityOf(this.id, this.job), startedAt });
  }

  act<Name extends StepName>(name: Name, input: Input<Name>, summary: string): Promise<Output<Name>> {
    return act(this.job, name, input, summary);
  }

  ask<Name extends StepName>(
    name: Name,
    ...[input]: undefined extends Input<Name> ? [] : [Input<Name>]
  ): Promise<Output<Name>> {
    return ask(this.job, name, input as Input<Name>);
  }

  /** Lists a step, so that people see what is to come. */
  plan(kind: Step['kind'], name: string, { key, command }: { key?: string; command?: string } = {}): Slot {
    const step: Step = { name, kind, status: 'pending', command, reused: false };
    return { step, index: this.result.steps.push(step) - 1, key };
  }

  /** Does a step's work, unless its pass can be reused. A fault ends the step, and a refusal the run. */
  async perform<T extends Outcome>(slot: Slot, work: () => Promise<T>): Promise<T | Outcome> {
    const { step, key } = slot;
    const earlier = this.memory.passed.find((kept) => kept.key === key);
    if (earlier) {
      Object.assign(step, { reused: true, run: earlier.step.run });
      return this.end(slot, earlier.outcome);
    }
    const started = Date.now();
    Object.assign(step, { status: 'running', startedAt: new Date(started).toISOString() });
    try {
      const outcome = await work();
      const flaky =
        step.kind === 'check' && outcome.status === 'pass' && this.memory.failed.some((failed) => failed === key);
      return this.end(slot, { ms: Date.now() - started, ...outcome, ...(flaky && { flaky }) });
    } catch (error) {
      const { kind, message } = stopOf(error);
      const ends = kind === 'Cancelled' || kind === 'Refusal';
      const outcome = this.end(slot, {
        status: ends ? 'skipped' : 'error',
        reason: kind === 'Refusal' ? 'refused' : message,
      });
      if (ends) throw error;
      return outcome;
    }
  }

  skip(slot: Slot, reason: string): void {
    this.end(slot, { status: 'skipped', reason });
  }

  raise(flags: readonly Flag[]): void {
    this.result.flags = uniqueFlags([...this.result.flags, ...flags]);
  }

  note(note: string): void {
    if (!this.result.notes.includes(note)) this.result.notes.push(note);
  }

  learn({ flags, notes }: { flags: readonly Flag[]; notes: readonly string[] }): void {
    this.raise(flags);
    for (const note of notes) this.note(note);
  }

  /** All that counts against the budget: its own launches, its children's, and its parent's before it began. */
  get agentCalls(): AgentCall[] {
    return [...(this.request.spent?.calls ?? []), ...this.result.steps.flatMap((step) => step.agents ?? [])];
  }

  /** What the steps so far come to, if it is not a pass. */
  get setback(): Conclusion | undefined {
    const step = worstStep(this.result.steps.filter(({ status }) => status !== 'held'));
    if (!step) return undefined;
    const status = step.status === 'fail' ? 'fail' : 'error';
    const name = clip(oneLine(step.name), 80);
    const reason = step.log ? `${step.kind} '${name}' ${step.reason}` : `${name}: ${step.reason}`;
    const again =
      status === 'fail' ? `plimsoll ${this.job.gate}${baseOption(this.job.subject)}` : `plimsoll resume ${this.id}`;
    return { status, reason, next: step.next ?? (step.log ? `plimsoll logs --step ${shellWord(step.name)}` : again) };
  }

  /** The hold that people are shown: none while any step can still go on without them. */
  get hold(): Hold | undefined {
    return this.result.steps.some(({ status }) => status === 'running') ? undefined : this.holds[0];
  }

  /** The result as it stands. */
  get view(): Result {
    const { result, hold } = this;
    if (result.status !== 'running') return result;
    if (hold) return { ...result, status: 'held', reason: hold.question, next: commandFor(hold), hold };
    return { ...result, reason: this.waiting ?? 'still running', next: `plimsoll resume ${this.id}` };
  }

  private end<T extends Outcome>(slot: Slot, outcome: T): T {
    const { status, reason, next, exitCode, ms, tail, log, flaky, findings = [], flags = [] } = outcome;
    Object.assign(slot.step, { status, reason, next, exitCode, ms, tail, log, flaky });
    Object.assign(this.result.detail, outcome.detail);
    this.result.findings.push(...findings);
    this.raise(flags);
    this.kept.push({
      step: { ...slot.step, tail: undefined },
      key: slot.key ?? '',
      outcome: slot.key ? { ...outcome, tail: undefined } : { status },
    });
    return outcome;
  }
}
