import { posix } from 'node:path';
import type { Candidate, Source } from '../candidate.ts';
import { type Data, dig, keysOf, type Project } from '../project.ts';

const NAMES = ['_quarto.yml', '_quarto.yaml'];

/** `quarto render` adds these to the project's .gitignore. */
const IGNORED = ['/.quarto/', '**/*.quarto_ipynb'];

export const quartoProjects: Source = async (project) => {
  const candidates: Candidate[] = [];
  for (const cwd of project.foldersWith(...NAMES)) {
    const file = posix.join(cwd, NAMES.find((name) => project.has(cwd, name)) ?? '');
    const config = await project.data(file);
    // A project inside another is a sample that its pages show.
    const isNested = cwd !== '.' && project.nearest(posix.dirname(cwd), ...NAMES) !== undefined;
    if (isNested || keysOf(config).length === 0) continue;
    await warnOfWrites(project, cwd, config);
    candidates.push({ run: 'quarto render', cwd, file });
  }
  return candidates;
};

/** These happen once, or only after an edit, so the render is still worth having as a check. */
async function warnOfWrites(project: Project, cwd: string, config: Data): Promise<void> {
  const gitignore = posix.join(cwd, '.gitignore');
  const lines = (await project.read(gitignore))?.split('\n').map((line) => line.trim());
  const missing = lines ? IGNORED.filter((pattern) => !lines.includes(pattern)).join(' and ') : '';
  if (missing) {
    project.warn(
      `\`quarto render\` adds ${missing} to ${gitignore}, and a check may not change a tracked file. Add that yourself, and commit it with the policy.`,
    );
  }
  if (dig(config, 'execute', 'freeze') === 'auto' && project.has(cwd, '_freeze')) {
    project.warn(
      `\`quarto render\` rewrites ${posix.join(cwd, '_freeze')} for a page that changed. Render and commit before you verify.`,
    );
  }
}
