import { posix } from 'node:path';
import { parseMakefile } from '../../domain/makefile.ts';
import type { Candidate, Source } from '../candidate.ts';
import { checkTasks } from './task-names.ts';

/** In the order in which make looks for them. */
const NAMES = ['GNUmakefile', 'makefile', 'Makefile'];
const MANIFESTS = ['package.json', 'pyproject.toml', 'go.mod', 'Cargo.toml'];

/** A makefile further down counts only beside a manifest: otherwise it is a part of the one above. */
export const makefiles: Source = async (project) => {
  const candidates: Candidate[] = [];
  for (const cwd of project.foldersWith(...NAMES)) {
    if (cwd !== '.' && !MANIFESTS.some((name) => project.has(cwd, name))) continue;
    const file = posix.join(cwd, NAMES.find((name) => project.has(cwd, name)) ?? '');
    const rules = parseMakefile((await project.read(file)) ?? '').filter((statement) => statement.kind === 'rule');
    const phony = rules.flatMap(({ targets, prerequisites }) => (targets === '.PHONY' ? prerequisites.split(' ') : []));
    for (const target of checkTasks([...new Set(rules.flatMap(({ targets }) => targets.split(' ')))])) {
      // Beside a folder named `test`, make finds the target up to date, runs nothing and exits 0.
      const isShadowed = project.has(cwd, target) && !phony.includes(target);
      candidates.push({
        run: `make ${isShadowed ? '--always-make ' : ''}${target}`,
        cwd,
        file,
        place: `target ${target}`,
      });
    }
  }
  return candidates;
};
