import type { Candidate, Source } from '../candidate.ts';
import { namesShipping } from '../commands/names.ts';
import { type Data, dig, entriesOf, listOf, textOf, textsOf } from '../project.ts';
import { CiJob } from './ci-job.ts';

const FILE = '.gitlab-ci.yml';

export const gitlabPipeline: Source = async (project) => {
  const pipeline = await project.data(FILE);
  const candidates: Candidate[] = [];
  if (pipeline.include) project.warn(`${FILE} includes other files, which were not read.`);
  for (const [id] of entriesOf(pipeline)) {
    const setting = (key: string) => inherited(pipeline, id, key) ?? dig(pipeline, 'default', key);
    if (id.startsWith('.') || !runsOnMergeRequests(id, setting)) continue;

    const job = new CiJob(project, { file: FILE, place: `job ${id}` });
    const services = listOf(setting('services') ?? pipeline.services).map((one) => textOf(dig(one, 'name') ?? one));
    if (services.length > 0) job.given = `a service (${services.join(', ')})`;
    if (setting('allow_failure') === true) job.obstacle = 'is allowed to fail in CI';
    const variables = [...entriesOf(pipeline.variables), ...entriesOf(setting('variables'))];
    const env = Object.fromEntries(variables.map(([name, value]) => [name, textOf(dig(value, 'value') ?? value)]));
    // One shell runs both lists, so a `cd` in the first holds for the second.
    const lines = [setting('before_script') ?? pipeline.before_script, setting('script')].flatMap((list) =>
      listOf(list).flatMap((line) => textsOf(referredTo(pipeline, line) ?? line)),
    );
    await job.add({ script: lines.join('\n'), folder: '.', env });
    candidates.push(...job.candidates);
  }
  return candidates;
};

function runsOnMergeRequests(id: string, setting: (key: string) => unknown): boolean {
  const only = textsOf(setting('only'));
  if (only.length > 0 && !only.includes('merge_requests') && !only.includes('branches')) return false;
  if (!setting('script') || setting('environment') || setting('when') === 'manual') return false;
  return id !== 'pages' && !namesShipping(id) && !namesShipping(textOf(setting('stage')));
}

/** A job's setting, or that of the last job that it extends. */
function inherited(pipeline: Data, id: string, key: string): unknown {
  // A set visits what is added to it during the loop, and each job once.
  const lineage = new Set([id]);
  for (const job of lineage) {
    const value = dig(pipeline, job, key);
    if (value !== undefined) return value;
    for (const parent of textsOf(dig(pipeline, job, 'extends')).reverse()) lineage.add(parent);
  }
  return undefined;
}

/** `!reference [.setup, script]` is read as a plain list. */
function referredTo(pipeline: Data, line: unknown): unknown {
  return Array.isArray(line) && line.length > 1 ? dig(pipeline, ...textsOf(line)) : undefined;
}
