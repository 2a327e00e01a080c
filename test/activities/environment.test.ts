import { expect } from 'vitest';
import { createProject, test, waitFor } from '../support/plimsoll.ts';
import { Repo } from '../support/repo.ts';

test("two repositories, and two worktrees of one, verify at once, each with its caller's environment", async ({
  repo,
  plimsoll,
  out,
}) => {
  const checks = [`echo "$(whose) $WHO \${STARTER-} \${TMPDIR-} $PWD" >> "$OUT/seen"; ${waitFor('go')}`];
  const other = await createProject(out.path('other'));
  for (const project of [repo, other]) await project.begin({ checks });
  await repo.git('worktree', 'add', '--quiet', '-b', 'oak-2-more', out.path('linked'));
  const linked = new Repo(out.path('linked'));
  await linked.commit({ more: '' });
  // The daemon keeps the PATH and TMPDIR of the command that starts it.
  await plimsoll.with({ STARTER: 'starter', TMPDIR: out.dir })('ui');

  const callers = Object.entries({ a: repo, b: linked, c: other });
  const runs = callers.map(async ([WHO, { dir }]) => {
    await new Repo(out.dir).write({ [`${WHO}/whose`]: `#!/bin/sh\necho tool-${WHO}\n` });
    return plimsoll.in(dir).with({ WHO, PATH: `${out.path(WHO)}:${plimsoll.env.PATH}` })('verify');
  });
  await out.appears('seen', 3);
  await out.touch('go');

  expect(await Promise.all(runs)).toMatchObject(callers.map(() => ({ status: 'pass' })));
  expect(out.lines('seen').sort()).toEqual(callers.map(([who, { dir }]) => `tool-${who} ${who}   ${dir}`));
});
