import { expect } from 'vitest';
import { engineOf, FLAGGED, kill, SLOW, type Victim } from '../support/engine.ts';
import { test } from '../support/plimsoll.ts';
import { openTerminal } from '../support/terminal.ts';

const PROMPT = 'approve or reject?';
const ESCAPE = '\u001b';

test('open steps are listed live with their time, and each ends as one line', async ({
  repo,
  plimsoll,
  out,
  skip,
  onTestFinished,
}) => {
  const terminal = await openTerminal({ skip, onTestFinished }, plimsoll);
  await repo.begin({ checks: [SLOW, { name: 'later', run: 'true' }] });
  await terminal.run('plimsoll verify');
  await terminal.shows(/running slow +[\d.]+m?s\n +pending later/);
  const time = async () => /running slow +(\S+)/.exec(await terminal.screen())?.[1];
  const first = await time();
  await expect.poll(async () => (await time()) ?? first).not.toBe(first);

  await out.touch('go');
  await terminal.shows(/\)\n +pass +slow .*\n +pass +later .*\n\nPASS 2 checks passed\nRun: plimsoll ship\nexit 0/);
  expect(await terminal.withColours()).toContain(`${ESCAPE}[32mpass`);
  await terminal.run('NO_COLOR=1 plimsoll verify');
  await terminal.shows('exit 0');
  expect(await terminal.withColours()).not.toContain(ESCAPE);
});

test('a hold is a prompt, which asks until it has an option and a reason, and outlasts the engine', async ({
  repo,
  plimsoll,
  skip,
  onTestFinished,
}) => {
  const terminal = await openTerminal({ skip, onTestFinished }, plimsoll);
  const commit = await repo.begin(FLAGGED);
  await terminal.run('plimsoll verify --auto-ship');
  await terminal.shows(PROMPT);
  await plimsoll('engine', 'stop');
  for (const line of ['yes', 'a', '', 'approve', 'it is meant']) {
    await terminal.type(line);
    await terminal.shows(new RegExp(`${line} *\\n(approve or reject|Why)\\?[^\\n]*\\s*$|exit 0`));
  }
  await terminal.shows('exit 0');
  expect((await plimsoll('show')).decisions).toMatchObject([{ via: 'terminal', reason: 'it is meant' }]);
  expect(await repo.pushed()).toBe(commit);
});

test('at the prompt Enter leaves the run held, and Ctrl-C cancels only a run that this command started', async ({
  repo,
  plimsoll,
  skip,
  onTestFinished,
}) => {
  const terminal = await openTerminal({ skip, onTestFinished }, plimsoll);
  await repo.begin(FLAGGED);
  await plimsoll('verify');
  const leave = async (key: () => Promise<unknown>, exit: number) => {
    await terminal.run('plimsoll ship');
    await terminal.shows(PROMPT);
    await key();
    await terminal.shows(`exit ${exit}`);
    return plimsoll('show');
  };
  expect(await leave(terminal.pressCtrlC, 4)).toMatchObject({ detail: { cancelled: true } });
  const held = await leave(() => terminal.type(''), 3);
  expect(held.status).toBe('held');
  expect(await leave(terminal.pressCtrlC, 3)).toMatchObject({ status: 'held', run: held.run });

  const answerTooLate = async () => {
    await plimsoll('reject', '--unattended');
    await terminal.type('approve\nlooks fine');
  };
  expect(await leave(answerTooLate, 1)).toMatchObject({ decisions: [{ option: 'reject' }] });
  await terminal.shows('your answer does not count');
  expect(await repo.pushed()).toBeUndefined();
});

test.for<{ victims: Victim[] }>([{ victims: ['cli'] }, { victims: ['cli', 'worker', 'server'] }])(
  'kill -9 of $victims at the prompt loses nothing',
  async ({ victims }, { repo, plimsoll, out, skip, onTestFinished }) => {
    const terminal = await openTerminal({ skip, onTestFinished }, plimsoll);
    const commit = await repo.begin(FLAGGED);
    await terminal.run('plimsoll verify --auto-ship');
    await terminal.shows(PROMPT);
    await kill(plimsoll, victims, await terminal.pid());

    await terminal.run('plimsoll resume');
    await terminal.shows(PROMPT);
    await terminal.type('approve\nlooks fine');
    await terminal.shows('exit 0');
    expect(await repo.pushed()).toBe(commit);
    expect(out.lines('unit')).toHaveLength(1);
  },
);

test('show and ui print the tokens of a hold on a terminal, and nowhere else', async ({
  repo,
  plimsoll,
  skip,
  onTestFinished,
}) => {
  const terminal = await openTerminal({ skip, onTestFinished }, plimsoll);
  await repo.begin(FLAGGED);
  const { hold } = await plimsoll('verify', '--auto-ship');
  const signal = new RegExp(`"option":"approve".*"hold":"${hold?.id}","token":"(\\w+)"`);
  await terminal.run('plimsoll show');
  await terminal.shows(signal);
  const token = String(signal.exec(await terminal.screen())?.[1]);

  await terminal.run('plimsoll ui');
  await terminal.shows(token);
  const { worker } = await engineOf(plimsoll);
  await terminal.pressCtrlC();
  await terminal.shows('exit 0');
  expect(await engineOf(plimsoll)).toMatchObject({ worker });

  await terminal.run('plimsoll show | cat; plimsoll show --json; plimsoll show </dev/null; plimsoll ui | cat');
  await terminal.shows(/namespaces.*\nexit 0/);
  expect(await terminal.screen('-S', '-200').then((text) => text.split(/^command /m).at(-1))).not.toContain(token);
});
