import { lstat, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { FRICTION_LOG, formalReportPath } from '../../domain/generated.ts';
import type { Flag } from '../../domain/result.ts';
import { unlessMissing } from '../../services/disk.ts';
import { filesAt } from '../../services/git/trees.ts';
import type { Context } from '../context.ts';
import { type Published, publish } from '../publish.ts';
import type { Dossier } from './dossier.ts';
import { type FormalReport, frictionLine, renderReport } from './report.ts';
import type { Invocation } from './spec.ts';
import { readExamined } from './steps.ts';
import { triageOf } from './triage.ts';

export async function writeFormalReports(
  context: Context,
  input: { dossiers: Dossier[]; flags: Flag[]; startedAt: string },
): Promise<Published> {
  if (context.policy.reports === null || input.dossiers.length === 0) return publish(context, {});
  const reports = await Promise.all(input.dossiers.map((dossier) => reportOf(context, dossier, input)));
  const files = Object.fromEntries(reports.map((report) => [formalReportPath(report.spec.slug), renderReport(report)]));
  const log = await frictionLogWith(context, reports.map(frictionLine));
  return publish(context, log ? { ...files, [FRICTION_LOG]: log } : files, Object.values(files).join('\n'));
}

async function reportOf(
  context: Context,
  dossier: Dossier,
  { flags, startedAt }: { flags: Flag[]; startedAt: string },
): Promise<FormalReport> {
  const { git, subject, run, artifacts, masker } = context;
  const { spec, built = [] } = dossier;
  const examined = dossier.examined ? await readExamined(context, dossier.examined) : undefined;
  const replayed = dossier.replayed ? (JSON.parse(await artifacts.get(dossier.replayed)) as Invocation[]) : [];
  const component = (await triageOf(filesAt(git, subject.commit), spec.slug).catch(() => undefined))?.component;
  return {
    ...dossier,
    date: startedAt,
    commit: subject.commit,
    run,
    component: component && (await masker.text(component)),
    versions: examined?.versions ?? [],
    invocations: [...built, ...(examined?.invocations ?? []), ...replayed],
    propositions: examined?.statements ?? [],
    assumptions: examined?.assumptions ?? [],
    flags: flags.filter(({ message }) => message.includes(spec.path)),
  };
}

/** Undefined if the project keeps no such log, or a link stands in its place. A repeat adds no line twice. */
async function frictionLogWith({ checkout }: Context, lines: readonly string[]): Promise<string | undefined> {
  const file = join(checkout, FRICTION_LOG);
  const [folder, log] = await Promise.all([dirname(file), file].map((path) => unlessMissing(lstat(path))));
  if (!folder?.isDirectory() || (log && !log.isFile())) return undefined;
  const before = log ? await readFile(file, 'utf8') : '';
  const added = lines.filter((line) => !before.includes(line)).map((line) => `${line}\n`);
  return [before, /[^\n]$/.test(before) && added.length > 0 ? '\n' : '', ...added].join('');
}
