import { existsSync } from 'node:fs';
import { mkdir, readdir, symlink } from 'node:fs/promises';
import { execa } from 'execa';
import { expect } from 'vitest';
import { fault, test } from '../support/reviewer.ts';

test('a secret reaches no output, report, history, stored file, prompt or pull request', async ({
  repo,
  plimsoll,
  reviewer,
  github,
}) => {
  const secret = 'correct-horse-battery-staple';
  const known = `${'ghp'}_${'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'}`;
  const leak = 'echo "$DEPLOY_PASSWORD $(cat "$OUT/known")"; echo "$DEPLOY_PASSWORD" | grep --color=always horse';
  await repo.begin(
    { checks: [`${leak}; test -z "$BREAK"`], agents: reviewer.agents },
    { head: { 'change.txt': `change ${secret}\n` } },
  );
  await repo.write({ '../known': known, '.pk-work/OAK-1.flags': `pasted ${secret}` });
  reviewer.script.adversary = { findings: [fault(undefined, `It holds ${secret}.`)], nothingFound: false };
  const caller = plimsoll.with({ DEPLOY_PASSWORD: secret });

  const runs = [await caller.with({ BREAK: '1' })('verify'), await caller('verify', '--review', '--auto-ship')];
  runs.push(await caller('approve', '--unattended', '--reason', `saw ${secret}`));
  expect(runs[0]?.steps[0]?.tail).toBe('*** ***\n***');
  expect(runs[2]?.status).toBe('pass');
  const shown = [
    JSON.stringify(runs),
    (await caller.spawn('logs')).all,
    github.pulls[0]?.body,
    reviewer.asked[0]?.prompt,
  ].join();
  expect([shown.includes(secret), shown.includes(known)]).toEqual([false, false]);

  // The private worktree is a copy of the commit, which holds the secret.
  const places = [String(plimsoll.env.PLIMSOLL_HOME), repo.path('Logs')];
  const found = await execa('grep', ['-rl', '--exclude-dir=workspaces', '-e', secret, '-e', known, ...places], {
    reject: false,
  });
  expect([found.stdout, found.exitCode]).toEqual(['', 1]);
});

test('names, output and replies become no command, escape, mention or markup', async ({
  repo,
  plimsoll,
  reviewer,
  github,
}) => {
  const hostile = '@everyone ![x](http://x/y.png) <img src=x> | \u001b]0;title\u0007\u001b[2J <!-- /plimsoll -->';
  const branch = '$(>pwned);`id`/<b>@x';
  await repo.git('switch', '--quiet', '--create', branch);
  await repo.begin(
    { checks: [{ name: hostile, run: 'cat -- --help; test -z "$BREAK"' }], protect: '**', agents: reviewer.agents },
    { head: { '--help': hostile, 'change.txt': 'change\n', '`@a|b`\n.txt': '' } },
  );
  reviewer.script.adversary = { findings: [fault(undefined, hostile)], nothingFound: false };

  const printed = [
    await plimsoll.with({ BREAK: '1' }).spawn('verify'),
    await plimsoll.spawn('logs'),
    await plimsoll.spawn('verify', '--review', '--auto-ship'),
  ];
  expect(printed.map(({ exitCode, all }) => [exitCode, all.includes('\u001b')])).toEqual([
    [1, false],
    [0, false],
    [3, false],
  ]);
  expect(await plimsoll('approve', '--unattended', '--reason', hostile)).toMatchObject({ status: 'pass' });
  expect([await repo.pushed(branch), existsSync(repo.path('pwned'))]).toEqual([await repo.head(), false]);

  const { default: MarkdownIt } = await import('markdown-it');
  const html = new MarkdownIt({ html: true, linkify: true }).render(String(github.pulls[0]?.body));
  expect(html.replace(/<code>.*?<\/code>/g, '')).not.toMatch(/<img|<a |<b>|@\w/);
  await repo.commit({ 'more.txt': '' });
  await plimsoll('ship', '--skip-verify', '--reason', 'again');
  expect(github.pulls[0]?.body).not.toContain('everyone');
});

test('a report folder that is a link out of the repository is not written through', async ({ repo, plimsoll, out }) => {
  await repo.begin({ checks: ['true'] });
  await mkdir(out.path('elsewhere'));
  await symlink(out.path('elsewhere'), repo.path('Logs'));
  await repo.git('add', 'Logs');
  await repo.commit({});
  expect(await plimsoll('verify')).toMatchObject({
    status: 'pass',
    notes: [expect.stringContaining('outside the repository')],
  });
  expect(await readdir(out.path('elsewhere'))).toEqual([]);
});
