import { type Draft, located, type Path, quoted } from './draft.ts';
import { readCommands } from './method-commands.ts';
import { MethodKeys } from './method-keys.ts';
import { readSections } from './method-lines.ts';

/** The keys that Plimsoll reads, by their place in the policy. All others belong to other tools. */
const KEYS = {
  base: 'Integration branch',
  qa: 'Require QA review',
  issuePrefix: 'Issue prefix',
  'migrations.dir': 'Migration dir',
  'security.categories': 'Security categories',
  'security.reports': 'Security gate report path',
  'security.project': 'Project display name',
  'linear.keyVariable': 'Linear API key env var',
  'linear.teamId': 'Team ID',
  'linear.team': 'Team name',
  'linear.workspace': 'Workspace slug',
} as const;

/** The rows of the Model Policy table, with the roles that each covers, and its default model and effort. */
const MODEL_POLICY = [
  { row: 'Execution', roles: ['security'], model: 'sonnet', effort: 'medium' },
  { row: 'Verification', roles: ['qa'], model: 'sonnet', effort: 'high' },
  { row: 'Plan review / adversarial', roles: ['adversary', 'migration'], model: 'opus', effort: 'xhigh' },
];

export function readMethodConfig(file: string, text: string): Draft {
  const sections = readSections(text);
  const keys = new MethodKeys(sections);
  const gate = sections.filter(({ heading }) => heading === 'pre-deploy gate');
  const fences = gate.flatMap((section) => section.fences);
  const { commands, warnings } = readCommands(file, fences);

  const setting = (place: keyof typeof KEYS) => keys.get(KEYS[place])?.value;
  const keyAt = (path: Path): string => KEYS[path.join('.') as keyof typeof KEYS] ?? 'Pre-Deploy Gate';
  const dir = setting('migrations.dir');
  return {
    file,
    value: {
      base: setting('base'),
      checks: commands.map(({ text }) => text),
      qa: asBoolean(setting('qa')),
      issuePrefix: setting('issuePrefix'),
      migrations: dir && { dir },
      agents: sections.some(({ heading }) => heading === 'model policy') ? modelPolicy(keys) : undefined,
      linear: {
        keyVariable: setting('linear.keyVariable'),
        teamId: setting('linear.teamId'),
        team: setting('linear.team'),
        workspace: setting('linear.workspace'),
      },
      security: {
        categories: setting('security.categories'),
        reports: setting('security.reports'),
        project: setting('security.project'),
      },
    },
    warnings: [...Object.values(KEYS).flatMap((key) => disagreement(file, keys, key) ?? []), ...warnings],
    lineOf: (path) => {
      const line = path[0] === 'checks' ? commands[Number(path[1])]?.number : keys.get(keyAt(path))?.line;
      return line ?? gate[0]?.number ?? 1;
    },
    nameOf: (path) => quoted(keyAt(path)),
    howToAddChecks: "List the commands that must pass in a ```bash fence under the heading '## Pre-Deploy Gate'.",
  };
}

/** The table names models and no transport, so it uses no agent by itself. A blank model is the user's own. */
function modelPolicy(keys: MethodKeys): object {
  const agents = MODEL_POLICY.flatMap(({ row, roles, ...defaults }) => {
    const [usedBy, model, effort] = keys.cells(row);
    const agent = usedBy === undefined ? defaults : { model: model || undefined, effort: effort || undefined };
    return roles.map((role) => [role, agent]);
  });
  return Object.fromEntries(agents);
}

/** Any other word is left for the schema to refuse: reading `yes` as false would turn a review off unseen. */
function asBoolean(value: string | undefined): boolean | string | undefined {
  const word = value?.toLowerCase();
  return word === 'true' || word === 'false' ? word === 'true' : value;
}

/** The template ends with fenced examples, which outrank a table that its user has edited. */
function disagreement(file: string, keys: MethodKeys, key: string): string | undefined {
  const gist = (value: string) => asBoolean(value.replace(/\/$/, ''));
  const used = keys.get(key);
  const ignored = keys.all(key).find(({ value }) => !used || gist(value) !== gist(used.value));
  if (!ignored) return undefined;
  const winner = used ? `${quoted(used.value)} on line ${used.line} is used` : 'an earlier line leaves it unset';
  return located(file, ignored.line, `'${key}' is ${quoted(ignored.value)} here, but ${winner}. Keep only one.`);
}
