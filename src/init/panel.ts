import type { Project } from './project.ts';

export interface ProposedPanel {
  name: 'formal' | 'code';
  reason: string;
}

const SPEC = /\.(qnt|tla|lean|agda|thy|dfy|idr)$|(^|\/)_(Coq|Rocq)Project$/i;
/** Verilog and V files end in `.v` too. */
const ROCQ = /^[ \t]*(Require (Import|Export)|From \S+ Require|Theorem|Lemma|Inductive|Fixpoint|Definition)\s/m;
const MOST_READ = 50;

export async function proposePanel(project: Project): Promise<ProposedPanel> {
  const spec = await firstSpec(project);
  return spec
    ? { name: 'formal', reason: `formal, because of ${spec}` }
    : { name: 'code', reason: 'code, because no formal specification was found' };
}

async function firstSpec(project: Project): Promise<string | undefined> {
  const paths = project.ownPaths();
  const named = paths.find((path) => SPEC.test(path));
  if (named) return named;
  for (const path of paths.filter((path) => /\.v$/i.test(path)).slice(0, MOST_READ)) {
    if (ROCQ.test((await project.read(path)) ?? '')) return path;
  }
  return undefined;
}
