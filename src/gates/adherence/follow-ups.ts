/** Files "mechanize this rule" in the project's tracker, once for each rule, whoever runs the gate and wherever. */
import { Blocked, Refusal } from '../../domain/errors.ts';
import { blocks, codeBlock, inlineCode } from '../../domain/markdown.ts';
import { clip, oneLine, short } from '../../domain/text.ts';
import { keyOf } from '../../services/digest.ts';
import { Refs } from '../../services/git/refs.ts';
import { connectGitHub } from '../../services/github/client.ts';
import type { GitHubRepo } from '../../services/github/remote.ts';
import { gitHubRepoOf } from '../../services/github/repo.ts';
import type { Linear } from '../../services/linear.ts';
import type { Context } from '../context.ts';
import { linearFor, linearOf } from '../ticket.ts';
import type { FollowUp } from './verdict.ts';

const LABEL = 'mechanize-rule';

type Ticket = { title: string; body: string; key: string };
/** Returns what happened, in words. */
type Tracker = (ticket: Ticket) => Promise<string>;

export async function fileFollowUp(context: Context, { rule, suggested_test }: FollowUp): Promise<{ reason: string }> {
  const body = blocks(
    `At ${short(context.subject.commit)} a model found that the rule ${inlineCode(rule)} was broken, which the project's adherence command had missed. Add a test for it to that command, so that the rule needs no model.`,
    'The test that the model suggested:',
    codeBlock(clip(suggested_test, 20_000)),
  );
  const file = await trackerOf(context);
  return {
    reason: await file({
      title: `Mechanize this rule: ${inlineCode(clip(oneLine(rule), 200))}`,
      body,
      key: keyOf(rule),
    }),
  };
}

/** Linear if the policy names a team's id or the branch's ticket is there, else GitHub. */
export async function trackerOf(context: Context): Promise<Tracker> {
  const { git, governing, issue, subject } = context;
  const refs = await Refs.read(git);
  const remote = refs.trunkRemote;
  const linear = await (governing.linear.teamId ? linearOf(context) : linearFor(context, issue));
  if (linear) {
    // A team can have several repositories, and each clone must give this one the same name.
    const project = /([^/:]+?)(?:\.git)?\/*$/.exec(refs.setting(`remote.${remote}.url`) ?? '')?.[1];
    return (ticket) =>
      inLinear(context, linear(), { ...ticket, key: `${project ?? subject.repository.name} ${ticket.key}` });
  }
  const repo = remote && (await gitHubRepoOf(git, refs, remote));
  if (repo) return (ticket) => onGitHub(context, repo, ticket);
  throw new Refusal(
    '--file-tickets needs a tracker: a remote on GitHub, or `linear.teamId` in the policy. Without it, the follow-ups are in `detail.follow_ups`.',
  );
}

async function inLinear({ governing, issue }: Context, linear: Linear, { key, ...ticket }: Ticket): Promise<string> {
  const team = governing.linear.teamId ?? (await linear.issue(issue))?.team.id;
  if (!team)
    throw new Blocked(`Linear has no issue ${issue} to take the team from. Set \`linear.teamId\` in the policy.`);
  const identifier = await linear.createIssue(team, ticket, key);
  return identifier ? `filed as ${identifier}` : 'already filed';
}

/** A closed ticket counts too: someone has decided. */
async function onGitHub({ env }: Context, repo: GitHubRepo, { title, body, key }: Ticket): Promise<string> {
  const github = await connectGitHub(env);
  const marker = `<!-- plimsoll:mechanize ${key} -->`;
  // GitHub drops the labels of an author who cannot push, so the newest issues are searched as well.
  const known = [...(await github.listIssues(repo, LABEL)), ...(await github.listIssues(repo))];
  const filed = known.find((issue) => issue.body.startsWith(marker));
  if (filed) return `already filed as ${filed.url}`;
  return `filed as ${(await github.createIssue(repo, { title, body: blocks(marker, body), labels: [LABEL] })).url}`;
}
