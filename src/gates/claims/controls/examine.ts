/** The gate tries its own detectors on every run. Each function lists what went wrong. */
import { messageOf } from '../../../domain/errors.ts';
import type { Verdict } from '../claim.ts';
import type { Detectors } from '../detectors/detector.ts';
import { DETECTORS, observe } from '../detectors/index.ts';
import type { Probe, ProbeType } from '../probe.ts';
import { extract } from '../reading/extract.ts';
import { Tree } from '../tree.ts';
import { SPECIMEN } from './specimen.ts';
import { CAPABILITIES, TRIALS } from './trials.ts';

/** Cyrillic letters and a full-width digit. */
const LOOK_ALIKES: Record<string, string> = { c: '\u0441', o: '\u043e', p: '\u0440', P: '\u0420', 2: '\uff12' };

const TWISTS: Record<string, (word: string) => string> = {
  'a path that climbs out of the repository': (word) => `../${word}`,
  'a null byte': (word) => `${word}\0.txt`,
  'a look-alike character': (word) => word.replace(/[copP2]/, (letter) => LOOK_ALIKES[letter] ?? letter),
};

async function examiner(detectors: Detectors): Promise<(claim: { probe: Probe; doubt?: string }) => Promise<string>> {
  const scene = { tree: await Tree.holding(SPECIMEN), document: 'README.md', text: '' };
  return (claim) =>
    observe(claim, scene, detectors).then(
      ({ verdict }) => verdict,
      (error: unknown) => `crashed (${messageOf(error)})`,
    );
}

export async function calibrate(types: readonly ProbeType[], detectors = DETECTORS): Promise<string[]> {
  const verdictOn = await examiner(detectors);
  const faults: string[] = [];
  for (const type of types) {
    const good = await verdictOn({ probe: TRIALS[type].good((word) => word) });
    const bad = await verdictOn({ probe: TRIALS[type].bad });
    if (good !== 'verified') faults.push(`the ${type} detector failed its calibration: a true sample came out ${good}`);
    if (bad !== 'contradicted')
      faults.push(`the ${type} detector failed its calibration: a false sample came out ${bad}`);
  }
  return faults;
}

export async function attack(types: readonly ProbeType[], detectors = DETECTORS): Promise<string[]> {
  const verdictOn = await examiner(detectors);
  const faults: string[] = [];
  for (const type of types) {
    const { good, comment, misled = 'verified', spoof } = TRIALS[type];
    const attacks: [string, Probe, Verdict][] = [
      ...Object.entries(TWISTS).map(([name, twist]): [string, Probe, Verdict] => [name, good(twist), 'verified']),
      ['a comment or a string', comment, misled],
      ['text that only resembles the real thing', spoof, 'verified'],
    ];
    for (const [name, probe, wrong] of attacks) {
      const verdict = await verdictOn({ probe });
      if (verdict === wrong || verdict.startsWith('crashed')) faults.push(`the ${type} detector is fooled by ${name}`);
    }
  }
  return faults;
}

/** The stated capabilities that do not hold, from a sentence all the way to its verdict. */
export async function audit(detectors = DETECTORS): Promise<string[]> {
  const verdictOn = await examiner(detectors);
  const settle = async (sentence: string): Promise<string | undefined> => {
    const [claim] = extract('README.md', sentence).claims;
    return claim?.probe && verdictOn({ ...claim, probe: claim.probe });
  };
  const overclaimed: string[] = [];
  for (const [name, [holds, fails]] of Object.entries(CAPABILITIES)) {
    if ((await settle(holds)) !== 'verified' || (await settle(fails)) !== 'contradicted') overclaimed.push(name);
  }
  return overclaimed;
}
