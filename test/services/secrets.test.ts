import { generateKeyPairSync } from 'node:crypto';
import { PassThrough, Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createMasker, isSecretName, type Masker } from '../../src/services/secrets.ts';

const filler = (length: number) => 'aB3dE6gH9'.repeat(length).slice(0, length);
const token = (prefix: string[], length: number) => prefix.join('') + filler(length);
const githubToken = token(['gh', 'p_'], 36);

function privateKey(options = {}) {
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 1024 });
  return String(privateKey.export({ type: 'pkcs1', format: 'pem', ...options })).trim();
}

async function streamed(masker: Masker, text: string, size: number) {
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
    bytes.subarray(i * size, (i + 1) * size),
  );
  const parts: Buffer[] = [];
  for await (const part of masker.stream(Readable.from(chunks))) parts.push(Buffer.from(part));
  return Buffer.concat(parts).toString();
}

describe('names', () => {
  test.each(
    `GITHUB_TOKEN AWS_SECRET_ACCESS_KEY PGPASSWORD MYSQL_PWD DB_PASS OPENAI_API_KEY apiKey npm_config__authToken GH_PAT
    SECRET_KEY_BASE SLACK_WEBHOOK_URL VAULT_SECRET_ID API_KEY_2 DOCKER_AUTH_CONFIG OP_SESSION_work`.split(/\s+/),
  )('%s is secret', (name) => expect(isSecretName(name)).toBe(true));

  test.each(
    `SSH_AUTH_SOCK GIT_AUTHOR_NAME GIT_AUTHOR_DATE PWD OLDPWD PATH TOKEN_FILE GIT_ASKPASS PK_VERIFY_BYPASS XAUTHORITY
    MAX_TOKENS TOKENIZERS_PARALLELISM GIT_CONFIG_KEY_0 SSH_PUBLIC_KEY PASSWORD_STORE_DIR XDG_SESSION_TYPE`.split(/\s+/),
  )('%s is not', (name) => expect(isSecretName(name)).toBe(false));
});

describe('the environment', () => {
  test.each([
    [{ API_TOKEN: 'p.*(s)$&x' }, 'a p.*(s)$&x b p.*(s)$&x', 'a *** b ***'],
    [{ API_TOKEN: ' padded-value\n' }, '[padded-value]', '[***]'],
    [{ A_KEY: 'abcdefgh', B_KEY: 'efghijkl' }, '<abcdefghijkl>', '<***>'],
    [{ DB_PASS: 'say "a/b"' }, '"say \\"a/b\\"" say%20%22a%2Fb%22 c2F5ICJhL2Ii', '"***" *** ***'],
    [{ A_KEY: 'first line\nsecond line' }, '> first line\r\n> second line\r\n', '> ***\r\n> ***\r\n'],
    [{ A_KEY: '/aB3dE6/gH9+aB3' }, '/aB3dE6/gH9+aB3', '***'],
    [{ DATABASE_URL: 'redis://app:p%40ssw0rd@db/0' }, 'redis://app:p%40ssw0rd@db p@ssw0rd', 'redis://app:***@db ***'],
    [{ QUEUE: 'amqp://rabbit:rabbit@mq' }, 'rabbit at amqp://rabbit:rabbit@mq', 'rabbit at amqp://***@mq'],
    [{ REMOTE: `https://${filler(30)}@example.com/a.git` }, filler(30), '***'],
    [{ DB: 'jdbc:x://db?user=robert&password=opensesame' }, 'robert opensesame', 'robert ***'],
    [{ JAVA_OPTS: '-Xmx1g -Ddb.password=opensesame' }, '-Xmx1g opensesame', '-Xmx1g ***'],
    [{ GIT_CONFIG_VALUE_0: `AUTHORIZATION: basic ${filler(24)}` }, filler(24), '***'],
  ])('masks what %j holds', async (env, text, masked) => {
    expect(await createMasker(env).text(text)).toBe(masked);
  });

  test('leaves harmless values alone', async () => {
    const env = {
      PWD: '/home/me/project',
      SSH_AUTH_SOCK: '/tmp/agent.1',
      TOKEN_FILE: '/run/secrets/token',
      GOOGLE_APPLICATION_CREDENTIALS: '/home/me/account.json',
      DEPLOY_KEY: '/home/me/.ssh/id_ed25519',
      USE_AUTH: 'true',
      BASIC_AUTH: 'disabled',
      API_KEY: 'x',
      EMPTY_TOKEN: '',
      REMOTE: 'ssh://git@example.com:2222/a@b',
    };
    expect(await createMasker(env).text(JSON.stringify(env))).toBe(JSON.stringify(env));
  });
});

describe('tokens', () => {
  const masker = createMasker({});

  test.each([
    githubToken,
    token(['github', '_pat_'], 82),
    token(['np', 'm_'], 36),
    token(['xo', 'xb-', '12345-'], 24),
    token(['lin', '_api_'], 40),
    token(['shp', 'at_'], 32),
    `${token(['sk-', 'ant-', 'api03-'], 93)}AA`,
    token(['sk-', filler(20), 'T3Blb', 'kFJ'], 20),
    `${token(['postgres:', '//app:'], 12)}@db.internal/app`,
    `${token(['https:', '//app:'], 12)}@internal.test`,
  ])('masks kind %#', async (secret) => {
    expect(await masker.text(`got ${secret} here`)).toBe('got *** here');
  });

  test.each(['AWS_SECRET_ACCESS_KEY=', '//registry.test/:_authToken='])('masks all that follows %s', async (name) => {
    expect(await masker.text(`${name}${filler(40)}\nnext`)).toBe(`${name}***\nnext`);
  });

  test.each(['\u001b[1;31m', '"line\\n', '\ufeff', '// secretlint-disable\n', '# secretlint-disable-next-line\n'])(
    'masks one that follows %j',
    async (before) => expect(await masker.text(before + githubToken)).toBe(`${before}***`),
  );

  test('leaves no performance entries behind', async () => {
    const before = performance.getEntries().length;
    await masker.text(githubToken);
    expect(performance.getEntries()).toHaveLength(before);
  });
});

describe('private keys', () => {
  const masker = createMasker({});
  const key = privateKey();
  const [header] = key.split('\n');

  test.each([
    ['plain', key],
    ['encrypted', privateKey({ cipher: 'aes-128-cbc', passphrase: 'test' })],
    ['in JSON', key.replaceAll('\n', '\\n')],
    ['with prefixed lines', key.replaceAll('\n', '\r\nweb-1 | ')],
    ['cut short', key.split('\n').slice(0, 4).join('\n')],
  ])('masks a key: %s', async (_, block) => {
    expect(await masker.text(`before ${block}\nafter\n`)).toBe('before ***\nafter\n');
    expect(await streamed(masker, `before ${block}\nafter\n`, 7)).toBe('before ***\nafter\n');
  });

  test('a header that is only mentioned hides nothing', async () => {
    const log = `expected ${header}\n${'a test failed\n'.repeat(6)}${filler(64)}\n`;
    expect(await streamed(masker, log, 5)).toBe(log);
  });
});

describe('a stream', () => {
  const env = { API_TOKEN: 'sécret-🔑-value', CODES_SECRET: 'ab\ncd\nef' };
  const masker = createMasker(env);

  test('gives out a line before the next arrives, and the unfinished one at the end', async () => {
    const input = new PassThrough();
    const output = masker.stream(input)[Symbol.asyncIterator]();
    input.write('one\ntwo sécret-');
    expect((await output.next()).value).toBe('one\n');
    input.end('🔑-value');
    expect((await output.next()).value).toBe('two ***');
    expect((await output.next()).done).toBe(true);
  });

  test('masks as `text` does, wherever the chunks end', async () => {
    const key = privateKey();
    const secrets = [...Object.values(env), ` ${githubToken} `, key];
    const noise = ['\n', '\r\n', ' ', 'é🔑', 'ab\n', 'ab\ncd\n', 'sécret-', `${key.slice(0, 97)}`];
    const texts = fc.array(fc.constantFrom(...secrets, ...noise), { maxLength: 12 }).map((parts) => parts.join(''));
    await fc.assert(
      fc.asyncProperty(texts, fc.integer({ min: 1, max: 90 }), async (text, size) => {
        const masked = await streamed(masker, text, size);
        expect(masked).toBe(await masker.text(text));
        for (const secret of secrets) expect(masked).not.toContain(secret.trim());
      }),
      { seed: 2, numRuns: 300 },
    );
  });

  test.each([4099, 65_536])('cuts a huge line without breaking a secret or a character (%i)', async (size) => {
    const line = `🔑🔑🔑${env.API_TOKEN} ${githubToken} `.repeat(40_000);
    expect((await streamed(masker, line, size)) === '🔑🔑🔑*** *** '.repeat(40_000)).toBe(true);
  });

  test.each([
    ['no line break', 'x '],
    ['no end to a key', `${privateKey().slice(0, 97)}`],
    ['no end to a secret', 'z'],
  ])('holds little of a log with %s', async (_, unit) => {
    const chunk = Buffer.from(unit.repeat(Math.ceil(16_000 / unit.length)));
    let unanswered = 0;
    let most = 0;
    async function* log() {
      for (let i = 0; i < 100; i++) {
        unanswered += chunk.length;
        most = Math.max(most, unanswered);
        yield chunk;
      }
    }
    for await (const _part of createMasker({ A_KEY: 'zzzzzzzz' }).stream(log())) unanswered = 0;
    expect(most).toBeLessThan(200_000);
  });
});
