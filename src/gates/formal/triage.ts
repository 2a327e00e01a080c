import { parse } from 'yaml';
import { Refusal } from '../../domain/errors.ts';
import type { Files } from '../../domain/files.ts';
import { clip, oneLine } from '../../domain/text.ts';
import { readSource } from './bench.ts';
import { BACKENDS, type Backend, type Spec, specOf } from './spec.ts';

const SLUG = /^[A-Za-z0-9][\w-]{0,99}$/;

export interface Triage {
  /** Null until a person has chosen. */
  decision: Backend | null;
  component?: string;
  /** The names of the properties of priority HIGH. */
  high: string[];
}

export function briefPath(slug: string): string {
  return `briefs/${slug}-formal-triage.md`;
}

export function briefedSlugs(paths: readonly string[]): string[] {
  return paths.flatMap((path) => /^briefs\/([^/]+)-formal-triage\.md$/.exec(path)?.[1] ?? []);
}

export function requireSlug(slug: string): string {
  if (SLUG.test(slug)) return slug;
  throw new Refusal(`"${clip(oneLine(slug), 80)}" is not a slug. For specs/rate-limit.v, give rate-limit.`);
}

export function readTriage(path: string, text: string): Triage {
  const { human_decision: written, component } = frontMatter(path, text);
  const decision = String(written ?? '')
    .trim()
    .toLowerCase()
    .replace(/^coq$/, 'rocq');
  const undecided = ['', 'null', 'none'].includes(decision);
  if (!undecided && !Object.hasOwn(BACKENDS, decision))
    throw new Refusal(`${path}: human_decision is "${clip(oneLine(decision), 40)}". Set it to rocq or to quint.`);
  const rows = text.split('\n').map((line) => line.split('|').map((cell) => cell.replace(/[`*]/g, '').trim()));
  return {
    decision: undecided ? null : (decision as Backend),
    component: typeof component === 'string' ? oneLine(component) : undefined,
    high: rows.flatMap(([, id = '', name = '', , priority = '']) =>
      /^P\d+$/i.test(id) && /^high$/i.test(priority) ? name : [],
    ),
  };
}

export async function triageOf(files: Files, slug: string): Promise<Triage | undefined> {
  const text = await readSource(files, briefPath(slug));
  return text === undefined ? undefined : readTriage(briefPath(slug), text);
}

/** The spec that a slug's brief picks. Refuses where an input is missing, and names the step that makes it. */
export async function decidedSpec(files: Files, slug: string): Promise<Spec> {
  const triage = await triageOf(files, slug);
  if (!triage)
    throw new Refusal(
      `${briefPath(slug)} is not in this commit. The formal triage step (roster-triage-critical) writes it; then commit it.`,
    );
  if (!triage.decision)
    throw new Refusal(
      `${briefPath(slug)} is undecided. To end the formal triage step (roster-triage-critical), a person sets human_decision to rocq or quint.`,
    );
  const spec = specOf(slug, triage.decision);
  if ((await readSource(files, spec.path)) !== undefined) return spec;
  throw new Refusal(
    `${spec.path} is not in this commit, and the brief picks ${spec.backend}. The formal spec step (roster-spec-formal) writes it; then commit it.`,
  );
}

/** Every slug that has a brief, or a file in `specs/`, and those among them whose brief is decided. */
export async function slugsIn(files: Files): Promise<{ all: string[]; decided: string[] }> {
  const paths = await files.list();
  const briefed = briefedSlugs(paths).map(requireSlug);
  const triages = await Promise.all(briefed.map((slug) => triageOf(files, slug)));
  return {
    all: [...new Set([...briefed, ...paths.flatMap((path) => /^specs\/([^/]+)\.(?:v|qnt)$/.exec(path)?.[1] ?? [])])],
    decided: briefed.filter((_, index) => triages[index]?.decision),
  };
}

function frontMatter(path: string, text: string): Record<string, unknown> {
  const block = /^\s*---[ \t]*\n([\s\S]*?)\n---[ \t]*$/m.exec(text);
  if (block?.index !== 0)
    throw new Refusal(`${path} has no front matter. Start it with ---, human_decision: rocq or quint, and ---.`);
  // Line by line, since free text in a field that is not read, such as a reason with a colon, is often no valid YAML.
  const fields = [...String(block[1]).matchAll(/^(human_decision|component)[ \t]*:(.*)$/gim)].map(
    ([, key = '', value = '']) => {
      try {
        return [key.toLowerCase(), parse(value, { logLevel: 'error' })];
      } catch {
        return [key.toLowerCase(), value];
      }
    },
  );
  return Object.fromEntries(fields);
}
