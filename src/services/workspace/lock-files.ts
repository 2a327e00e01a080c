import { basename } from 'node:path';

const LOCK_FILE =
  /^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb|go\.sum|go\.work\.sum|packages\.lock\.json|Package\.resolved|pylock(\..+)?\.toml|conda-lock\.ya?ml|.+\.lock|.+\.lockfile)$/;

/** Files that pin dependencies but that people write, or that stand in where a project has no lock file. */
const PINS = /^((.*[-_.])?(requirements|constraints)([-_.].*)?\.txt|environment\.ya?ml|go\.mod)$/;
const MANIFEST = /^(package\.json|pyproject\.toml|setup\.(py|cfg)|Cargo\.toml|Gemfile|composer\.json|DESCRIPTION)$/;

export function isLockFile(path: string): boolean {
  return LOCK_FILE.test(basename(path));
}

/** Of these paths, those that decide what an install brings. */
export function dependencyFiles(paths: readonly string[]): string[] {
  const pinned = paths.filter(
    (path) => isLockFile(path) || PINS.test(basename(path)) || /(^|\/)requirements\/[^/]+\.txt$/.test(path),
  );
  return pinned.length > 0 ? pinned : paths.filter((path) => MANIFEST.test(basename(path)));
}
