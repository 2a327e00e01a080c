import { expect, test } from 'vitest';
import { castFor } from '../../src/policy/casting.ts';
import { parsePolicy } from '../../src/policy/parse.ts';

const agents = (yaml: string) => parsePolicy('plimsoll.yaml', `checks: [a]\nagents: ${yaml}`).agents;

test('nobody plays a role until someone names a transport', () => {
  expect(castFor('qa', agents('{ qa: { model: opus } }'), {})).toBeUndefined();
  expect(() => agents('{ adversery: { use: claude } }')).toThrow(/plimsoll.yaml:2.*adversary/);
});

test('a role takes what it does not say from the default, but only for the same transport', () => {
  const policy = agents(
    '{ default: { use: claude, model: opus, timeout: 1m }, qa: { effort: low }, security: { use: codex } }',
  );
  expect(castFor('qa', policy, {})?.agent).toMatchObject({
    use: 'claude',
    model: 'opus',
    effort: 'low',
    timeoutMs: 60_000,
  });
  expect(castFor('challenger', policy, {})?.agent).toMatchObject({ use: 'codex', model: undefined });
});

test("--agent outranks the policy, which outranks the user's file", () => {
  const [policy, user] = [agents('{ qa: { use: claude } }'), agents('{ default: { use: command, run: mine } }')];
  expect(castFor('qa', policy, user)).toMatchObject({ agent: { use: 'claude' }, overrides: undefined });
  expect(castFor('adversary', policy, user)).toMatchObject({ agent: { run: 'mine' }, fromPolicy: false });
  expect(castFor('qa', policy, user, 'command')).toMatchObject({ agent: { run: 'mine' }, overrides: 'claude' });
});

test('a Model Policy table sets models for whichever agent is named, where that agent knows them', () => {
  const text =
    '## Model Policy\r\n\r\n| Role | Used by | Default model | Default effort |\r\n|---|---|---|---|\r\n| **Verification** | QA | `haiku` | `low` |\r\n| **Execution** | all | | `high` |\r\n\r\n## Pre-Deploy Gate\r\n```bash\r\na\r\n```\r\n';
  const { agents: table } = parsePolicy('method.config.md', text);
  expect(castFor('qa', table, {})).toBeUndefined();
  expect(
    (['qa', 'security', 'migration'] as const).map((role) => castFor(role, table, {}, 'claude')?.agent),
  ).toMatchObject([
    { model: 'haiku', effort: 'low' },
    { model: undefined, effort: 'high' },
    { model: 'opus', effort: 'xhigh' },
  ]);
  expect(castFor('qa', table, {}, 'codex')?.agent.model).toBeUndefined();
});
