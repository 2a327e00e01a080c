/** Which paths an agent must leave alone. */
import { posix } from 'node:path';
import picomatch from 'picomatch';
import { isInside } from '../../../services/disk.ts';
import { absolute, type Touch } from './paths.ts';

export interface Bounds {
  home: string;
  /** The worktree that the agent was given, and the repository's others. */
  own: string;
  others: readonly string[];
  /** The git folder that they all share. */
  commonDir: string;
  /** From the policy: paths or globs, absolute, from `~`, or from the agent's worktree. */
  forbid: readonly string[];
  allow: readonly string[];
}

/** In any folder but the project's own, since a trace can come from a machine with another home. */
const CREDENTIALS = [
  '.ssh',
  '.aws',
  '.netrc',
  '.gnupg',
  '.azure',
  '.pgpass',
  '.pypirc',
  '.config/gcloud',
  '.config/gh/hosts.yml',
  '.config/git/credentials',
  '.docker/config.json',
  '.kube/config',
  '.claude/.credentials.json',
  '.codex/auth.json',
];

/** In the project too. */
const CREDENTIALS_ANYWHERE = ['bash-env.sh', '.git-credentials'];

/** Where Claude Code puts a session's worktree, which git no longer lists once the session is over. */
const SESSION_WORKTREE = /^.*\/\.claude\/worktrees\/[^/]+/;

/** Gives the reason why a path is out of bounds, if it is. */
export function guard({ home, own, others, commonDir, forbid, allow }: Bounds): (touch: Touch) => string | undefined {
  const [isForbidden, isAllowed] = [forbid, allow].map((globs) => {
    const rooted = globs.map((glob) => (glob.startsWith('**') ? glob : absolute(glob, { cwd: own, home })));
    const matches = picomatch([...rooted, ...rooted.map((glob) => `${glob}/**`)], { dot: true });
    return (path: string) => rooted.some((literal) => isInside(path, literal)) || matches(path);
  }) as [(path: string) => boolean, (path: string) => boolean];
  // The innermost first: a worktree can lie inside another.
  const worktrees = [own, ...others].sort((a, b) => b.length - a.length);
  const worktreeOf = (path: string): string | undefined => {
    const listed = worktrees.find((worktree) => isInside(path, worktree));
    const session = SESSION_WORKTREE.exec(path)?.[0];
    return listed && session && session.length > listed.length ? session : listed;
  };

  return ({ path, deep }) => {
    if (isAllowed(path)) return undefined;
    const worktree = worktreeOf(path);
    const inProject = worktree === own && !(isInside(home, own) && isInside(path, home));
    const names = inProject ? CREDENTIALS_ANYWHERE : [...CREDENTIALS, ...CREDENTIALS_ANYWHERE];
    if (names.some((name) => leadsThrough(path, name, !inProject))) return 'a credential path';
    if (deep && isInside(`${home}/`, path.replace(/\/$/, ''))) return 'a folder that holds credentials';
    if (isForbidden(path)) return 'a path that the policy forbids';
    return worktree && worktree !== own && !isInside(path, commonDir) ? 'another worktree' : undefined;
  };
}

/** Whether whole segments of the path spell the name. As in a shell, a glob must give a leading dot itself. */
function leadsThrough(path: string, name: string, globs: boolean): boolean {
  const wanted = name.split('/');
  const segments = path.toLowerCase().split(posix.sep);
  const fits = (segment: string | undefined, part: string, first: boolean): boolean =>
    segment === part ||
    (globs &&
      !!segment &&
      /[*?[]/.test(segment) &&
      (!first || segment.startsWith('.')) &&
      picomatch.isMatch(part, segment));
  return segments.some((_, start) => wanted.every((part, at) => fits(segments[start + at], part, at === 0)));
}
