import { count } from '../../../domain/text.ts';
import { readReplies, writeBrief } from '../../briefs.ts';
import type { Context } from '../../context.ts';
import { unverified } from '../claim.ts';
import { withCopy } from '../commit.ts';
import { type Dossier, type Item, onDossier, open, placeOf } from '../dossier.ts';
import { observeItems } from '../observe.ts';
import { derive } from '../planning.ts';
import { prober } from './role.ts';
import { faultOf } from './sandbox.ts';

const STATEMENTS_PER_BRIEF = 20;

const isPending = ({ method, observation, complaint }: Item): boolean =>
  method === 'agent' && (!observation || complaint !== undefined);

/** Asks about each statement that is new, or whose script did not count. A statement's number is its place in the dossier. */
export async function briefProber(context: Context, input: { dossier: string }): Promise<string[]> {
  const { items, conduct, capabilities } = await open(context, input.dossier);
  if (conduct.rounds >= context.policy.claims.depth) return [];
  const pending = items.map((item, index) => ({ ...item, number: index + 1 })).filter(isPending);
  const briefs: string[] = [];
  for (let start = 0; start < pending.length; start += STATEMENTS_PER_BRIEF) {
    const batch = pending.slice(start, start + STATEMENTS_PER_BRIEF);
    const lines = batch.map(
      (item) =>
        `${item.number}. (${placeOf(item)}) ${item.text}${item.complaint ? `\n   Your last script did not count: ${item.complaint}` : ''}`,
    );
    const scripts =
      capabilities.sandbox === 'full' ? 'Scripts can be run.' : 'There is no sandbox, so give no scripts.';
    const sections = [
      { title: `Round ${conduct.rounds + 1}`, text: scripts, trusted: true },
      { title: 'The statements', text: lines.join('\n') },
    ];
    const statements = Object.fromEntries(batch.map(({ number, text }) => [number, text]));
    briefs.push(await writeBrief(context, ['claims', prober], sections, { statements }));
  }
  return briefs;
}

/** Runs what the agent proposed. Nothing that it says of a statement is taken as it stands. */
export const tryProposals = onDossier<Dossier, { replies: string[] }>(async (dossier, context, { replies }) => {
  const checks = (await readReplies(context, prober, replies)).flatMap((reply) => reply.checks);
  dossier.conduct.rounds++;
  await withCopy(context, context.subject.commit, dossier.conduct, async (tree, dir) => {
    const runnable: Item[] = [];
    for (const { statement, probe, script } of checks) {
      const item = dossier.items[statement - 1];
      if (!item) continue;
      item.complaint = undefined;
      if (probe) runnable.push(Object.assign(item, derive({ ...item, probe })));
      else if (!script) item.observation = unverified('the agent found no way to check it');
      else if (dossier.capabilities.sandbox !== 'full')
        item.observation = unverified('it needs a script, and there is no sandbox');
      else {
        const fault = await faultOf(context, script, (path) => tree.isFile(path));
        item.complaint = fault && (await context.masker.text(fault));
        if (item.complaint) item.observation = unverified(`the agent's script does not count: ${item.complaint}`);
        else {
          item.script = await context.artifacts.put(script.source);
          runnable.push(Object.assign(item, { settledBy: `what the script ${item.script} says of the commit` }));
        }
      }
    }
    for (const [item, observation] of await observeItems(context, dossier, runnable, { tree, dir }))
      item.observation = observation;
  });
  const observed = count(dossier.items.filter(({ observation }) => observation).length, 'claim');
  return {
    reason: `${observed} observed, after ${count(dossier.conduct.rounds, 'round')} with an agent`,
    objections: [],
  };
});
