import { Option } from 'commander';
import { resultOf, type Step } from '../../domain/result.ts';
import { oneLine } from '../../domain/text.ts';
import type { Command } from '../command.ts';

/** With `--json`, the end of each step's output. */
const JSON_BYTES = 1024 * 1024;
const NEWLINE = 0x0a;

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
    let midLine = false;
    for await (const { step, chunk } of client.logsOf(session, run, options)) {
      if (screen.json) {
        kept.set(step.name, Buffer.concat([kept.get(step.name) ?? Buffer.alloc(0), chunk]).subarray(-JSON_BYTES));
        continue;
      }
      if (step.name !== current && options.step === undefined) {
        screen.say(`${midLine ? '\n' : ''}${screen.paint('bold', `==> ${oneLine(step.name)}`)}`);
        midLine = false;
      }
      current = step.name;
      if (chunk.length > 0) midLine = chunk.at(-1) !== NEWLINE;
      const readerHasGone = await new Promise((written) => process.stdout.write(chunk, written));
      if (readerHasGone) break;
    }
    const detail = { run, logs: [...kept].map(([step, text]) => ({ step, text: text.toString() })) };
    return resultOf('logs', { status: 'pass', reason: screen.json ? `the output of run ${run}` : '', detail });
  },
};
