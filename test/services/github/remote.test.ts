import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseGitHubRemote } from '../../../src/services/github/remote.ts';

const APP = { owner: 'acme', repo: 'app' };
const LOOPBACK = { GITHUB_API_URL: 'http://127.0.0.1:9000' };

test('every spelling of a github.com remote gives its owner and name', () => {
  const starts = fc.constantFrom(
    'https://github.com/',
    'https://me:p@ss@GitHub.com:443/',
    'http://www.github.com/',
    'git://github.com/',
    'ssh://git@ssh.github.com:443/',
    'git+ssh://git@github.com/',
    'git@github.com:',
    'org-1@github.com:/',
    'github.com:',
  );
  const owners = fc.stringMatching(/^[A-Za-z0-9][\w-]{0,12}$/);
  const names = fc.stringMatching(/^\.?[\w-]{4,9}(\.js)?$/);
  fc.assert(
    fc.property(starts, owners, names, fc.constantFrom('', '/', '.git', '.git/'), (start, owner, repo, end) => {
      expect(parseGitHubRemote(`${start}${owner}/${repo}${end}`, {})).toEqual({ owner, repo });
    }),
    { seed: 2 },
  );
});

test.each([
  'https://gitlab.example/acme/app',
  'https://github.com.example/acme/app',
  'https://github.com@other.example/acme/app',
  'https://other.example#@github.com/acme/app',
  'git@notgithub.com:acme/app',
  'https://github.com/acme',
  'https://github.com/acme/app/pulls',
  'https://github.com/acme/..',
  'https://github.com/acme/app?x=1',
  '',
])('%j is not a repository on GitHub', (url) => {
  expect(parseGitHubRemote(url, {})).toBeUndefined();
});

test.each([
  ['https://git.corp.example/api/v3', 'git@git.corp.example:acme/app.git', APP],
  ['https://git.corp.example:8443/api/v3/', 'ssh://git@git.corp.example:2222/acme/app', APP],
  ['https://api.corp.example', 'https://corp.example/acme/app', APP],
  ['https://git.corp.example/api/v3', 'https://github.com/acme/app', APP],
  ['https://git.corp.example/api/v3', 'https://corp.example/acme/app', undefined],
  ['http://localhost:9000', 'git@any.example:acme/app', APP],
  ['http://[::1]:9000', 'http://[::1]:9001/acme/app.git', APP],
  ['http://127.0.0.1.example', 'git@any.example:acme/app', undefined],
  ['not an address', 'git@any.example:acme/app', undefined],
])('with the API at %s, %s is %j', (GITHUB_API_URL, url, expected) => {
  expect(parseGitHubRemote(url, { GITHUB_API_URL })).toEqual(expected);
});

test.each([
  '/acme/app.git',
  'acme/app',
  './github.com:acme/app',
  'file:///acme/app',
  'file://github.com/acme/app',
  'C:/acme/app',
  'helper::acme/app',
])('the local path %s never counts', (url) => {
  expect(parseGitHubRemote(url, LOOPBACK)).toBeUndefined();
});
