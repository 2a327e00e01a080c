import { posix } from 'node:path';
import type { Source } from '../candidate.ts';
import { failOnListed } from '../commands/read-only.ts';

const LINT_SETTINGS = ['yml', 'yaml', 'toml', 'json'].map((extension) => `.golangci.${extension}`);

export const goModules: Source = async (project) =>
  project.foldersWith('go.mod').flatMap((cwd) => {
    const sources = project.paths.filter(
      (path) => path.endsWith('.go') && project.nearest(posix.dirname(path), 'go.mod') === cwd,
    );
    // gofmt, unlike the go command, goes into these folders.
    const hasForeignCode = sources.some((path) => /(^|\/)(vendor|testdata)\//.test(path));
    const commands = [
      !hasForeignCode && failOnListed('gofmt -l .'),
      project.nearest(cwd, ...LINT_SETTINGS) === undefined ? 'go vet ./...' : 'golangci-lint run',
      // With no tests, `go test` passes having run none.
      sources.some((path) => path.endsWith('_test.go')) && 'go test ./...',
    ];
    return commands.flatMap((run) => (run && sources.length > 0 ? { run, cwd, file: posix.join(cwd, 'go.mod') } : []));
  });
