import { posix } from 'node:path';
import { upwards } from '../../services/recipes/paths.ts';
import type { Candidate, Source } from '../candidate.ts';
import { dig } from '../project.ts';

/** Not every project follows rustfmt or Clippy, so each is proposed only where the project configures it. */
export const cargoCrates: Source = async (project) => {
  const candidates: Candidate[] = [];
  const workspaces = new Set<string>();
  for (const cwd of project.foldersWith('Cargo.toml')) {
    const file = posix.join(cwd, 'Cargo.toml');
    const manifest = await project.data(file);
    const isMember = !manifest.workspace && upwards(cwd).some((folder) => workspaces.has(folder));
    if (isMember || !(manifest.package || manifest.workspace)) continue;
    if (manifest.workspace) workspaces.add(cwd);

    const configures = (name: string) => project.nearest(cwd, `${name}.toml`, `.${name}.toml`) !== undefined;
    const hasLints = dig(manifest.workspace ?? manifest, 'lints', 'clippy') !== undefined;
    // Without --locked, Cargo rewrites a lock file that is out of date.
    const options = (manifest.workspace ? ' --workspace' : '') + (project.has(cwd, 'Cargo.lock') ? ' --locked' : '');
    const commands = [
      configures('rustfmt') && 'cargo fmt --all --check',
      (configures('clippy') || hasLints) && `cargo clippy${options} --all-targets`,
      `cargo test${options}`,
    ];
    candidates.push(...commands.flatMap((run) => (run ? { run, cwd, file } : [])));
  }
  return candidates;
};
