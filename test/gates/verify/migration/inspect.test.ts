import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Change } from '../../../../src/domain/files.ts';
import { type InspectionInput, inspectMigrations } from '../../../../src/gates/verify/migration/inspect.ts';
import { RUBRIC } from '../../../../src/gates/verify/migration/rubric.ts';
import { filesOf } from '../../../services/recipes/branch.ts';

type Contents = Record<string, string | undefined>;
type Settings = Partial<InspectionInput['settings']>;

const OLD = 'db/20240101000000_old.sql';
const NEW = 'db/20240202000000_new.sql';
const NEXT = 'db/20240303000000_next.sql';
const BASE = `create table users (id int, name text); alter table users enable row level security;
  create policy own on users for update using (id = 1) with check (id = 1);
  create function closed() returns int language sql security definer set search_path = '' as 'select 1';
  revoke all on function closed from public; grant execute on function closed to app;`;

/** Undefined deletes a file. */
function inspect(
  edits: Contents,
  settings: Settings = {},
  base: Contents = { [OLD]: BASE },
  changes = diff(base, edits),
) {
  const [before, after] = [filesOf(base), filesOf({ ...base, ...edits })];
  return inspectMigrations({ dir: 'db/', changes, base: before, head: after, settings: { off: [], ...settings } });
}

function diff(base: Contents, edits: Contents): Change[] {
  return Object.entries(edits).map(([path, after]) => {
    const fate = after === undefined ? 'deleted' : path in base ? 'modified' : 'added';
    return { fate, path, before: base[path] ?? '0', after: after ?? '0', mode: '100644' };
  });
}

/** Each case gives the severities that the rule reports, and `?` if the item is left to a reader. */
function rule(id: string, cases: [sql: string, outcome: string, settings?: Settings][]) {
  describe(id, () => {
    test.each(cases)('%s → %j', async (sql, outcome, settings) => {
      const { findings, remaining, unparsed } = await inspect({ [NEW]: sql }, settings);
      const severities = findings.filter(({ rule }) => rule === id).map(({ severity }) => severity);
      expect(unparsed).toEqual([]);
      expect([...severities, ...remaining.filter((item) => item === id).map(() => '?')].join(' ')).toBe(outcome);
    });
  });
}

const sql = (options: string, body = 'select 1', head = 'f(a int) returns int') =>
  `create or replace function ${head} language sql ${options} as $$ ${body} $$;`;
const plpgsql = (body: string) =>
  `create function f(a text, n int) returns setof users language plpgsql security definer as $$ begin ${body}; end $$;`;
const DEFINER = sql('security definer');
const REVOKE = 'revoke execute on function f(integer) from public;';
const GRANT = 'grant execute on function public.f(int4) to app;';
const SECURE = 'alter table t enable row level security; create policy p on t for select using (id = 1);';

rule('M1', [
  ['create table t (); create index i on t (a); alter table t add b int, drop c', 'Medium Medium Medium Medium'],
  ['create table if not exists t (); create or replace view v as select 1; drop index if exists i', ''],
  ['drop policy if exists p on public.t; create policy p on t using (a)', ''],
  ['drop policy if exists p on other; create policy p on t using (a)', 'Medium'],
  ['drop trigger g on t; create trigger g after insert on t execute function f()', ''],
  ['alter table t drop constraint if exists c, add constraint c check (a)', ''],
  [
    "drop function if exists f(text); create function f(int) returns int return 1; create type e as enum ('a')",
    'Medium Medium',
  ],
  ['alter table users rename name to title', 'Medium'],
  ['drop table if exists t; create table t (); create index i on t (a)', '?'],
  ['do $$ begin create table t (); exception when others then null; end $$', '?'],
  ['insert into users values (1)', '?'],
]);

rule('M2', [
  ['-- DropTable\ndrop table users', 'High ?'],
  ['alter table users drop name', 'High ?'],
  ['-- The names were copied to profiles.\nalter table users drop name', '?'],
  ['drop table if exists t', '?'],
  ['create table t (); drop table t; alter table users add a int; alter table users drop a', ''],
  ['create temp table users (); drop table users', ''],
]);

rule('M3', [
  ['alter table users add a int not null', 'High'],
  ['alter table users add a int not null default null', 'High'],
  ['alter table users add a int not null; update users set a = 1', 'High'],
  ['alter table users add a int; update users set id = 1; alter table users alter a set not null', 'High'],
  ['alter table users add a int; alter table users alter a set default 1, alter a set not null', 'High'],
  ['create table if not exists users (); alter table users add a int primary key', 'High'],
  ['alter table users add a int; update public.users set a = 1; alter table users alter a set not null', ''],
  [
    'alter table users add a int not null default 0, add b serial not null, add c int not null generated always as identity',
    '',
  ],
  ['create table t (a int not null); alter table t add b int not null', ''],
  ['alter table users add if not exists name text not null', ''],
]);

rule('M4', [
  ['create table t (a int references users, b int references users on /* c */ delete no action)', 'Medium'],
  [
    "select 'é'; create table t (é int references users on delete cascade, foreign key (b) references x /* on delete cascade */)",
    'Medium',
  ],
  ['alter table users add foreign key (a) references x on update cascade on delete set null', ''],
  ['create table t (a int references users); alter table t drop constraint t_a_fkey', ''],
]);

rule('M5', [
  ['create table t ()', 'Critical'],
  ['create table t as select 1', 'Critical'],
  ['create table t (); alter table t enable row level security', 'Medium'],
  [`create table "T" (); ${SECURE}`, 'Critical'],
  [`create table app.t (); ${SECURE}`, 'Critical'],
  [`create table t (); ${SECURE} drop policy p on t`, 'Medium'],
  ['alter table users disable row level security', 'Critical'],
  ['do $$ begin create table t (); end $$', 'Critical'],
  [`create table public."t" (); ${SECURE}`, ''],
  [`create table app.t (); set search_path = app; ${SECURE}`, ''],
  [`create table draft (); alter table draft rename to t; ${SECURE}`, ''],
  ['create temp table t (); create table u (); drop table u', ''],
  ["create table t (); do $$ begin execute 'alter table t enable row level security'; end $$", '?'],
  [`create table t (); ${sql('', 'alter table t enable row level security')} select f(1)`, '?'],
  ['create table t ()', '', { off: ['M5'] }],
]);

rule('M6', [
  ['create extension citext', 'Low'],
  ["create extension citext version '1.6'", ''],
]);

rule('M7', [
  ['alter table users add a int; create table t ()', 'Medium', { types: 'types.ts' }],
  [`create index on users (id); ${sql('', 'select 2', 'closed() returns int')}`, '', { types: 'types.ts' }],
  ['alter table users add a int', ''],
]);

rule('R1', [
  ['create policy p on users using (name = current_user)', 'High ?'],
  ["create policy p on users using (name = 'current_user')", '?'],
  ['select current_user', ''],
]);

rule('R2', [
  ['create policy p on users for update using (id = 1)', 'Medium'],
  ['create policy p on users for insert; create policy q on users for select', 'Medium Medium'],
  ['create policy p on users using (id = 1); alter policy p on users with check (id = 1)', ''],
  ['create policy p on users for delete using (id = 1)', ''],
]);

rule('R3', [
  ['create policy p on users for select using (true)', 'Medium ?'],
  ['alter policy own on users using (id = 1 or 1 = 1)', 'High ?'],
  ['create policy "Anyone can write" on users for insert with check (true)', 'High ?'],
  ['create policy "Anyone can read" on users for select using (true)', '?'],
  ['create policy p on users to service_role using (true); create policy q on users as restrictive using (true)', '?'],
  ['create policy p on users using (true and 1 = 2)', '?'],
]);

rule('R6', [
  ['alter policy own on users rename to mine', 'Medium ?', { policyNames: '^users_' }],
  ['create policy users_read on users using (id = 1)', '?', { policyNames: '^users_' }],
]);

rule('S1', [
  [DEFINER, 'High'],
  [`${DEFINER} alter function f(text) set search_path = ''`, 'High'],
  [sql('security definer', 'select 2', 'closed() returns int'), 'High'],
  ['alter function closed reset all', 'High'],
  [`${sql('')} alter function f security definer`, 'High'],
  [`${DEFINER} alter function f(int) set search_path = public, pg_temp`, ''],
  [sql('security definer set search_path = "$user", public'), '?'],
  [sql('security invoker'), ''],
]);

rule('S2', [
  [DEFINER + GRANT, 'High'],
  [`${DEFINER} revoke all on function f(text) from public; revoke all on function f(int) from anon`, 'High'],
  [`revoke all on all functions in schema public from public; ${DEFINER}`, 'High'],
  [`alter default privileges in schema public revoke execute on functions from public; ${DEFINER}`, 'High'],
  [`drop function closed; ${sql('security definer', 'select 2', 'closed() returns int')}`, 'High'],
  [sql('security definer', 'select 2', 'closed() returns int'), ''],
  [DEFINER + REVOKE + GRANT, ''],
  [`${DEFINER} revoke all on all functions in schema public from public; ${GRANT}`, ''],
  [`alter default privileges revoke execute on functions from public; ${DEFINER}${GRANT}`, ''],
  [DEFINER + REVOKE, '?'],
  [`${DEFINER} do $$ begin if false then ${REVOKE} end if; end $$; ${GRANT}`, '?'],
  [sql('security definer', '', 'f() returns trigger'), '?'],
]);

rule('S4', [
  [sql('security definer', 'select u.* from users u join x on true'), 'High ?'],
  [plpgsql('return query update users set id = 1 returning *'), 'High ?'],
  ['create function f() returns users security definer begin atomic select * from users; end', 'High ?'],
  [sql('security definer', 'select count(*) from users where exists (select * from x)'), '?'],
  [plpgsql('return query with w as (select id from users) select * from w'), '?'],
]);

rule('S6', [
  [plpgsql("execute 'select ' || a"), 'Critical ?'],
  [plpgsql("return query execute format('select %L, %s', n, $1)"), 'Critical ?'],
  [plpgsql("execute format('select %I limit %s', a, n) || quote_literal(a) using a"), '?'],
  [plpgsql("a := quote_ident(a); execute 'select ' || a"), '?'],
]);

rule('S8', [
  [sql('security definer stable', 'delete from users returning id'), 'Low ?'],
  [sql('security definer immutable', 'select id from users'), 'Low ?'],
  [sql('security definer stable', 'select id from users'), '?'],
]);

rule('G1', [
  ['grant execute on function closed to public', 'Critical ?'],
  ['grant all on all functions in schema public to public', 'Critical ?'],
  ['grant execute on function other to public; grant execute on function closed to anon', 'Medium Medium ?'],
  ['grant execute on function closed to public; revoke execute on function closed from public', '?'],
]);

rule('G2', [
  [DEFINER + GRANT + REVOKE, 'High'],
  [DEFINER + REVOKE + GRANT, ''],
  [DEFINER + GRANT, ''],
]);

const LISTS = { restrictedTables: ['audit'], adminRoles: ['boss'] };
rule('G3', [
  ['grant select on auth.users to authenticated', 'Critical ?'],
  ['grant select on all tables in schema auth to app', 'Critical', LISTS],
  ['grant all on logs.audit to app; revoke insert on logs.audit from app', 'Critical', LISTS],
  ['grant select on audit to app; revoke all on audit from app', '', LISTS],
  ['grant select on audit to boss; grant select on users to app', '', LISTS],
]);

describe('M8', () => {
  const named = async (merged: string[], added: string[]) => {
    const empty = (names: string[]) => Object.fromEntries(names.map((name) => [`db/${name}`, '']));
    return (await inspect(empty(added), {}, empty(merged))).findings.map(({ message }) => message).join();
  };

  test.each([
    [['20240101000000_a.sql'], ['20240101000001_2fa.sql']],
    [['V9__a.sql'], ['V9_1__b.sql', 'V10__c.sql', 'R__views.sql']],
    [['099_a.up.sql'], ['100_b.up.sql', '100_b.down.sql']],
    [['20240101000000_a/migration.sql'], ['20240102000000_b/migration.sql', 'migration_lock.toml']],
    [['main/002_a.sql', 'tenant/001_a.sql'], ['tenant/002_b.sql']],
    [[], ['init.sql']],
  ])('after %j, %j is in order', async (merged, added) => expect(await named(merged, added)).toBe(''));

  test.each([
    [['20240101000000_a.sql'], ['20240102_b.sql'], 'not in the pattern'],
    [['20240101000000_a/migration.sql'], ['b/migration.sql'], 'not in the pattern'],
    [['20240102000000_a/migration.sql'], ['20240101000000_b/migration.sql'], 'does not sort after'],
    [['0002_a.sql'], ['0002_b.sql'], 'does not sort after'],
    [['0002_a.sql'], ['0003_b.sql', '0003_c.sql'], 'the same version'],
  ])('after %j, %j is reported', async (merged, added, words) => expect(await named(merged, added)).toContain(words));

  test('a merged migration is not edited, deleted or renamed', async () => {
    const renamed: Change = { fate: 'renamed', from: OLD, path: NEW, before: 'a', after: 'a', mode: '100644' };
    const moved = await inspect({ [OLD]: undefined, [NEW]: BASE }, {}, undefined, [renamed]);
    expect(moved.findings).toMatchObject([{ rule: 'M8', file: NEW }]);
    expect(await inspect({ [OLD]: undefined })).toMatchObject({ files: [OLD], findings: [{ rule: 'M8', file: OLD }] });
    const edited = await inspect({ [OLD]: 'create table if not exists users ()' });
    expect(edited.findings.map(({ rule }) => rule)).toEqual(['M8', 'M5']);
  });
});

test('a branch with no forward migration has nothing to review', async () => {
  const edits = {
    'db/README.md': 'x',
    'db/meta/_journal.json': '{}',
    'db/1_a.down.sql': 'drop table users',
    'db2/1.sql': 'x',
  };
  expect(await inspect(edits)).toEqual({ files: [], findings: [], remaining: [], unparsed: [] });
});

test('a later migration settles an earlier one, and regenerated types settle M7', async () => {
  const edits = { [NEXT]: SECURE, [NEW]: 'create table t ()', 'types.ts': 'x' };
  expect(await inspect(edits, { off: ['M1'], types: 'types.ts' })).toEqual({
    files: [NEW, NEXT],
    findings: [],
    remaining: ['R1', 'R3', 'R4', 'R5', 'R6'],
    unparsed: [],
  });
});

test('M5 is off where nothing uses row-level security', async () => {
  const edits = { [NEW]: 'create table if not exists t ()' };
  expect((await inspect(edits, {}, { [OLD]: '-- enable row level security' })).findings).toEqual([]);
});

test.each(['-- +goose ', '-- migrate:'])(
  'a down section after %j does not run, if there is an up section',
  async (mark) => {
    const down = `${mark}down\ndrop table if exists users;\n`;
    expect((await inspect({ [NEW]: `${down}${mark}up\ncreate extension if not exists x;` })).findings).toMatchObject([
      { rule: 'M6', line: 4 },
    ]);
    expect((await inspect({ [NEW]: down })).findings).toMatchObject([{ rule: 'M2' }]);
  },
);

test('what cannot be parsed leaves every item that could apply', async () => {
  const { unparsed, remaining } = await inspect(
    { [NEW]: "select '😀😀😀😀';\n\\set x\n", 'db/20240303000000_b.py': 'x' },
    { off: ['S7'] },
  );
  expect(unparsed).toEqual([
    { file: NEW, line: 2, message: expect.stringContaining('syntax error') },
    { file: 'db/20240303000000_b.py', message: 'it is not SQL' },
  ]);
  expect(remaining).toEqual(RUBRIC.map(({ id }) => id).filter((id) => !['M7', 'M8', 'S7'].includes(id)));
  expect((await inspect({ [NEW]: 'do $$ nonsense $$' })).unparsed).toMatchObject([{ line: 1 }]);
});

test('a finding in a body has the line on which it stands', async () => {
  const text = `-- é\ndo\n$$\nbegin\n  create extension x;\nend $$;\n${plpgsql('\n\nexecute a').replace(' as ', '\nas\n')}`;
  const { findings } = await inspect({ [NEW]: text }, { off: ['M1', 'S1', 'S2'] });
  expect(findings.map(({ rule, line }) => `${rule}:${line}`)).toEqual(['M6:5', 'S6:11']);
});

test('comments and strings trigger nothing, and move a finding only by their lines', async () => {
  const content = fc
    .array(fc.constantFrom('drop table users;', 'create table t ();', 'é', '😀', '\n', ' '))
    .map((parts) => parts.join(''));
  const wrap = fc.constantFrom(
    (text: string) => `/* ${text} */`,
    (text: string) => `-- ${text.replaceAll('\n', '')}\n`,
    (text: string) => `comment on table users is '${text}';`,
    (text: string) => `comment on table users is $x$${text}$x$;`,
  );
  const inert = fc.array(fc.tuple(wrap, content)).map((parts) => parts.map(([how, text]) => how(text)).join(''));
  await fc.assert(
    fc.asyncProperty(inert, fc.constantFrom('\n', '\r\n'), async (before, end) => {
      const text = `\ufeff${before}alter table users\nadd if not exists a int references x;${before}`;
      const { findings, remaining } = await inspect({ [NEW]: text.replaceAll('\n', end) });
      expect({ findings, remaining }).toMatchObject({
        findings: [{ rule: 'M4', line: before.split('\n').length + 1 }],
        remaining: [],
      });
    }),
    { seed: 1 },
  );
});

test('a migration cut off anywhere is inspected or reported, with lines that exist', async () => {
  const whole = [BASE, DEFINER, GRANT, SECURE, plpgsql('execute a'), 'do $$ begin drop table x; end $$'].join('\n');
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length), async (length) => {
      const text = whole.slice(0, length);
      const { files, findings, unparsed, remaining } = await inspect({ [NEW]: text });
      expect(files).toEqual([NEW]);
      for (const { line = 1 } of [...findings, ...unparsed]) expect(line).toBeLessThanOrEqual(text.split('\n').length);
      if (unparsed.length > 0) expect(remaining).toContain('M5');
    }),
    { seed: 1 },
  );
});
