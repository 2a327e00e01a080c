import { isOpen, resultOf } from '../../domain/result.ts';
import type { Command } from '../command.ts';

export const cancel: Command = {
  usage: 'cancel [run]',
  summary: 'stop a run and its processes; its teardown still runs',
  examples: ['cancel', 'cancel verify-4f2a9c1-8d3e1b07'],
  async run({ client, session, args }) {
    const run = args[0] ?? (await client.defaultRun(session, isOpen));
    const ended = (await client.cancel(session, run)) ?? (await client.follow(session, run, { pastHolds: true }));
    if (isOpen(ended)) return ended;
    const reason = ended.detail.cancelled ? `Cancelled ${run}.` : `Run ${run} had already ended, with ${ended.status}.`;
    const gathered = ended.detail.partial ? { findings: ended.findings, notes: ended.notes } : {};
    return resultOf('cancel', { status: 'pass', reason, ...gathered, detail: { run, result: ended } });
  },
};
