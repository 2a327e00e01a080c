/** Results as lines for a terminal or a pipe. Every piece of foreign text passes through `plain` here. */
import { formatDuration } from '../domain/duration.ts';
import { CLASSES, type Hold } from '../domain/hold.ts';
import type { Finding, Flag, Result, Status, Step } from '../domain/result.ts';
import { clip, oneLine, plain, short } from '../domain/text.ts';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 };
type Colour = keyof typeof CODES;
export type Paint = (colour: Colour, text: string) => string;

export function painter(coloured: boolean): Paint {
  return (colour, text) => (coloured && text ? `\u001b[${CODES[colour]}m${text}\u001b[0m` : text);
}

const COLOURS: Record<Status | Step['status'], Colour> = {
  pass: 'green',
  fail: 'red',
  error: 'red',
  refused: 'red',
  held: 'yellow',
  running: 'cyan',
  skipped: 'dim',
  pending: 'dim',
};

const MOST_FINDINGS = 50;

export function renderHeading({ gate, branch, commit, run }: Result, paint: Paint): string {
  const subject = [branch && oneLine(branch), commit && short(commit)].filter(Boolean).join(' at ');
  return `${paint('bold', gate)} ${subject} ${paint('dim', `(run ${run})`)}`;
}

export function renderStep(step: Step, paint: Paint, now = Date.now()): string {
  const ms = step.status === 'running' && step.startedAt ? Math.max(0, now - Date.parse(step.startedAt)) : step.ms;
  const remarks = [
    ms !== undefined && !step.reused && formatDuration(ms),
    step.reused && `reused from ${step.run}`,
    step.flaky && 'flaky: it failed earlier at this commit',
    step.reason && clip(oneLine(step.reason), 240),
  ];
  const status = paint(COLOURS[step.status], step.status.padEnd(7));
  return `  ${status} ${clip(oneLine(step.name), 80)}  ${paint('dim', remarks.filter(Boolean).join(', '))}`.trimEnd();
}

/** All that follows the list of steps. */
export function renderVerdict(result: Result, paint: Paint): string {
  const { status, steps, findings, flags, hold, decisions, next, detail } = result;
  const hidden = findings.length - MOST_FINDINGS;
  const reason = plain(result.reason);
  return [
    ...steps
      .filter((step) => step.tail)
      .map((step) => quoted(`The end of ${oneLine(step.name)}:`, step.tail ?? '', paint)),
    typeof detail.unwrittenReport === 'string' && plain(detail.unwrittenReport).trimEnd(),
    ...[detail.comment, detail.printout].map((text) => !hold && typeof text === 'string' && plain(text)),
    findings
      .slice(0, MOST_FINDINGS)
      .map((finding) => renderFinding(finding, paint))
      .join('\n'),
    hidden > 0 && `${hidden} more findings are in --json.`,
    flags.map((flag) => renderFlag(flag, hold, paint)).join('\n'),
    hold?.quote && quoted('Read this before you decide:', hold.quote, paint),
    decisions
      .map(({ by, option, via, reason }) => oneLine(`${by} chose ${option} (${via})${reason && `: ${reason}`}`))
      .join('\n'),
    [
      status === 'refused' || !result.run ? reason : `${paint(COLOURS[status], status.toUpperCase())} ${reason}`,
      hold && whoDecides(hold),
      next && `Run: ${paint('bold', oneLine(next))}`,
      hold?.options[0]?.decision &&
        hold.options.some(({ name }) => name === 'reject') &&
        `Or:  plimsoll reject ${hold.run}`,
    ]
      .filter(Boolean)
      .join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function renderOptions({ options }: Hold): string {
  const width = Math.max(...options.map(({ name }) => name.length));
  return options.map(({ name, description }) => `  ${oneLine(name).padEnd(width)}  ${oneLine(description)}`).join('\n');
}

export function renderListing({ run, status, branch, startedAt, reason }: Result, paint: Paint): string {
  const when = startedAt?.slice(0, 16).replace('T', ' ') ?? '';
  const what = `${oneLine(branch ?? 'HEAD')}: ${clip(oneLine(reason), 80)}`;
  return `${String(run).padEnd(28)} ${paint(COLOURS[status], status.padEnd(7))} ${paint('dim', when)}  ${what}`;
}

function whoDecides({ options, findings, handoff, run }: Hold): string {
  if (findings)
    return `A person must decide, and can classify each numbered finding with --classify N=${CLASSES.join('|')}.`;
  if (options.some(({ name }) => name === 'waive'))
    return `Hand in a reply. Or a person can waive it: plimsoll approve ${run} --reason TEXT`;
  if (handoff) return 'Hand in a reply that fits the schema.';
  return options[0]?.decision ? 'A person must decide.' : 'Nothing is tried again until you fix the cause and resume.';
}

function renderFlag({ kind, message, accepted }: Flag, hold: Hold | null, paint: Paint): string {
  const number = (hold?.findings?.indexOf(message) ?? -1) + 1;
  return `${paint(accepted ? 'dim' : 'yellow', accepted ? 'accepted flag' : 'flag')} ${kind}${number ? ` ${number}` : ''}: ${oneLine(message)}`;
}

function renderFinding({ severity, rule, file, line, message }: Finding, paint: Paint): string {
  const colour = ({ blocking: 'red', warning: 'yellow', note: 'dim' } as const)[severity];
  const place = file === undefined ? '' : `${oneLine(file)}${line === undefined ? '' : `:${line}`}: `;
  return `${paint(colour, severity)} ${place}${oneLine(message)} ${paint('dim', `[${oneLine(rule)}]`)}`;
}

function quoted(title: string, text: string, paint: Paint): string {
  return [
    paint('dim', title),
    ...plain(text)
      .split('\n')
      .map((line) => `  | ${line}`.trimEnd()),
  ].join('\n');
}
