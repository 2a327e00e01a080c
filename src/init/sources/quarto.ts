import { posix } from 'node:path';
import type { Candidate, Source } from '../candidate.ts';
import { dig } from '../project.ts';

const NAMES = ['_quarto.yml', '_quarto.yaml'];

export const quartoProjects: Source = async (project) => {
  const candidates: Candidate[] = [];
  for (const cwd of project.foldersWith(...NAMES)) {
    // A project inside another is a sample that its pages show.
    if (cwd !== '.' && project.nearest(posix.dirname(cwd), ...NAMES) !== undefined) continue;
    const file = posix.join(cwd, NAMES.find((name) => project.has(cwd, name)) ?? '');
    const config = await project.data(file);
    if (Object.keys(config).length === 0) continue;
    if (dig(config, 'execute', 'freeze') === 'auto' && project.has(cwd, '_freeze'))
      project.warn(
        `${file} freezes results, so \`quarto render\` rewrites _freeze for a changed page. Render and commit before you verify.`,
      );
    candidates.push({ run: 'quarto render', cwd, file });
  }
  return candidates;
};
