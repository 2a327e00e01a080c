import { type Claim, type Observation, unverified } from '../claim.ts';
import type { Probe, ProbeType } from '../probe.ts';
import { script, target } from './commands.ts';
import { dependency, toolchain } from './dependencies.ts';
import type { Detector, Detectors, Scene } from './detector.ts';
import { link } from './links.ts';
import { countOf, path } from './paths.ts';
import { constant, symbol } from './symbols.ts';
import { unimported, variable } from './usage.ts';

export const DETECTORS: Detectors = {
  path,
  link,
  script,
  target,
  symbol,
  dependency,
  toolchain,
  variable,
  constant,
  count: countOf,
  unimported,
};

/** Puts a probe to a commit. Where there is doubt that the words are about the commit, they are not contradicted. */
export async function observe(
  { probe, doubt, denied }: Pick<Claim, 'doubt' | 'denied'> & { probe: Probe },
  scene: Scene,
  detectors = DETECTORS,
): Promise<Observation> {
  const seen = await (detectors[probe.type] as Detector<ProbeType>)(probe, scene);
  if (denied) return unverified(`${seen.evidence}, but the sentence may deny it`);
  return doubt && seen.verdict === 'contradicted' ? unverified(`${seen.evidence}, but ${doubt}`) : seen;
}
