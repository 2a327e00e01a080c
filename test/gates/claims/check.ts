import { observe } from '../../../src/gates/claims/detectors/index.ts';
import { extract } from '../../../src/gates/claims/reading/extract.ts';
import { Tree } from '../../../src/gates/claims/tree.ts';

/** Every claim of a document, settled against some files with no model. */
export async function check(text: string, files: Record<string, string> | Tree, document = 'AGENTS.md') {
  const tree = files instanceof Tree ? files : await Tree.holding(files);
  const settled = extract(document, text)
    .claims.filter(({ remainder }) => !remainder)
    .map(async ({ probe, ...claim }) => ({
      ...claim,
      probe,
      ...(probe ? await observe({ ...claim, probe }, { tree, document, text }) : { verdict: 'unverified' }),
    }));
  return Promise.all(settled);
}
