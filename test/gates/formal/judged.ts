import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { TestContext } from 'vitest';
import { parseDuration } from '../../../src/domain/duration.ts';
import type { Outcome } from '../../../src/domain/result.ts';
import { Bench } from '../../../src/gates/formal/bench.ts';
import { type Checker, findChecker } from '../../../src/gates/formal/checkers.ts';
import { outcomeOf, tierOf } from '../../../src/gates/formal/judge.ts';
import { replay } from '../../../src/gates/formal/replay.ts';
import { decidedSpec } from '../../../src/gates/formal/triage.ts';
import { parsePolicy } from '../../../src/policy/parse.ts';
import { capture } from '../../../src/services/process/capture.ts';
import { type Tool, toolbox } from '../../support/formal.ts';
import { Repo, scratchFolder } from '../../support/repo.ts';

export interface Trial {
  slug: string;
  head: Record<string, string>;
  needs: Tool[];
  env?: Record<string, string>;
  /** Stops once the statements are known. */
  readOnly?: boolean;
}

/** What the gate's own code makes of some files, with the real tools and no engine. */
export async function judged(context: TestContext, { slug, head, needs, env: more, readOnly }: Trial) {
  const dir = await scratchFolder();
  context.onTestFinished(() => rm(dir, { recursive: true, force: true }));
  const env = { HOME: dir, ...(await toolbox(context, dir, needs)), ...more };
  const files = { list: async () => Object.keys(head), read: async (path: string) => head[path] };
  const { formal } = parsePolicy('plimsoll.yaml', `checks: [none]\n${head['plimsoll.yaml'] ?? ''}`);
  const spec = await decidedSpec(files, slug);
  const checker = (await findChecker(spec.backend, env, formal)) as Checker;

  const setting = {
    dir: join(dir, 'bench'),
    env,
    signal: context.signal,
    timeoutMs: Number(parseDuration(formal.timeout)),
  };
  const found = await Bench.use(setting, (bench) => checker[readOnly ? 'read' : 'examine'](bench, files, spec));
  let outcome = outcomeOf(found);
  if (outcome.status === 'pass' && found.traces.length > 0) {
    const project = new Repo(join(dir, 'project'));
    await project.write(head);
    outcome = await replay(
      String(formal.replay),
      found.traces,
      join(dir, 'copies'),
      async (command): Promise<Outcome> => {
        const { code } = await capture('bash', ['-c', command], { cwd: project.dir, env });
        return { status: code === 0 ? 'pass' : 'fail', reason: `exited ${code}`, exitCode: code };
      },
    );
  }
  const tier = tierOf(found, outcome);
  const status = outcome.status === 'pass' && tier === null ? 'held' : outcome.status;
  return {
    ...found,
    status,
    tier,
    reason: String(outcome.reason),
    rules: outcome.findings?.map(({ rule }) => rule) ?? [],
  };
}
