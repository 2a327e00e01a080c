import { expect, test } from 'vitest';
import { changed } from './branch.ts';

const Makefile = `# The build
include mk/*.mk
RUNNER ?= pytest $(FLAGS)
FLAGS = -x
UNUSED = 1
PARTS = a b
.PHONY: all test
all: lint test
test: src/a.py $(PARTS:%=part-%) ## Run the tests
\t@$(RUNNER) $<
ifdef SLOW
\tslow
endif
\t$(MAKE) -C sub check
part-%:
\t-./ci/$*.sh
docs:
\tsphinx
`;
const base = {
  Makefile,
  'mk/lint.mk': '%.lint: ; ruff',
  'mk/more.mk': '.DEFAULT_GOAL := all\nlint: x.lint',
  'sub/Makefile': 'check:\n\tcheck',
  'ci/b.sh': 'b',
  'src/a.py': 'a',
};
const target = (name: string, file = 'Makefile') => `the target "${name}" in ${file}`;
const variable = (name: string) => `the variable "${name}" in Makefile`;

test.each([
  ['@$(RUNNER)', '-@$(RUNNER)', [target('test')]],
  ['all: lint test', 'all: lint', [target('all')]],
  ['.PHONY: all test', '.PHONY: all', [target('test')]],
  ['ifdef SLOW', 'ifndef SLOW', [target('test')]],
  ['-./ci', './ci', [target('part-%')]],
  ['FLAGS = -x', 'FLAGS = --collect-only', [variable('FLAGS')]],
  ['PARTS = a b', 'PARTS = a', [variable('PARTS')]],
  ['UNUSED = 1', 'SLOW = 1', [variable('SLOW')]],
  ['UNUSED = 1', 'SHELL := true', [variable('SHELL')]],
  ['UNUSED = 1', 'MAKEFLAGS += -i', [variable('MAKEFLAGS')]],
  ['UNUSED = 1', 'export PYTEST_ADDOPTS = --co', [variable('PYTEST_ADDOPTS')]],
  ['UNUSED = 1', '.IGNORE:', [target('.IGNORE')]],
  ['UNUSED = 1', 'test: RUNNER = true', [target('test')]],
  ['UNUSED = 1', '$(eval RUNNER = true)', ['the top-level directives in Makefile']],
  ['\tsphinx', '\tsphinx\ntest:\n\ttrue', [target('test')]],
  ['UNUSED = 1', 'UNUSED = 2', []],
  ['sphinx', 'mkdocs', []],
  ['.PHONY: all test', '.PHONY: all docs test', []],
  ['## Run the tests', '# Test it\n\t@# first', []],
])('%j becomes %j', async (before, after, expected) => {
  expect(await changed('make -j 4', base, { Makefile: Makefile.replace(before, () => after) })).toEqual(expected);
});

test.each([
  ['make', { 'mk/lint.mk': '%.lint: ; true' }, [target('%.lint', 'mk/lint.mk')]],
  ['make', { 'mk/more.mk': '.DEFAULT_GOAL := docs\nlint: x.lint' }, ['the default goal in mk/more.mk']],
  ['make test', { 'sub/Makefile': 'check:' }, [target('check', 'sub/Makefile')]],
  [
    'make -sC sub',
    { 'sub/Makefile': 'new:\ncheck:\n\tcheck' },
    ['the default goal in sub/Makefile', target('new', 'sub/Makefile')],
  ],
  ['make -f sub/Makefile check', { 'sub/Makefile': undefined }, [target('check', 'sub/Makefile')]],
  ['make li$WHAT', { 'mk/lint.mk': '' }, [target('%.lint', 'mk/lint.mk')]],
  ['make test', { 'ci/b.sh': 'true' }, ['ci/b.sh']],
  ['make docs', { GNUmakefile: 'docs:' }, [target('docs', 'GNUmakefile')]],
  ['make docs', { GNUmakefile: 'include Makefile' }, []],
  ['make test', { 'src/a.py': 'b' }, []],
  ['make test FLAGS=-q', { Makefile: Makefile.replace('-x', '-v') }, []],
])('%s after %j', async (run, edits, expected) => {
  expect(await changed(run, base, edits)).toEqual(expected);
});

test.each([
  'define run\n@bash $(1).sh\nendef\na:\n\t$(call run,ci/x)',
  'ROOT := $(shell pwd)\na:\n\t$(ROOT)/ci/x.sh',
  'V := $(shell ci/x.sh)\na:\n\techo $(V)',
  'a: ci/x.sh\n\t$(SHELL) $<',
  'a:\n\tcd web\n\tfor d in ci; do \\\n\t  $$d/x.sh; \\\n\tdone',
  '.ONESHELL:\na:\n\tcd ci\n\t./x.sh',
  'a: $(patsubst %.c,%.o,$(wildcard *.c))\n%.o: %.c\n\t$(CURDIR)/ci/x.sh',
])('the script that %j runs is followed', async (Makefile) => {
  expect(await changed('make', { Makefile, 'ci/x.sh': 'old' }, { 'ci/x.sh': 'new' })).toEqual(['ci/x.sh']);
});
