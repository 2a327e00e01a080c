/** How a gate asks for an agent's work, and reads what came back. Both travel as digests. */
import { Anchors } from '../agents/anchors.ts';
import { composePrompt, type Section } from '../agents/prompt.ts';
import type { Role } from '../agents/role.ts';
import { Fault } from '../domain/errors.ts';
import type { RoleName } from '../domain/gates.ts';
import type { Subject } from '../domain/subject.ts';
import { roleSetting } from '../policy/casting.ts';
import { rulesCommit } from '../policy/sources.ts';
import { changedLines, diffBetween, type FileDiff } from '../services/git/diff.ts';
import { filesAt } from '../services/git/trees.ts';
import type { Context } from './context.ts';

export interface Brief {
  role: RoleName;
  prompt: string;
  /** What the role's validator needs to know. */
  facts: unknown;
  /** The change that the agent reads, and that its anchors are checked against. One run can ask about many. */
  about: Pick<Subject, 'commit' | 'mergeBase'>;
}

/** Stores one request to an agent, with its secrets masked, and returns its digest. */
export async function writeBrief<Facts>(
  context: Context,
  [name, role]: [RoleName, Role<unknown, Facts>],
  sections: readonly Section[],
  facts: Facts,
): Promise<string> {
  const { git, subject, policy, masker, artifacts } = context;
  const file = roleSetting(name, 'prompt', policy);
  const instructions = file === undefined ? role.instructions : await filesAt(git, rulesCommit(subject)).read(file);
  if (!instructions?.trim())
    throw new Fault(`The policy's prompt for ${name}, ${file}, is missing or empty on ${subject.trunk}.`);
  const prompt = await masker.text(composePrompt(instructions, sections));
  const about = { commit: subject.commit, mergeBase: subject.mergeBase };
  return artifacts.put(JSON.stringify({ role: name, prompt, facts, about } satisfies Brief));
}

/** Replies that their role's validator has passed. */
export function readReplies<Reply>(
  { artifacts }: Context,
  role: Role<Reply, never>,
  digests: readonly string[],
): Promise<Reply[]> {
  return Promise.all(digests.map(async (digest) => role.reply.parse(JSON.parse(await artifacts.get(digest)))));
}

/** The same context, about another change in the same repository. */
export function turnedTo(context: Context, { commit, mergeBase }: Brief['about']): Context {
  return { ...context, subject: { ...context.subject, commit, mergeBase } };
}

export function anchorsOf({ git, subject, masker }: Context): Anchors {
  let diff: Promise<FileDiff[]> | undefined;
  return new Anchors({
    head: filesAt(git, subject.commit),
    mask: (text) => masker.text(text),
    async removed(file) {
      diff ??= diffBetween(git, subject.mergeBase, subject.commit);
      const lines = (await diff).filter(({ path, from }) => path === file || from === file).flatMap(changedLines);
      return new Map(lines.filter(({ side }) => side === 'removed').map(({ line, text }) => [line, text]));
    },
  });
}
