import { count } from '../../../domain/text.ts';
import { contradicted, unverified, verified } from '../claim.ts';
import { isCode } from '../code/parse.ts';
import { folderOf, inside } from '../tree.ts';
import { type Detector, otherUseOf, PROSE } from './detector.ts';
import { filesIn } from './symbols.ts';

const TEST = /(^|\/)(tests?|__tests__|fixtures?)\/|[._](test|spec)\.\w+$|(^|\/)test_[^/]*$/;
const DATA =
  /\.(json[c5l]?|ya?ml|toml|lock|mod|sum|ini|cfg|csv|svg|snap|map|in)$|(^|\/)(\.[^/]*|LICEN[CS]E|Makefile|Dockerfile)$/;

export const variable: Detector<'variable'> = async ({ name, file: written }, scene) => {
  const { tree } = scene;
  const files = await filesIn(written, scene);
  if (!Array.isArray(files)) return files;
  // That a test reads a variable does not show that the program does.
  const code = files.filter((file) => isCode(file) && (written !== null || !TEST.test(file)));
  for (const file of await tree.mentioning(name, code)) {
    const read = (await tree.facts(file))?.variables.find((one) => one.name === name);
    if (read) return verified(`${name} is read at ${file}:${read.line}`);
  }
  if (code.length === 0) return unverified(`${written ?? 'the commit'} has no code that is parsed`);
  const use = await otherUseOf(name, tree, files);
  if (use) return unverified(`no code reads ${name} directly, but ${use} names it`);
  for (const file of await tree.mentioning('env', code)) {
    if ((await tree.facts(file))?.computesVariables)
      return unverified(`no code names ${name}, but ${file} reads variables whose names it computes`);
  }
  return contradicted(`no code in ${written ?? 'the commit'} reads ${name}`);
};

export const unimported: Detector<'unimported'> = async ({ module, folder }, scene) => {
  const { tree } = scene;
  const files = await filesIn(folder, scene);
  if (!Array.isArray(files)) return files;
  const wanted = comparable(module.replace(/^\.\/|\/$/g, ''));
  const last = wanted.split('/').at(-1) ?? '';
  if (!/^[\w@]+$/.test(last)) return unverified(`${module} is not the name of a module`);
  const isWithin = (path: string): boolean => `${comparable(path)}/`.startsWith(`${wanted}/`);
  // A module's own files may import each other.
  const sources = files.filter((file) => !PROSE.test(file) && !DATA.test(file) && !isWithin(file));
  // An index file is imported by the name of its folder, which a neighbour writes as `.` or `..`.
  const suspects = /^(index|__init__|mod)$/.test(last) ? sources : await tree.mentioning(last, sources);

  let doubt = sources.some(isCode) ? undefined : `${folder ?? 'the commit'} has no code that is parsed`;
  if (suspects === sources) doubt ??= `${module} can be imported by the name of its folder`;
  for (const file of suspects) {
    const facts = await tree.facts(file);
    for (const { name, line } of facts?.imports ?? []) {
      const path = name.startsWith('.') ? (inside(folderOf(file), name) ?? name) : name;
      // Go names a package of its own module by the module's address and the folder.
      const own = file.endsWith('.go') && module.includes('/') && comparable(path).endsWith(`/${wanted}`);
      if (own || isWithin(path)) return contradicted(`${file}:${line} imports ${module}`);
      if (comparable(path).split('/').includes(last))
        doubt ??= `${file}:${line} imports ${name}, which may be ${module}`;
    }
    if (!facts || facts.partial) doubt ??= `${file} names ${module}, and cannot be parsed in full`;
    else if (facts.computesImports && [...facts.words].some(isWithin))
      doubt ??= `${file} names ${module}, and computes what it imports`;
  }
  if (doubt) return unverified(doubt);
  return verified(`no import of ${module} in ${count(sources.filter(isCode).length, 'source file')}`);
};

/** One spelling for `node:fs`, `a.b`, `a::b`, `a/b.ts` and `serde-json`. */
function comparable(module: string): string {
  return module
    .replace(/^node:|\.([cm]?[jt]sx?|py|go|rs)$/g, '')
    .replace(/::|\./g, '/')
    .replaceAll('-', '_')
    .toLowerCase();
}
