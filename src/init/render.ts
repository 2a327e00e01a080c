import { stringify } from 'yaml';
import { clip, oneLine } from '../domain/text.ts';
import { originOf } from './candidate.ts';
import type { Examined } from './examine.ts';
import type { ProposedPanel } from './panel.ts';
import type { Install } from './setup.ts';

export interface Contents {
  base?: string;
  reports: boolean;
  setup: Install[];
  copy: string[];
  checks: Examined[];
  setAside: Examined[];
  protect: string[];
  panel: ProposedPanel;
}

/** Some editors and YAML 1.1 end a line at these. */
const LINE_SEPARATORS = /[\u2028\u2029]/g;

export function renderPolicy({ base, reports, setup, copy, checks, setAside, protect, panel }: Contents): string {
  const installs = setup.flatMap(({ run, file }) => [comment(file), ...yaml([run])]);
  const active = checks.flatMap((check) => [comment(originOf(check)), ...entry(check)]);
  const inactive = setAside.flatMap((check) => [
    '',
    comment(`${originOf(check)}. Not run: it ${check.objection?.reason}.`),
    ...entry(check).map((line) => `# ${line.replace(LINE_SEPARATORS, ' ')}`.trimEnd()),
  ]);
  const sections = [
    ['# What a branch must pass before it ships. Plimsoll reads this file from the trunk.'],
    base === undefined ? [] : yaml({ base }),
    section('setup', 'Prepares a private worktree, for when your checkout has uncommitted changes.', installs),
    section('copy', 'Ignored files that the private worktree needs.', copy.length > 0 ? yaml(copy) : []),
    [
      'checks:',
      ...indent([...(checks.length > 0 ? active : ['# None was found. Add yours, as in: - make test']), ...inactive]),
    ],
    section(
      'protect',
      'A change to one of these raises a flag for a person to accept.',
      protect.length > 0 ? yaml(protect) : [],
    ),
    section('review', `The lenses of \`plimsoll review\`: ${panel.reason}.`, yaml({ panel: panel.name })),
    reports ? [] : ['reports: false'],
  ];
  return `${sections.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}

function entry({ name, run, cwd, env = {} }: Examined): string[] {
  return yaml([{ name, run, ...(cwd !== '.' && { cwd }), ...(Object.keys(env).length > 0 && { env }) }]);
}

function section(key: string, purpose: string, items: string[]): string[] {
  return items.length > 0 ? [comment(purpose), `${key}:`, ...indent(items)] : [];
}

function comment(text: string): string {
  return `# ${clip(oneLine(text).replace(LINE_SEPARATORS, ' '), 240)}`;
}

function yaml(value: unknown): string[] {
  return stringify(value, { lineWidth: 0 }).replace(/\n$/, '').split('\n');
}

function indent(lines: string[]): string[] {
  return lines.map((line) => line && `  ${line}`);
}
