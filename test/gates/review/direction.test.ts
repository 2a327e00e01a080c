import { expect, test } from 'vitest';
import { misreadings } from '../../../src/gates/review/direction.ts';
import { changed } from './samples.ts';

const CHANGES = [
  changed('src/new (1).ts', [], { fate: 'added' }),
  changed('src/auth.ts', [], { fate: 'added' }),
  changed('old.ts', [], { fate: 'deleted' }),
  changed('kept.ts', []),
];
const misread = (text: string, file = 'kept.ts') => misreadings([{ file, text }], CHANGES).map(({ file }) => file);

test.each([
  ['This change deletes `src/auth.ts`.', 'src/auth.ts'],
  ['auth.ts has been removed, so nothing checks.', 'src/auth.ts'],
  ['The removal of the file src/new (1).ts breaks it', 'src/new (1).ts'],
  ['It is not tested. Removing auth.ts is unsafe', 'src/auth.ts'],
  ['The new file old.ts has no tests', 'old.ts'],
  ['old.ts was added with no caller', 'old.ts'],
])('warns of: %s', (text, file) => {
  expect(misread(text)).toEqual([file]);
});

test.each([
  'This adds auth.ts and deletes old.ts.',
  'The check was removed from auth.ts',
  'The row in auth.ts is deleted too early',
  "It removes auth.ts's only guard",
  'If auth.ts is deleted, the build breaks',
  'auth.ts should be removed',
  'Consider removing auth.ts',
  'It deletes oauth.ts, lib/auth.ts and auth.tsx',
  'kept.ts was deleted',
  'This file is deleted',
])('is silent on: %s', (text) => {
  expect(misread(text)).toEqual([]);
});

test('"this file" is the one that the finding is anchored in', () => {
  expect(misread('This file is deleted', 'src/auth.ts')).toEqual(['src/auth.ts']);
});
