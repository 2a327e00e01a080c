/** What the workflow knows of one spec. Pure, so that the workflow can load it; the bulk is in the artifact store. */
import type { Downgrade } from '../../domain/request.ts';
import type { Conclusion } from '../../domain/result.ts';
import type { EvidenceTier, Invocation, Spec } from './spec.ts';

export interface Dossier {
  spec: Spec;
  /** In words. */
  builtBy?: string;
  built?: Invocation[];
  /** The digest of the checker's `Examined`. */
  examined?: string;
  /** The digest of the driver's invocations. */
  replayed?: string;
  bound?: number;
  tier: EvidenceTier | null;
  downgrade?: Downgrade;
  setback?: Conclusion & { output?: string };
}

const WEAKEST_FIRST: EvidenceTier[] = ['E1', 'E0m-abstract', 'E0m', 'E0p'];

/** Null unless every spec has a tier. */
export function weakestTier(dossiers: readonly Dossier[]): EvidenceTier | null {
  if (dossiers.some(({ tier }) => tier === null)) return null;
  return WEAKEST_FIRST.find((weakest) => dossiers.some(({ tier }) => tier === weakest)) ?? null;
}

/** What a reader of the pull request must know of the evidence. */
export function disclosureOf({ spec, tier, bound, downgrade }: Dossier): string {
  const checked = `${spec.slug} has evidence tier ${tier}`;
  if (downgrade)
    return `${checked}: formal verification was declined by ${downgradedBy(downgrade)}. Reason: ${downgrade.reason}`;
  if (tier === 'E0p') return `${checked}: its propositions are proved.`;
  const upheld = `${checked}: its invariants hold for up to ${bound} steps`;
  if (tier === 'E0m') return `${upheld}, and the code follows its traces.`;
  return `${upheld}, and nothing ties the model to the code. Follow-up: write a replay driver for ${spec.path}, and commit a trace.`;
}

export function downgradedBy({ by, via }: Downgrade): string {
  return `${by} (${via ?? '--downgrade'})`;
}
