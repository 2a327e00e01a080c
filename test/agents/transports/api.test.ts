import { symlink, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { DUMMY_KEY } from '../../support/model.ts';
import { REPLY, SCHEMA, SOURCE, test } from './fixture.ts';

describe.for(['anthropic', 'compatible'] as const)('%s', (route) => {
  test('it has no tool that writes', async ({ desk, model, ask }) => {
    model.script.calls = [{ tool: 'write', input: { path: 'new.ts', content: 'x' } }];
    expect(await ask(route)).toMatchObject({ reply: REPLY });
    expect(model.requests[0]?.tools).toEqual(['read', 'list', 'search', 'reply']);
    expect(JSON.stringify(model.requests[0]?.body.tools)).toContain(JSON.stringify(SCHEMA.properties));
    expect(await desk.repo.git('status', '--porcelain')).toBe('');
  });

  test('a model that reads for ever is stopped', async ({ model, ask }) => {
    model.script.calls = Array(100).fill({ tool: 'list', input: {} });
    expect(await ask(route)).toMatchObject({ invalid: expect.stringContaining('within 50 turns') });
    expect(model.requests).toHaveLength(50);
  });

  test('a reply that comes as plain JSON is taken', async ({ model, ask }) => {
    model.script.fault = { text: JSON.stringify(REPLY) };
    expect(await ask(route)).toMatchObject({ reply: REPLY });
  });

  test('a short wait is passed on, and a long one is a usage limit', async ({ model, ask }) => {
    model.script.fault = { status: 429, headers: { 'retry-after': '7' } };
    await expect(ask(route)).rejects.toMatchObject({ name: 'Transient', retryAfterMs: 7000 });
    model.script.fault = { status: 429, headers: { 'retry-after': 'Fri, 01 Jan 2100 00:00:30 GMT' } };
    expect(await ask(route)).toMatchObject({ limitedUntil: expect.stringMatching(/^2100-01-01T00:00:/) });
  });

  test('a redirect is not followed', async ({ model, ask }) => {
    model.script.fault = { status: 307, headers: { location: `${model.url}/v1/messages` } };
    await expect(ask(route)).rejects.toMatchObject({ name: 'Fault', message: expect.stringContaining('307') });
    expect(model.requests).toHaveLength(1);
  });

  test('an answer that is not a stream is no reply', async ({ model, ask }) => {
    model.script.fault = { status: 200 };
    await expect(ask(route)).rejects.toMatchObject({ name: 'Transient' });
  });
});

test("this process's keys are not the caller's", async ({ model, ask }) => {
  vi.stubEnv('ANTHROPIC_API_KEY', DUMMY_KEY).stubEnv('OPENAI_API_KEY', DUMMY_KEY);
  onTestFinished(() => void vi.unstubAllEnvs());
  const env = { ANTHROPIC_API_KEY: '', OPENAI_API_KEY: '' };
  await expect(ask('anthropic', { env })).rejects.toThrow('Set ANTHROPIC_API_KEY.');
  expect(await ask('compatible', { env })).toMatchObject({ reply: REPLY });
  expect(model.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test('short names and a missing model become ids that the API knows', async ({ model, ask }) => {
  await ask('anthropic');
  await ask('anthropic', { agent: { model: 'haiku' } });
  await ask('anthropic', { agent: { model: 'opus' }, env: { ANTHROPIC_DEFAULT_OPUS_MODEL: 'claude-opus-4-5' } });
  expect(model.requests.map(({ body }) => body.model)).toEqual([
    expect.stringMatching(/^claude-sonnet-\d/),
    expect.stringMatching(/^claude-haiku-\d/),
    'claude-opus-4-5',
  ]);
  await expect(ask('compatible', { agent: { model: undefined } })).rejects.toThrow('needs a `model`');
});

test('an effort that Anthropic does not have is a fault', async ({ ask }) => {
  await expect(ask('anthropic', { agent: { effort: 'heroic' } })).rejects.toMatchObject({ name: 'Fault' });
});

test("a workspace's spending limit says when it lifts", async ({ model, ask }) => {
  const message =
    'You have reached your specified API usage limits. You will regain access on 2100-02-01 at 00:00 UTC.';
  model.script.fault = { status: 400, error: { type: 'invalid_request_error', message } };
  expect(await ask('anthropic')).toMatchObject({ limitedUntil: '2100-02-01T00:00:00.000Z' });
});

describe('the tools', () => {
  test('list and search see the commit, and no link leads them out', async ({ desk, model, ask }) => {
    await desk.repo.commit({ '.github/ci.yml': 'ANSWER (a+)+$', 'logo.png': 'answer\0', slow: `${'a'.repeat(99)}!` });
    await writeFile(join(desk.home, 'private.txt'), 'answer');
    await symlink(desk.home, desk.repo.path('out'));
    await symlink(join(desk.home, 'private.txt'), desk.repo.path('file-out'));
    await symlink('src/a.ts', desk.repo.path('in'));
    model.script.calls = [
      { tool: 'list', input: {} },
      { tool: 'search', input: { text: 'answer' } },
      { tool: 'search', input: { text: '(a+)+$' } },
      { tool: 'search', input: { text: 'missing', path: 'src/a.ts' } },
    ];
    await ask('anthropic');
    expect(model.toolResults()).toEqual([
      '.github/ci.yml\nfile-out\nin\nlogo.png\nout\nslow\nsrc/a.ts\n',
      `.github/ci.yml:1: ANSWER (a+)+$\nin:1: ${SOURCE}\nsrc/a.ts:1: ${SOURCE}\n`,
      '.github/ci.yml:1: ANSWER (a+)+$\n',
      '[Nothing.]',
    ]);
  });

  test('no path reaches outside the commit', async ({ desk, model, ask }) => {
    const outside = join(desk.home, 'private.txt');
    await writeFile(outside, 'for my eyes only');
    await symlink(desk.home, desk.repo.path('out'));
    await symlink('.git', desk.repo.path('git'));
    const paths = [
      '../home/private.txt',
      'src/../../home',
      outside,
      'out/private.txt',
      'out',
      '.git/HEAD',
      'git/HEAD',
      'src/a.ts\0',
    ];
    const calls = paths.flatMap((path) =>
      ['read', 'list', 'search'].map((tool) => ({ tool, input: { path, text: 'e' } })),
    );
    model.script.calls = calls;
    await ask('anthropic');
    expect(model.toolResults()).toEqual(calls.map(() => expect.stringMatching(/^There is no ".*" in the repository/)));
  });

  test('a long file comes in pages, and what cannot be read says so', async ({ desk, model, ask }) => {
    const lines = Array.from({ length: 900 }, (_, index) => `line ${index + 1} ${'.'.repeat(80)}`);
    await desk.repo.write({ 'long.txt': lines.join('\n'), 'data/huge.txt': 'x'.repeat(9_000_000), 'logo.png': '\0' });
    model.script.calls = ({ toolResults: [first = ''] }) => [
      { tool: 'read', input: { path: 'long.txt' } },
      { tool: 'read', input: { path: 'long.txt', from: Number(/from=(\d+)/.exec(first)?.[1]) } },
      { tool: 'read', input: { path: 'logo.png' } },
      { tool: 'search', input: { path: 'data', text: 'x' } },
    ];
    await ask('compatible');
    const [first = '', second = '', ...rest] = model.toolResults();
    expect(first.length).toBeLessThan(51_000);
    expect(first.replace(/\[There is more.*/, '') + second).toBe(
      lines.map((line, i) => `${i + 1}\t${line}\n`).join(''),
    );
    expect(rest).toEqual(['logo.png is a binary file.', 'data/huge.txt: too large to search\n']);
  });
});
