import type { Files } from '../../../../src/domain/files.ts';
import { checkReferences } from '../../../../src/gates/adherence/references/check.ts';

export type Tree = Record<string, string>;

export function filesOf(tree: Tree): Files {
  const texts = new Map(Object.entries(tree));
  return { list: async () => [...texts.keys()], read: async (path) => texts.get(path) };
}

export const article = (body: string, preamble = '') =>
  `\\documentclass{article}\n${preamble}\n\\begin{document}\n${body}\n\\end{document}\n`;

export const page = (body: string, front = '') => `---\nreferences: [{id: tide}]\n${front}\n---\n\n${body}\n`;

/** The keys that block and the keys that warn, each sorted. The budget is one that a busy machine cannot exceed. */
export async function keysIn(tree: Tree) {
  const { findings } = await checkReferences({ head: filesOf(tree), budgetMs: 600_000 });
  const keys = (wanted: string) => findings.flatMap(({ severity, key }) => (severity === wanted ? key : [])).sort();
  return { blocks: keys('blocking'), warns: keys('warning') };
}
