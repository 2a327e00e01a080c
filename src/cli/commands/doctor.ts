import { resultOf } from '../../domain/result.ts';
import type { Command } from '../command.ts';

export const doctor: Command = {
  usage: 'doctor',
  summary: 'test the tools, the engine, the policy, agents and credentials',
  examples: ['doctor'],
  async run({ client, session }) {
    const { steps, notes, next } = await client.diagnose(session);
    const failed = steps.filter(({ status }) => status === 'fail');
    if (failed.length === 0) return resultOf('doctor', { status: 'pass', reason: 'Nothing is wrong.', steps, notes });
    const reason = failed.map(({ name, reason }) => `${name}: ${reason}`).join('\n');
    return resultOf('doctor', { status: 'fail', reason, next, steps, notes });
  },
};
