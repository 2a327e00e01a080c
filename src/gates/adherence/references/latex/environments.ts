import { posix } from 'node:path';
import { labelOption } from './keys.ts';
import { each, type Reader, type Vocabulary } from './reader.ts';
import { textOf, wordOf } from './source.ts';
import { hidden, isVerbatim } from './verbatim.ts';

function begin(reader: Reader): unknown {
  const { input } = reader;
  const group = input.group();
  const name = group && reader.nameOf(group);
  if (!name) return undefined;
  if (name === 'document') {
    if (input.file.isPreamble) return input.endFile();
    reader.hasBegun = true;
    // No group or condition spans this, so one that seems open was misread in the preamble.
    if (input.file.isSubdocument) return undefined;
    reader.groups = 0;
    return reader.conditions.splice(0);
  }
  if (/^filecontents\*?$/.test(name)) return writeFile(reader, name);
  reader.groups++;
  const known = reader.environments.get(name);
  if (known) return known(reader);
  if (isVerbatim(name)) return hidden(name)(reader);
  if (typeof reader.meaningOf(name) === 'object') return reader.perform(name);
  input.enclosed('<', '>');
  const options = input.match(/[ \t]*(?=\[)/y) && input.optional();
  if (!/^(enumerate|itemize|description)/.test(name)) labelOption(reader, options);
  return input.reread(options);
}

function end(reader: Reader): unknown {
  const { input } = reader;
  const group = input.group();
  const name = group && reader.nameOf(group);
  if (name !== 'document') {
    reader.leaveGroup();
    return typeof reader.meaningOf(`end${name}`) === 'object' && reader.perform(`end${name}`);
  }
  if (input.file.isSubdocument || input.file.isGuess) return input.endFile();
  return reader.isUndecided || input.endAll();
}

function writeFile(reader: Reader, environment: string): void {
  const { input } = reader;
  const options = input.optional();
  const name = input.group();
  const body = input.verbatimUpTo(`\\end{${environment}}`);
  if (!name || !body) return;
  const path = posix.join(posix.dirname(reader.root), reader.nameOf(name));
  const overwrites = options && /overwrite|force/.test(textOf(options));
  if (overwrites || !reader.shelf.paths.includes(path)) reader.written.set(path, textOf(body));
}

export const ENVIRONMENTS: Vocabulary = {
  begin,
  end,
  // tcolorbox: after `\newtcbtheorem{lemma}{Lemma}{…}{lem}`, `\begin{lemma}{Title}{key}` defines `lem:key`.
  ...each('newtcbtheorem NewTcbTheorem', (reader) => {
    const { input } = reader;
    input.optional();
    const [name, , , prefix] = [input.group(), input.group(), input.group(), input.group()];
    if (!name || !prefix) return;
    reader.environments.set(wordOf(name), () => {
      labelOption(reader, input.optional());
      const title = input.group();
      reader.define('crossref', input.group(), wordOf(prefix) && `${wordOf(prefix)}:`);
      input.reread(title);
    });
  }),
};
