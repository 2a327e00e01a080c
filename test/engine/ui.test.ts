/** With PLIMSOLL_TEST_SCREENSHOT=docs/temporal-ui.png, this also takes the picture for the docs. */
import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { findProgram, need } from '../support/needs.ts';
import { createProject, test } from '../support/plimsoll.ts';
import { openTerminal } from '../support/terminal.ts';

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--disable-background-networking',
  '--disable-component-update',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

test('in the Temporal UI an operator finds a run, reads its steps and its question, and answers it', async ({
  repo,
  plimsoll,
  out,
  skip,
  onTestFinished,
}) => {
  const executablePath = need({ skip }, findProgram('chromium', 'chromium-browser', 'google-chrome'), 'Chromium');
  const terminal = await openTerminal({ skip, onTestFinished }, plimsoll);
  const checks = ['lint', 'test'].map((name) => ({ name, run: 'true' }));
  const commit = await repo.begin({ checks, protect: '.github/**' }, { head: { '.github/workflows/ci.yml': '' } });
  const { run, hold } = await plimsoll('verify', '--auto-ship');
  const other = await createProject(out.path('billing'));
  await other.begin({ checks: ['false'] });
  await other.git('switch', '--quiet', '--create', 'elm-2-refunds');
  const failed = await plimsoll.in(other.dir)('verify');

  const browser = await chromium.launch({ executablePath, args: QUIET, env: repo.env });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ viewport: { width: 1500, height: 940 } });
  page.setDefaultTimeout(90_000);

  const list = new URL((await plimsoll('ui')).detail.url);
  const listed = async () => (await page.getByRole('link', { name: /^(verify|record)\S+$/ }).allInnerTexts()).sort();
  await page.goto(list.href);
  await expect.poll(listed).toEqual([run, hold?.run, failed.run].sort());
  const filters = {
    'Repository="billing"': [failed.run],
    'Branch="oak-1-work"': [run, hold?.run],
    'Issue="ELM-2"': [failed.run],
    'Gate="ship"': [hold?.run],
    'Verdict="held"': [run, hold?.run],
  };
  for (const [query, runs] of Object.entries(filters)) {
    list.searchParams.set('query', query);
    await page.goto(list.href);
    await expect.poll(listed, { message: query }).toEqual(runs);
  }

  await page.goto((await plimsoll('ui', String(run))).detail.url);
  for (const { name } of checks) await page.getByRole('button', { name: `runCheck • ${name}` }).waitFor();
  await page.getByRole('tab', { name: 'User Metadata' }).click();
  const details = page.frameLocator('iframe[src*="Waiting"]').locator('body');
  await expect.poll(() => details.innerText()).toMatch(/Accept it and ship\?.*ci\.yml.*Send a Signal.*decide/s);
  if (process.env.PLIMSOLL_TEST_SCREENSHOT) await page.screenshot({ path: process.env.PLIMSOLL_TEST_SCREENSHOT });

  const send = async (data: string) => {
    await page.getByRole('button', { name: 'More Actions' }).click();
    await page.getByRole('menuitem', { name: 'Send a Signal' }).click();
    const dialog = page.getByRole('dialog', { name: 'Send a Signal' });
    await dialog.getByRole('button', { name: /^(Select a signal|decide)$/ }).click();
    await dialog.getByRole('option', { name: 'decide' }).click();
    const editor = dialog.locator('.cm-content');
    await editor.fill(data);
    // Leaving the editor reformats the data, which would move the button in mid-click.
    await editor.blur();
    await expect.poll(() => editor.innerText()).toContain('\n');
    await dialog.getByRole('button', { name: 'Submit' }).click();
    await dialog.waitFor({ state: 'hidden' });
  };
  await send('{"option":"approve","reason":"no token"}');
  await expect.poll(async () => (await plimsoll('show', String(hold?.run))).notes.join()).toContain('token is missing');
  expect(await repo.pushed()).toBeUndefined();

  await terminal.run(`plimsoll show ${hold?.run}`);
  await terminal.shows('exit 3');
  await send(String(/\{"option":"approve".*\}/.exec(await terminal.screen())).replace('<why>', 'the job is needed'));
  await expect
    .poll(() => plimsoll('show'))
    .toMatchObject({ status: 'pass', decisions: [{ via: 'signal', reason: 'the job is needed' }] });
  expect(await repo.pushed()).toBe(commit);
});
