/** What every transport that talks to a model does alike. Claude Code and Codex are the real programs. */
import { describe, expect, vi } from 'vitest';
import { DUMMY_KEY, type Fault, USAGE } from '../../support/model.ts';
import { REPLY, SOURCE, test } from './fixture.ts';

describe.for(['claude', 'codex', 'anthropic', 'compatible'] as const)('%s', (route) => {
  test('reads a file and replies, and what the server reported is observed', async ({ ask, model }) => {
    model.script = { read: 'src/a.ts', reply: () => REPLY, model: 'llama3.3:70b' };
    const prompt = `Review this: --help $(id) "é" ${'long '.repeat(40_000)}end`;
    expect(await ask(route, { prompt })).toMatchObject({
      reply: REPLY,
      observation: {
        transport: model.agents[route].use,
        id: expect.stringMatching(/\d$/),
        model: 'llama3.3:70b',
        family: 'llama',
        tokens: { input: 2 * USAGE.input, output: 2 * USAGE.output },
        costUsd: route === 'claude' ? expect.any(Number) : 'unavailable',
      },
    });
    expect(model.requests[0]?.prompt.includes(prompt)).toBe(true);
    expect(model.toolResults()).toEqual([expect.stringContaining(SOURCE)]);
  });

  test('a model that the server does not name is unavailable', async ({ ask, model }) => {
    model.script.model = '';
    expect(await ask(route)).toMatchObject({
      reply: REPLY,
      observation: { model: 'unavailable', family: 'unavailable' },
    });
  });

  test('asks for the model and the effort, at the address and with the key that the policy names', async ({
    ask,
    model,
  }) => {
    const provider = route === 'anthropic' ? route : undefined;
    const agent = {
      model: 'claude-opus-5-5',
      effort: 'high',
      url: `${model.url}/v1`,
      keyVariable: 'OURS',
      provider,
    } as const;
    const elsewhere = `${model.url}/elsewhere`;
    const env = { OURS: 'dummy-of-ours', ANTHROPIC_BASE_URL: elsewhere, OPENAI_BASE_URL: elsewhere };
    expect(await ask(route, { agent, env })).toMatchObject({ reply: REPLY });

    const [request] = model.requests;
    expect(request?.body.model).toBe('claude-opus-5-5');
    expect(JSON.stringify(request?.body)).toMatch(/effort":"high"/);
    expect(JSON.stringify(request?.headers)).toContain('dummy-of-ours');
    expect(JSON.stringify(request?.headers)).not.toContain(DUMMY_KEY);
  });

  test('no other key stands in for the one that the policy names', async ({ ask, model }) => {
    await expect(ask(route, { agent: { keyVariable: 'OURS' } })).rejects.toMatchObject({
      name: 'Fault',
      message: expect.stringContaining('Set OURS.'),
    });
    expect(model.requests).toEqual([]);
  });

  test.for<[string, Fault, RegExp]>([
    ['empty', { text: '' }, /empty/],
    ['prose', { text: 'Looks good to me.' }, /not JSON/],
    ['cut off', { text: '{"verdict":"so', cutOff: true }, /cut off/],
    ['cut off where it happens to parse', { text: JSON.stringify(REPLY), cutOff: true }, /cut off/],
    ['over the limit', { text: JSON.stringify({ verdict: 'x '.repeat(600_000) }) }, /too large/],
  ])('a reply that is %s is invalid', async ([, fault, complaint], { ask, model }) => {
    model.script = { fault };
    expect(await ask(route)).toEqual({ invalid: expect.stringMatching(complaint), observation: expect.anything() });
  });

  test('a reply of 100 MB is no reply', async ({ ask, model }) => {
    model.script = { fault: 'flood' };
    // Codex prints nothing of a message until it has parsed it all, and on this one the time runs out first.
    if (route === 'codex') await expect(ask(route, { agent: { timeoutMs: 2000 } })).rejects.toThrow('no reply within');
    else expect(await ask(route)).toMatchObject({ invalid: expect.stringContaining('too large') });
  });

  test('a hang is a fault', async ({ ask, model }) => {
    model.script = { fault: 'hang' };
    await expect(ask(route, { agent: { timeoutMs: 1000 } })).rejects.toMatchObject({
      name: 'Fault',
      message: expect.stringContaining('no reply within 1s'),
    });
  });

  test('cancelling throws its reason', async ({ ask, model }) => {
    model.script = { fault: 'hang' };
    const cancel = new AbortController();
    const launched = ask(route, { signal: cancel.signal });
    await vi.waitUntil(() => model.requests.length > 0, 30_000);
    cancel.abort(new Error('cancelled'));
    await expect(launched).rejects.toBe(cancel.signal.reason);
  });

  test.for([429, 500, 503, 529])('status %i is transient, and is not retried here', async (status, { ask, model }) => {
    model.script = { fault: { status } };
    await expect(ask(route)).rejects.toMatchObject({ name: 'Transient' });
    expect(model.requests).toHaveLength(1);
  });

  test('a dropped connection and a closed port are transient', async ({ ask, model }) => {
    model.script = { fault: 'drop' };
    await expect(ask(route)).rejects.toMatchObject({ name: 'Transient' });
    await model.close();
    await expect(ask(route)).rejects.toMatchObject({ name: 'Transient' });
  });

  test('an answer that the server never finished is transient, even if it parses', async ({ ask, model }) => {
    model.script = { fault: 'unfinished' };
    await expect(ask(route)).rejects.toMatchObject({ name: 'Transient' });
  });

  test('an address that is no URL is a fault', async ({ ask }) => {
    await expect(ask(route, { agent: { url: 'localhost', model: 'any' } })).rejects.toMatchObject({
      name: 'Fault',
      message: expect.stringContaining('http://'),
    });
  });

  test('a refused key is a fault that names the cure and not the key', async ({ ask, model }) => {
    model.script = { fault: { status: 401, error: { type: 'authentication_error', message: `Bad key ${DUMMY_KEY}` } } };
    await expect(ask(route)).rejects.toMatchObject({
      name: 'Fault',
      message: expect.stringMatching(/(ANTHROPIC|OPENAI)_API_KEY\.\n.*Bad key \*\*\*/),
    });
  });

  test.for<[string, Fault]>([
    ['a bad request', { status: 400, error: { type: 'invalid_request_error' } }],
    ['no credit', { status: 429, error: { type: 'insufficient_quota', message: 'You exceeded your current quota' } }],
  ])('%s is a fault', async ([, fault], { ask, model }) => {
    model.script = { fault };
    await expect(ask(route)).rejects.toMatchObject({ name: 'Fault' });
  });
});
