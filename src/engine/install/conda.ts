import { constants, copyFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { findOnPath } from '../../services/process/programs.ts';
import { run, type Source } from './source.ts';

const INSTALLERS = ['micromamba', 'mamba', 'conda'];

/** One source for each conda-family installer on PATH. */
export function condaSources(version: string, env: NodeJS.ProcessEnv): Source[] {
  return INSTALLERS.flatMap((name) => {
    const installer = findOnPath(name, env);
    if (!installer) return [];
    return {
      name: `conda-forge, with ${name}`,
      cure: `Check that ${name} can reach conda-forge.`,
      async fetchInto(folder) {
        const prefix = join(folder, 'prefix');
        const wanted = ['--override-channels', '--channel', 'conda-forge', `temporalio-cli=${version}`];
        await run(installer, ['create', '--yes', '--quiet', '--prefix', prefix, ...wanted], env, folder);

        // A copy, because the installer may have made a link into its own cache, which it is free to clean.
        const program = join(folder, 'temporal');
        await copyFile(join(prefix, 'bin', 'temporal'), program, constants.COPYFILE_FICLONE);
        // Gone before the copy is tried, so that a build which needs the prefix's libraries fails now.
        await rm(prefix, { recursive: true });
        return program;
      },
    };
  });
}
