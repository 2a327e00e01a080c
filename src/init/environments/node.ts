import { posix } from 'node:path';
import { dig, keysOf, type Project, textOf } from '../project.ts';

export interface NodeEnvironment {
  root: string;
  manager: 'npm' | 'pnpm' | 'yarn' | 'bun';
  /** The file that says what to install. */
  file: string;
  install?: string;
  /** What goes before an installed program. None of these downloads a missing one. */
  exec: string;
  /** What goes before a script's name to run it in each workspace package that has it. */
  runInEach?: string;
}

const MANAGERS = {
  pnpm: {
    locks: ['pnpm-lock.yaml'],
    frozen: 'pnpm install --frozen-lockfile',
    unlocked: 'pnpm install --no-lockfile',
    exec: 'pnpm exec',
    runInEach: 'pnpm --recursive run',
  },
  bun: {
    locks: ['bun.lock', 'bun.lockb'],
    frozen: 'bun install --frozen-lockfile',
    unlocked: 'bun install --no-save',
    exec: 'bun run',
    runInEach: "bun run --filter '*'",
  },
  yarn: {
    locks: ['yarn.lock'],
    frozen: 'yarn install --frozen-lockfile',
    unlocked: 'yarn install',
    exec: 'yarn run',
    runInEach: undefined,
  },
  npm: {
    locks: ['package-lock.json', 'npm-shrinkwrap.json'],
    frozen: 'npm ci',
    unlocked: 'npm install --no-package-lock',
    exec: 'npx --no-install',
    runInEach: 'npm run --workspaces --if-present',
  },
};

const NAMES = Object.keys(MANAGERS) as NodeEnvironment['manager'][];
export const NODE_LOCKS = NAMES.flatMap((name) => MANAGERS[name].locks);

/** The package manager that serves a folder: that of the closest lock file, else of the closest package. */
export async function nodeEnvironment(project: Project, folder: string): Promise<NodeEnvironment | undefined> {
  const own = project.nearest(folder, 'package.json');
  if (own === undefined) return undefined;
  const root = project.nearest(own, ...NODE_LOCKS) ?? own;
  const manifest = await project.data(root, 'package.json');
  const lockOf = (name: NodeEnvironment['manager']) => MANAGERS[name].locks.find((lock) => project.has(root, lock));
  const declared = textOf(manifest.packageManager);
  const manager = NAMES.find((name) => declared.startsWith(`${name}@`)) ?? NAMES.find(lockOf) ?? 'npm';
  const { frozen, unlocked, exec, runInEach } = MANAGERS[manager];
  const lock = lockOf(manager);
  const environment = { root, manager, exec, runInEach, file: posix.join(root, lock ?? 'package.json') };

  if (manager === 'yarn' && (project.has(root, '.yarnrc.yml') || /^yarn@(?!1\.)/.test(declared)))
    return { ...environment, install: 'yarn install --immutable', runInEach: 'yarn workspaces foreach --all run' };
  const needsInstall = ['dependencies', 'devDependencies', 'workspaces'].some(
    (key) => keysOf(dig(manifest, key)).length,
  );
  return { ...environment, install: lock ? frozen : needsInstall ? unlocked : undefined };
}
