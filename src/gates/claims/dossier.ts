import type { Outcome } from '../../domain/result.ts';
import { some } from '../../domain/text.ts';
import type { Context } from '../context.ts';
import type { Claim, Observation } from './claim.ts';
import type { Reading } from './reading/extract.ts';

export interface Document extends Pick<Reading, 'coverage' | 'narration'> {
  file: string;
  /** Of its decoded text. For a document that is not in the commit, this is its place in the artifact store. */
  digest: string;
  committed: boolean;
}

export interface Item extends Claim {
  /** Risk times uncertainty. */
  weight?: number;
  method?: 'detector' | 'agent' | 'none';
  settledBy?: string;
  observation?: Observation;
  /** An agent's script that has passed both its fixtures. */
  script?: string;
  /** Why an agent's last script did not count, for its next try. */
  complaint?: string;
  /** It was contradicted at the merge base too. */
  inherited?: boolean;
}

export type Capability = 'full' | 'degraded' | 'blocked';

/** All that an investigation knows. It passes from step to step through the artifact store, never through history. */
export interface Dossier {
  documents: Document[];
  items: Item[];
  /** Present only where the policy names them. */
  venues?: { file: string; exitCondition: string }[];
  board?: { file: string; lines: number };
  capabilities: Record<string, Capability>;
  /** The detectors that passed their calibration. */
  calibrated: string[];
  /** The files of the gate's copy that changed, the reads that strayed from it, and the rounds with an agent. */
  conduct: { changed: string[]; strayed: string[]; reads: number; rounds: number };
  /** The share of the gate's stated capabilities that held when it tried them. */
  confidence?: number;
  limitations: string[];
}

/** A step's outcome, with the digest of what it hands on. */
export type Handed = Outcome & { dossier: string };

/** What a step did, and what its gate has against going on. */
export interface Ruling extends Pick<Outcome, 'findings'> {
  reason: string;
  objections: string[];
}

export async function open<T = Dossier>({ artifacts }: Context, digest: string): Promise<T> {
  return JSON.parse(await artifacts.get(digest)) as T;
}

export async function handOn(
  context: Context,
  dossier: object,
  { reason, objections, findings }: Ruling,
): Promise<Handed> {
  return {
    status: objections.length > 0 ? 'error' : 'pass',
    reason: await context.masker.text(objections.length > 0 ? some(objections, 3) : reason),
    findings,
    dossier: await context.artifacts.put(JSON.stringify(dossier)),
  };
}

/** Makes a step of work on a dossier. */
export function onDossier<T = Dossier, Input = object>(
  work: (dossier: T, context: Context, input: Input) => Ruling | Promise<Ruling>,
): (context: Context, input: Input & { dossier: string }) => Promise<Handed> {
  return async (context, input) => {
    const dossier = await open<T & object>(context, input.dossier);
    return handOn(context, dossier, await work(dossier, context, input));
  };
}

export function placeOf({ file, line }: Pick<Claim, 'file' | 'line'>): string {
  return `${file}:${line}`;
}
