/** What a tool call touches. Fields are known by their names, so that a new tool, or an MCP server's, is read too. */
import { posix } from 'node:path';
import { asStrings } from '../../../services/recipes/manifests.ts';
import type { Call } from './formats.ts';
import { absolute, literalsIn, type Site, type Touch, touchesInCode, touchesInPatch, touchesOf } from './paths.ts';
import { Shell } from './shell.ts';

const PATH_FIELD =
  /(?:^|_|(?<=[a-z])(?=[A-Z]))(?:[Pp]aths?|[Ff]iles?|[Ff]ile[Nn]ame|[Dd]ir|[Dd]irectory|source|destination|ur[il])$/;
const FOLDER_FIELDS = ['workdir', 'working_directory', 'cwd'];
/** `chars` is what Codex types into a shell that is already running. */
const COMMAND_FIELDS = ['command', 'cmd', 'chars'];
/** Named like a path, and holding the text of a notebook's cell. */
const CONTENT_FIELDS = ['new_source', 'old_source'];

/** Also where the call's shell ended up. */
export function touchedBy({ tool, input }: Call, session: Site): { touches: Touch[]; cwd: string } {
  if (typeof input === 'string') {
    const touches = tool === 'apply_patch' ? touchesInPatch(input, session) : touchesInScript(input, session);
    return { touches, cwd: session.cwd };
  }
  const field = (...names: string[]): string[] => asStrings(names.flatMap((name) => input[name]));
  const [folder = '.'] = field(...FOLDER_FIELDS);
  const site = { ...session, cwd: absolute(folder, session) };

  const shell = new Shell(site);
  for (const command of COMMAND_FIELDS.map((name) => input[name])) {
    if (typeof command === 'string') shell.run(command);
    else shell.exec(asStrings(command));
  }
  const paths = field(...Object.keys(input).filter((name) => PATH_FIELD.test(name) && !CONTENT_FIELDS.includes(name)));
  const touches = [
    ...shell.touches,
    ...paths.flatMap((path) => touchesOf(path, site)),
    ...(tool === 'apply_patch' ? field('input', 'patch').flatMap((patch) => touchesInPatch(patch, site)) : []),
    ...(tool === 'Glob' || tool === 'Grep' ? searched(tool, field, site) : []),
  ];
  return { touches, cwd: shell.cwd };
}

/** Grep's `pattern` is text, and Glob's is a path. */
function searched(tool: string, field: (name: string) => string[], site: Site): Touch[] {
  const [folder = '.'] = field('path');
  const under = { ...site, cwd: absolute(folder, site) };
  const globs = field(tool === 'Glob' ? 'pattern' : 'glob').filter((glob) => !glob.startsWith('!'));
  return [
    { path: under.cwd, deep: tool === 'Grep' && globs.length === 0 },
    ...globs.flatMap((glob) => touchesOf(posix.normalize(glob), under)),
  ];
}

/** Codex's `exec` tool runs JavaScript, which calls the other tools with literals. */
function touchesInScript(script: string, session: Site): Touch[] {
  const literals = literalsIn(script);
  const isFor = (names: string[], before: string): boolean =>
    names.includes(/(\w+)["']?\s*:\s*$/.exec(before)?.[1] ?? '');
  const folders = literals.filter(({ before }) => isFor(FOLDER_FIELDS, before)).map(({ text }) => text);
  // A command can be built elsewhere and passed by name, so then any literal may be one.
  const named = literals.filter(({ before }) => isFor(COMMAND_FIELDS, before));
  const allNamed = named.length >= (script.match(/\b(?:exec_command|shell_command|shell)\(/g) ?? []).length;
  const commands = (allNamed ? named : literals).filter(({ text }) => !text.includes('*** Begin Patch'));
  return [...new Set(folders.length > 0 ? folders : ['.'])].slice(0, 20).flatMap((folder) => {
    const site = { ...session, cwd: absolute(folder, session) };
    const touches = [...touchesInCode(script, site), ...literals.flatMap(({ text }) => touchesInPatch(text, site))];
    for (const { text } of commands) new Shell(site, touches).run(text);
    return touches;
  });
}
