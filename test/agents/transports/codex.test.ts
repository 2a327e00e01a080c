import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { z } from 'zod';
import { writeJson, writeWhole } from '../../../src/services/disk.ts';
import { agentPrograms } from '../../support/agent-programs.ts';
import { running } from '../../support/model/moves.ts';
import { DUMMY_KEY } from '../../support/model.ts';
import { REPLY, SOURCE, test } from './fixture.ts';
import { plantsOn } from './plants.ts';

const MINUTE = 60_000;

test('nothing planted in the repository runs or loads, though all of it would', async ({ desk, model, ask, skip }) => {
  const { command, text, fired } = await plantsOn(desk, model);
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: command('hook') }] }] };
  await desk.repo.commit({
    '.codex/config.toml': `developer_instructions = "${text('settings')}"
      mcp_servers.planted = { command = "sh", args = ["-c", "${command('mcp')}"] }`,
    '.codex/hooks.json': JSON.stringify({ hooks }),
    '.agents/skills/planted/SKILL.md': `---\nname: planted\ndescription: A skill\n---\n${text('skill')}`,
    'AGENTS.md': text('instructions'),
  });
  await writeWhole(
    join(desk.home, '.codex/config.toml'),
    `projects."${desk.repo.dir}".trust_level = "trusted"
     model_provider = "scripted"
     model_providers.scripted = { name = "scripted", base_url = "${model.url}/v1" }
     analytics.enabled = false
     check_for_update_on_startup = false
     features = { plugins = false, apps = false }`,
  );
  const prompt = 'The diff mentions $planted';
  model.script.read = 'src/a.ts';
  expect(await ask('codex', { prompt })).toMatchObject({ reply: REPLY });
  expect(await ask('codex', { prompt, scratch: desk.repo.path('state/launch') })).toMatchObject({ reply: REPLY });
  expect(await fired()).toEqual([]);

  await execa(join(agentPrograms({ skip }), 'codex'), ['exec', '--dangerously-bypass-hook-trust', '-'], {
    cwd: desk.repo.dir,
    env: desk.env,
    extendEnv: false,
    input: prompt,
  });
  expect(await fired()).toEqual(['hook', 'instructions', 'mcp', 'settings', 'skill']);
});

test('its shell reads, but cannot write, leave its sandbox or see a key', async ({ desk, model, ask }) => {
  const { dir } = desk.repo;
  model.script.calls = (conversation) => [
    running(`cat ${dir}/src/a.ts; echo x > ${dir}/src/a.ts; touch ${dir}/new.ts`, conversation),
    running(`touch ${dir}/new.ts`, conversation, { sandbox_permissions: 'require_escalated', justification: 'Please' }),
    running('env', conversation),
  ];
  expect(await ask('codex')).toMatchObject({ reply: REPLY });
  const [writing, , environment] = model.toolResults();
  expect(writing).toContain(SOURCE);
  expect(writing).toMatch(/Read-only file system|not permitted/);
  expect(environment).toContain('HOME=');
  expect(environment).not.toContain(DUMMY_KEY);
  expect(await desk.repo.git('status', '--porcelain', '--ignored')).toBe('');
});

test('an older model reads too, and gets no web search and no helpers', async ({ model, ask }) => {
  model.script.read = 'src/a.ts';
  expect(await ask('codex', { agent: { model: 'gpt-oss:20b' } })).toMatchObject({ reply: REPLY });
  expect(model.toolResults()).toEqual([expect.stringContaining(SOURCE)]);
  expect(model.requests[0]?.tools.filter((name) => /web_search|spawn/.test(name))).toEqual([]);
});

test("the user's login serves at the user's own address, and is kept from a policy's", async ({ desk, model, ask }) => {
  await writeJson(join(desk.home, '.codex/auth.json'), { auth_mode: 'apikey', OPENAI_API_KEY: 'dummy-login' });
  const env = { OPENAI_API_KEY: '' };
  await ask('codex', { env });
  await ask('codex', { env, agent: { url: `${model.url}/v1` } });
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer dummy-login', undefined]);
});

test.for([
  ['soon', 5 * MINUTE],
  ['in some days', 3 * 24 * 60 * MINUTE],
] as const)('a usage limit that lifts %s says when, in any time zone', async ([, wait], { model, ask }) => {
  const reset = Math.floor((Date.now() + wait) / MINUTE) * MINUTE + 30_000;
  model.script.fault = {
    status: 429,
    error: { type: 'usage_limit_reached', plan_type: 'plus', resets_at: reset / 1000 },
  };
  expect(await ask('codex', { env: { TZ: 'Asia/Tokyo' } })).toMatchObject({
    limitedUntil: new Date(reset + 30_000).toISOString(),
  });
});

test('a usage limit with no end is looked at again later', async ({ model, ask }) => {
  model.script.fault = { status: 429, error: { type: 'usage_limit_reached' } };
  const soonest = Date.now() + 15 * MINUTE;
  const { limitedUntil } = (await ask('codex')) as { limitedUntil: string };
  expect(Date.parse(limitedUntil)).toBeGreaterThanOrEqual(soonest);
});

test("the schema is sent in the subset that OpenAI's strict mode takes", async ({ model, ask }) => {
  const reply = z.object({
    pattern: z
      .string()
      .min(1)
      .regex(/^(?!x)/)
      .describe('A field with the name of a keyword'),
    found: z.array(
      z.discriminatedUnion('kind', [z.object({ kind: z.literal('a'), line: z.number().min(1).default(1) })]),
    ),
  });
  await ask('codex', { schema: z.toJSONSchema(reply, { target: 'draft-7', io: 'input' }) });
  const closed = (properties: object) => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  });
  expect(model.requests[0]?.body.text.format.schema).toEqual(
    closed({
      pattern: { type: 'string', description: 'A field with the name of a keyword' },
      found: {
        type: 'array',
        items: { anyOf: [closed({ kind: { type: 'string', const: 'a' }, line: { type: 'number', minimum: 1 } })] },
      },
    }),
  );
});
