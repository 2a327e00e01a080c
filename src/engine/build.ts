import { fileURLToPath } from 'node:url';

export interface Build {
  version: string;
  /** When it was built, which orders two builds of one version. */
  time: number;
}

/** Filled in by scripts/build.mjs. */
declare const PLIMSOLL_BUILD: Build;
export const BUILD: Build = PLIMSOLL_BUILD;

export function isNewer(build: Build, other: Build): boolean {
  if (build.version === other.version) return build.time > other.time;
  return build.version.localeCompare(other.version, 'en', { numeric: true }) > 0;
}

/** A file beside the running bundle. */
export function builtFile(name: string): string {
  return fileURLToPath(new URL(name, import.meta.url));
}
