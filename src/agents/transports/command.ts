import { text } from 'node:stream/consumers';
import { Fault, Transient } from '../../domain/errors.ts';
import { shell } from '../../services/process/supervise.ts';
import type { Driver } from './driver.ts';
import { nameOf } from './failures.ts';
import { describeExit, runProgram } from './program.ts';
import { bounded, MAX_REPLY_BYTES, parseReply } from './reply.ts';

const EX_TEMPFAIL = 75;

/** Any executable: one JSON request on stdin, the reply on stdout. */
export const command: Driver = async (consultation, seen) => {
  const { role, prompt, schema, workdir, cwd = workdir, agent, env } = consultation;
  if (!agent.run) throw new Fault(`${nameOf(consultation)} has nothing to run. Give it a \`run\` in the policy.`);

  let output = '';
  const exit = await runProgram(consultation, {
    argv: shell(agent.run),
    cwd,
    env,
    stdin: `${JSON.stringify({ role, prompt, schema, workdir })}\n`,
    async read(stdout) {
      output = await text(bounded(stdout, MAX_REPLY_BYTES));
    },
  });
  seen.id = exit.pid?.toString();
  if (exit.code === 0) return parseReply(output);
  const message = `${nameOf(consultation)} ${describeExit(exit)}`;
  throw exit.code === EX_TEMPFAIL ? new Transient(message) : new Fault(message);
};
