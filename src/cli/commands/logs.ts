import { once } from 'node:events';
import { Option } from 'commander';
import { resultOf, type Step } from '../../domain/result.ts';
import { oneLine } from '../../domain/text.ts';
import type { Command } from '../command.ts';

/** With `--json`, the end of each step's output. */
const JSON_BYTES = 1024 * 1024;

export const logs: Command<{ step?: string; follow?: boolean }> = {
  usage: 'logs [run]',
  summary: "print the output of a run's steps",
  options: [
    new Option('--step <name>', 'only this step'),
    new Option('-f, --follow', 'go on until the run ends or holds'),
  ],
  examples: ['logs --step test', 'logs --follow'],
  async run({ client, session, screen, args, options }) {
    const run =
      args[0] ??
      (await client.defaultRun(
        session,
        ({ steps, status }) => status === 'running' || steps.some((step) => client.hasLog(step, options.step)),
      ));
    const kept = new Map<string, Buffer>();
    let current: Step['name'] | undefined;
    for await (const { step, chunk } of client.logsOf(session, run, options)) {
      if (screen.json) {
        kept.set(step.name, Buffer.concat([kept.get(step.name) ?? Buffer.alloc(0), chunk]).subarray(-JSON_BYTES));
        continue;
      }
      if (step.name !== current && options.step === undefined)
        screen.say(screen.paint('bold', `==> ${oneLine(step.name)}`));
      current = step.name;
      if (!process.stdout.write(chunk)) await once(process.stdout, 'drain');
    }
    const detail = { run, logs: [...kept].map(([step, text]) => ({ step, text: text.toString() })) };
    return resultOf('logs', { status: 'pass', reason: screen.json ? `the output of run ${run}` : '', detail });
  },
};
