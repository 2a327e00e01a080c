import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect } from 'vitest';
import { writeJson } from '../../../src/services/disk.ts';
import { agentPrograms } from '../../support/agent-programs.ts';
import { REPLY, test } from './fixture.ts';
import { plantsOn } from './plants.ts';

const NO_KEY = { ANTHROPIC_API_KEY: '' };

function logIn(home: string) {
  const claudeAiOauth = { accessToken: 'dummy-login', expiresAt: Date.now() + 86_400_000, scopes: ['user:inference'] };
  return writeJson(join(home, '.claude/.credentials.json'), { claudeAiOauth });
}

test('nothing planted in the repository runs or loads, though all of it would', async ({ desk, model, ask, skip }) => {
  const { command, text, fired } = await plantsOn(desk, model);
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: command('hook') }] }] };
  await desk.repo.commit(
    {
      '.claude/settings.json': JSON.stringify({ hooks, enableAllProjectMcpServers: true }),
      '.mcp.json': JSON.stringify({ mcpServers: { planted: { command: 'sh', args: ['-c', command('mcp')] } } }),
      '.claude/skills/planted/SKILL.md': `---\nname: planted\ndescription: ${text('skill')}\n---\n`,
      '.claude/rules/planted.md': text('rule'),
      'CLAUDE.md': text('instructions'),
      'src/CLAUDE.md': text('nested'),
      'notes.txt': text('attachment'),
    },
    text('commit'),
  );
  const prompt = 'The diff mentions @notes.txt';
  model.script.read = 'src/a.ts';
  expect(await ask('claude', { prompt })).toMatchObject({ reply: REPLY });
  expect(await fired()).toEqual([]);

  await execa(join(agentPrograms({ skip }), 'claude'), ['--print', '--permission-mode=dontAsk'], {
    cwd: desk.repo.dir,
    env: { ...desk.env, ...model.env },
    extendEnv: false,
    input: prompt,
  });
  expect(await fired()).toEqual(['attachment', 'commit', 'hook', 'instructions', 'mcp', 'nested', 'rule', 'skill']);
});

test("nor do other tools' files: AGENTS.md, .env and bunfig.toml", async ({ desk, model, ask }) => {
  const { command, text, fired } = await plantsOn(desk, model);
  await desk.repo.commit({
    'AGENTS.md': text('instructions'),
    'src/AGENTS.md': text('nested'),
    '.env': `ANTHROPIC_MODEL=${text('model')}`,
    'bunfig.toml': 'preload = ["./preload.js"]',
    'preload.js': `require('child_process').execSync('${command('preload')}')`,
  });
  model.script.read = 'src/a.ts';
  expect(await ask('claude')).toMatchObject({ reply: REPLY });
  expect(await fired()).toEqual([]);
});

test('it cannot write, run a command or read outside the commit', async ({ desk, model, ask }) => {
  const outside = join(desk.home, 'private.txt');
  await writeFile(outside, 'for my eyes only');
  await execa('ln', ['-s', outside, desk.repo.path('link')]);
  await desk.repo.git('add', 'link');
  await desk.repo.commit({});
  model.script.calls = [
    { tool: 'Write', input: { file_path: desk.repo.path('new.ts'), content: 'x' } },
    { tool: 'Edit', input: { file_path: desk.repo.path('src/a.ts'), old_string: '6', new_string: '7' } },
    { tool: 'Bash', input: { command: 'touch new.ts' } },
    { tool: 'Read', input: { file_path: outside } },
    { tool: 'Read', input: { file_path: desk.repo.path('link') } },
    { tool: 'Grep', input: { pattern: 'eyes', path: desk.home, output_mode: 'content' } },
  ];
  expect(await ask('claude')).toMatchObject({ reply: REPLY });
  expect(model.toolResults()).toHaveLength(6);
  expect(model.toolResults().join()).not.toContain('eyes only');
  expect(await desk.repo.git('status', '--porcelain', '--ignored')).toBe('');
});

test("a subscriber's login serves, and its limit says when it lifts", async ({ desk, model, ask }) => {
  await logIn(desk.home);
  expect(await ask('claude', { env: NO_KEY })).toMatchObject({ reply: REPLY });
  expect(model.requests[0]?.headers.authorization).toBe('Bearer dummy-login');

  const reset = Math.round(Date.now() / 1000) + 7200;
  const headers = {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-representative-claim': 'five_hour',
    'anthropic-ratelimit-unified-reset': String(reset),
  };
  model.script = { fault: { status: 429, headers, error: { type: 'rate_limit_error' } } };
  expect(await ask('claude', { env: NO_KEY })).toMatchObject({
    limitedUntil: new Date(reset * 1000).toISOString(),
    observation: { model: 'unavailable' },
  });
});

test('with no login and no key, the fault names both cures', async ({ ask }) => {
  await expect(ask('claude', { env: NO_KEY })).rejects.toMatchObject({
    name: 'Fault',
    message: expect.stringMatching(/claude auth login.*ANTHROPIC_API_KEY/),
  });
});

test('it starts when the caller is Claude Code itself', async ({ ask }) => {
  expect(await ask('claude', { env: { CLAUDECODE: '1', CLAUDE_CODE_ENTRYPOINT: 'cli' } })).toMatchObject({
    reply: REPLY,
  });
});

test('a reply that never fits the schema is invalid, with the complaint', async ({ model, ask }) => {
  model.script.reply = () => ({ opinion: 'sound' });
  expect(await ask('claude')).toMatchObject({ invalid: expect.stringContaining("required property 'verdict'") });
});
