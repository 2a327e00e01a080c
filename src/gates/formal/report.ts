import { blocks, bullets, codeBlock, escapeMarkdown, inlineCode, table } from '../../domain/markdown.ts';
import type { Flag } from '../../domain/result.ts';
import { clip } from '../../domain/text.ts';
import { type Dossier, downgradedBy } from './dossier.ts';
import type { Invocation, Statement } from './spec.ts';

export interface FormalReport extends Dossier {
  date: string;
  commit: string;
  run: string;
  component?: string;
  versions: string[];
  invocations: Invocation[];
  propositions: Statement[];
  assumptions: string[];
  flags: Flag[];
}

export function renderReport(report: FormalReport): string {
  const { spec, date, tier, commit, run, assumptions, propositions, flags } = report;
  const stories = propositions.map(({ name, story, gloss }) => [
    inlineCode(name),
    story ?? 'none',
    escapeMarkdown(gloss),
  ]);
  const statements = propositions.map(
    ({ name, meaning, text }) => `${inlineCode(name)}: ${inlineCode(clip(meaning?.split('\n')[0] ?? text, 2000))}`,
  );
  return `${blocks(
    `# Formal Verify — ${spec.slug}`,
    [`**Date:** ${date}`, `**Backend:** ${spec.backend}`, `**Evidence tier:** ${tier ?? 'none'}`].join('\n'),
    bullets([`sha: ${commit}`, `run: ${run}`]),
    '## Checker result',
    checkerResult(report),
    '## Assumptions',
    assumptionsText(report, assumptions),
    '## E0 claim scope',
    claimOf(report),
    '## Proposition-to-story trace',
    stories.length > 0 ? table(['Proposition', 'Parent story', 'ELI5'], stories) : 'No proposition was read.',
    statements.length > 0 && blocks('As the checker read them:', bullets(statements)),
    flags.length > 0 && blocks('## Flags', bullets(flags.map(({ message }) => escapeMarkdown(message)))),
    '## Next step',
    nextStep(report),
  )}\n`;
}

/** One line for `skills-meta/friction.jsonl`, under the name that the pipeline's own step has there. */
export function frictionLine({ date, spec, run, tier, versions, setback, downgrade, flags }: FormalReport): string {
  return JSON.stringify({
    date,
    skill: 'roster-formal-verify',
    task: spec.slug,
    frictions: [
      setback?.reason,
      downgrade && `downgraded: ${downgrade.reason}`,
      ...flags.map(({ message }) => message),
    ].filter(Boolean),
    methods: versions,
    suggestion_type: null,
    suggestion: null,
    effort_estimate: null,
    event: downgrade ? 'formal_downgraded' : null,
    tier,
    run,
  });
}

function checkerResult({ versions, builtBy, invocations, bound, setback, downgrade, tier }: FormalReport): string {
  const outcome = setback?.status.toUpperCase() ?? (downgrade ? 'DOWNGRADED' : tier ? 'PASS' : 'INCOMPLETE');
  const rows = invocations.map(({ command, exitCode, purpose }) => [
    inlineCode(command),
    String(exitCode ?? 'none'),
    escapeMarkdown(purpose),
  ]);
  return blocks(
    bullets([
      `Tool: ${escapeMarkdown(versions.join(', ')) || 'none ran to its end'}`,
      ...(rows.length > 0
        ? [
            `Built by: ${builtBy ? `${escapeMarkdown(builtBy)}, and again by ` : ''}Plimsoll, from the committed sources`,
          ]
        : []),
      ...(bound === undefined ? [] : [`Bound: ${bound} steps`]),
      `**Outcome: ${outcome}**`,
    ]),
    rows.length > 0 && table(['Command', 'Exit code', 'Purpose'], rows),
    setback && escapeMarkdown(setback.reason),
    setback?.output && codeBlock(setback.output),
  );
}

function assumptionsText({ tier }: FormalReport, assumptions: readonly string[]): string {
  if (assumptions.length > 0) return bullets(assumptions.map(inlineCode));
  if (tier === 'E0p') return 'None: no proof rests on an axiom or a section hypothesis.';
  return 'None were listed.';
}

function claimOf({ tier, bound, downgrade, component, spec }: FormalReport): string {
  const upheld = `a model checker found no run of up to ${bound} steps that breaks an invariant below, and init is satisfiable`;
  const faithful = 'that a proposition says what its story means';
  if (downgrade)
    return `**E1 (downgrade):** formal verification was declined by ${escapeMarkdown(downgradedBy(downgrade))}, so nothing is claimed. Reason: ${escapeMarkdown(downgrade.reason)}`;
  switch (tier) {
    case 'E0p':
      return `**E0p claim:** the kernel accepts a proof of each proposition below, from the assumptions above and no others. It does not claim ${faithful}, that its premises can be met, or that the code does what the model does.`;
    case 'E0m':
      return `**E0m claim:** ${upheld}. The spec allows each committed trace, and the driver follows it and notices a change in any state variable. It does not claim anything of longer runs, of the code outside those traces, or ${faithful}.`;
    case 'E0m-abstract':
      return `**E0m-abstract:** ${upheld}. It does not claim anything of longer runs, of the code, or ${faithful}. Follow-up: write a replay driver for ${escapeMarkdown(component ?? spec.slug)}.`;
    default:
      return 'No tier was earned, so nothing is claimed.';
  }
}

function nextStep({ setback, tier, spec }: FormalReport): string {
  const again = inlineCode(`plimsoll formal ${spec.slug}`);
  if (setback?.status === 'fail') return `Back to implement, with the failure above. Then run ${again} again.`;
  if (!tier) return `The spec was not checked to the end. Remove the cause, and run ${again} again.`;
  return tier === 'E1' ? 'Review, then QA, then ship.' : 'Review, then ship.';
}
