import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CATEGORIES, readCategories } from '../../../src/gates/security/categories.ts';
import { type ChangedFile, classify } from '../../../src/gates/security/classify.ts';

function file(path: string, text: string, side: 'added' | 'removed' = 'added'): ChangedFile {
  return { path, lines: text.split('\n').map((text, index) => ({ side, line: index + 1, text })) };
}

const matched = (changed: ChangedFile, rules = '') =>
  classify(readCategories('c.md', rules).categories, [changed])
    .filter(({ state }) => state === 'matched')
    .map(({ name }) => name);

test('each category gets a row, with its evidence and files', () => {
  const { categories } = readCategories(
    'c.md',
    '## Payments\nKeywords: charge(\n## Not applicable\nPII: N/A — none kept',
  );
  const files = [file('auth/a.ts', 'x'), file('b.ts', '\nrequireAuth(stripe, email)', 'removed')];
  const none = { state: 'not matched', evidence: [], paths: [] };
  expect(classify(categories, files)).toEqual([
    {
      name: 'Auth',
      state: 'matched',
      evidence: ['auth/a.ts matches **/auth/**', 'b.ts:2 removes a line with "requireAuth"'],
      paths: ['auth/a.ts', 'b.ts'],
    },
    ...['Payments', 'User input', 'External APIs', 'File storage'].map((name) => ({ name, ...none })),
    { name: 'PII', state: 'not applicable', evidence: ['none kept'], paths: [] },
  ]);
});

test.each([
  [
    'Auth',
    ['getServerSession()', 'SESSIONS', 'sessionid', 'sign_in', 'useOAuth2', 'JWTs', 'resetpassword', 'create  policy'],
  ],
  ['PII', ['userSSN', 'SSNField', 'dateOfBirth', 'addresses', '"a\\nemail"', 'IPaddress']],
  ['External APIs', ['apiFetch(x)', 'fetch (x)', 'SSO_URL']],
  ['File storage', ['new S3Client()']],
  ['User input', ['db.raw(x)', 'uploaded']],
])('%s is matched by %j', (name, lines) => {
  for (const line of lines) expect(matched(file('a.ts', line)), line).toEqual([name]);
});

test.each(['className', 'processor', 'possession', 'microphone', 'table-striped', 'designInput', 'refetch()', 'css3'])(
  '%s matches nothing',
  (line) => expect(matched(file('a.ts', line))).toEqual([]),
);

test.each([
  ['a.ts', 'x(); // login'],
  ['a.tsx', '{/* login */}'],
  ['auth/a.ts', '/*\nlogin\n*/\n\n// why'],
  ['a.ts', '   * the login'],
  ['a.py', 'x = "it\'s"  # login'],
  ['a.sql', '-- create policy'],
  ['a.html', '<!-- login -->'],
  ['auth/README.md', 'login'],
  ['yarn.lock', 'jwt@1'],
  ['test/auth/a.ts', 'login()'],
  ['app/src/test/A.java', 'login()'],
  ['src/auth/a.test.ts', 'login()'],
  ['auth/__fixtures__/a.json', '"password"'],
])('%s: %j does no work', (path, text) => {
  expect(matched(file(path, text))).toEqual([]);
});

test.each([
  ['a.ts', 'go("a // b", login)'],
  ['a.ts', 'https://example.com/login'],
  ['a.ts', '`\n // login\n`'],
  ['a.ts', '/* why */ login()'],
  ['a.ts', ' * why */ login()'],
  ['a.ts', '  * sessions'],
  ['a.ts', '#password = x'],
  ['a.ts', 'n --sessions'],
  ['a.py', 'n // sessions'],
  ['a.sh', 'echo $#password'],
  ['a.unknown', '# login'],
  ['auth/a.ts', '/*'],
  ['auth/a.go', '//go:build never'],
  ['app/test/route.ts', 'login()'],
  ['src/latest/contest.ts', 'login()'],
  ['app/(auth)/page.tsx', 'x'],
  ['src/useSession.ts', 'x'],
])('%s: %j is in doubt, or is code', (path, text) => {
  expect(matched(file(path, text))).toEqual(['Auth']);
});

test('a file with no lines is matched by its path, at either end of a move', () => {
  expect(matched({ path: 'auth/key.bin', lines: [] })).toEqual(['Auth']);
  expect(matched({ path: 'test/guard.ts', from: 'auth/guard.ts', lines: [] })).toEqual(['Auth']);
});

test('a comment that opens in one hunk hides nothing in another', () => {
  const lines = ['/*', 'login()', '*/'].map((text, index) => ({ side: 'added' as const, line: index * 9 + 1, text }));
  expect(matched({ path: 'a.ts', lines })).toEqual(['Auth']);
});

test("a project's globs may name route groups and bare files, and exclude", () => {
  const rules = '## Payments\nPaths: app/(shop)/[id]/**, dunning.ts, !**/*.css';
  expect(matched(file('app/(shop)/[id]/a.ts', 'x'), rules)).toEqual(['Payments']);
  expect(matched(file('jobs/dunning.ts', 'x'), rules)).toEqual(['Payments']);
  expect(matched(file('app/(shop)/[id]/a.css', 'x'), rules)).toEqual([]);
});

test('evidence is cut short, and the files are not', () => {
  const [auth] = classify(
    [],
    Array.from({ length: 25 }, (_, index) => file(`auth/${index}.ts`, 'x')),
  );
  expect(auth?.paths).toHaveLength(25);
  expect(auth?.evidence.at(-1)).toBe('and 5 more files');
});

test('a keyword in code is found, whatever follows it and whatever closed before it', () => {
  const signals = CATEGORIES.flatMap(({ name, keywords }) => keywords.map((keyword) => ({ name, keyword })));
  const closed = fc.array(fc.constantFrom('// a\n', '/* " */', '"/*"', "'//'", '`\n//`', '"\\""', 'x'));
  fc.assert(
    fc.property(closed, fc.constantFrom(...signals), fc.string(), (before, { name, keyword }, after) => {
      expect(matched(file('a.ts', `${before.join(' ')} ${keyword.toUpperCase()} ${after}`))).toContain(name);
    }),
    { seed: 1 },
  );
});
