/** The half of the migration review that needs no model. */
import type { Change, Files } from '../../../domain/files.ts';
import { clip, normaliseText, oneLine } from '../../../domain/text.ts';
import { matcher } from '../../../policy/paths.ts';
import { forwardPart, inOrder, isMigration, isSql } from './layout.ts';
import { once } from './once.ts';
import { RUBRIC } from './rubric.ts';
import { checkDefiners } from './rules/definers.ts';
import { checkGrants, restrictedTables } from './rules/grants.ts';
import { checkNames } from './rules/names.ts';
import type { Facts, MigrationFinding, Settings } from './rules/notes.ts';
import { checkPolicies, touchesRowSecurity } from './rules/policies.ts';
import { checkReruns } from './rules/rerun.ts';
import { checkData, checkExtensions, checkForeignKeys, checkRowSecurity, checkTypes } from './rules/tables.ts';
import type { Catalog } from './sql/catalog.ts';
import { replay } from './sql/replay.ts';
import { loadParser, type Parser, readScript, type Script, unreadScript } from './sql/script.ts';

export interface InspectionInput {
  dir: string;
  /** The whole diff of the branch. */
  changes: Change[];
  base: Files;
  head: Files;
  settings: Settings;
}

export interface Inspection {
  /** The migrations that the branch touches, deleted ones too, in order. Empty if there is nothing to review. */
  files: string[];
  findings: MigrationFinding[];
  /** The items that apply here and that code could not fully decide. */
  remaining: string[];
  unparsed: { file: string; line?: number; message: string }[];
}

const CHECKS = [
  checkReruns,
  checkData,
  checkForeignKeys,
  checkRowSecurity,
  checkExtensions,
  checkTypes,
  checkPolicies,
  checkDefiners,
  checkGrants,
];

/** A call runs these out of sight: the body of a function is not replayed. */
const CHANGES_SCHEMA = /\b(?:execute|create|alter|drop|grant|revoke|update)\s/i;

export async function inspectMigrations(input: InspectionInput): Promise<Inspection> {
  const { dir, base, settings } = input;
  const changes = input.changes.filter(({ path, from = path }) => isMigration(dir, path) || isMigration(dir, from));
  if (changes.length === 0) return { files: [], findings: [], remaining: [], unparsed: [] };

  const parser = await loadParser();
  const history = await readHistory(parser, { ...input, changes });
  const catalog = replay(
    history,
    restrictedTables(settings).filter(({ schema }) => schema),
  );
  const scripts = history.filter(({ source }) => source.inBranch);
  const unseen = [...scripts.flatMap((script) => script.unseen), ...calledBodies(catalog)];
  const unseenOnBase = history.flatMap((script) => (script.source.inBranch ? [] : script.unseen));
  const facts: Facts = {
    parser,
    settings,
    catalog,
    scripts,
    statements: scripts.flatMap(({ statements }) => statements),
    mayHide: searchOf(unseen, unseenOnBase),
  };

  const off = new Set(settings.off.map((id) => id.toUpperCase()));
  if (![...history, ...(await readReplaced(parser, { ...input, changes }))].some(usesRowSecurity)) off.add('M5');
  if (!settings.types || regenerates(settings.types, input.changes)) off.add('M7');

  const notes = [...checkNames(dir, changes, await base.list()), ...CHECKS.flatMap((check) => [...check(facts)])];
  const left = new Set<unknown>(notes);
  const files = inOrder(
    dir,
    changes.map(({ path }) => path),
  );
  return {
    files,
    findings: tidy(
      notes.filter((note) => typeof note !== 'string').filter(({ rule }) => !off.has(rule)),
      files,
    ),
    // Unseen SQL could break any item but the one about names.
    remaining: RUBRIC.map(({ id }) => id).filter(
      (id) => !off.has(id) && (left.has(id) || (unseen.length > 0 && id !== 'M8')),
    ),
    unparsed: scripts.flatMap(({ source, problems }) =>
      problems.map(({ line, message }) => ({ file: source.file, line, message: clip(oneLine(message), 200) })),
    ),
  };
}

/** Every migration at the head. New ones come last whatever their names, as they do in a database that is in use. */
async function readHistory(parser: Parser, { dir, changes, head }: InspectionInput): Promise<Script[]> {
  const live = changes.filter(({ fate, path }) => fate !== 'deleted' && isMigration(dir, path));
  const added = new Set(
    live.filter(({ fate, path, from = path }) => fate === 'added' || !isMigration(dir, from)).map(({ path }) => path),
  );
  const edited = new Set(live.filter(({ before, after }) => before !== after).map(({ path }) => path));
  const earlier = new Set(
    [...(await head.list()).filter((path) => isMigration(dir, path)), ...edited].filter((path) => !added.has(path)),
  );

  const scripts: Script[] = [];
  for (const file of [...inOrder(dir, [...earlier]), ...inOrder(dir, [...added])]) {
    scripts.push(await read(parser, head, file, added.has(file) || edited.has(file)));
  }
  return scripts;
}

/** Merged migrations as they were, so that a branch cannot switch M5 off by editing them. */
async function readReplaced(parser: Parser, { changes, base }: InspectionInput): Promise<Script[]> {
  const replaced = changes.filter(({ fate }) => fate !== 'added');
  return Promise.all(replaced.map(({ path, from = path }) => read(parser, base, from, false)));
}

async function read(parser: Parser, files: Files, file: string, inBranch: boolean): Promise<Script> {
  const text = await files.read(file);
  const source = { file, inBranch, text: forwardPart(normaliseText(text ?? '')) };
  if (text === undefined) return unreadScript(source, 'it could not be read');
  return isSql(file) ? readScript(parser, source) : unreadScript(source, 'it is not SQL');
}

function calledBodies({ calls }: Catalog): string[] {
  const called = new Set(calls.filter(({ at }) => at.source.inBranch).map(({ routine }) => routine.defined));
  return [...called].flatMap((definition) =>
    definition && CHANGES_SCHEMA.test(definition.text.slice('CREATE'.length)) ? definition.text : [],
  );
}

function searchOf(inBranch: string[], onBase: string[]): Facts['mayHide'] {
  const search = once((pattern: string) => {
    const words = new RegExp(pattern, 'i');
    return { found: inBranch.some((sql) => words.test(sql)), merged: onBase.filter((sql) => words.test(sql)) };
  });
  return (words, name) => {
    const { found, merged } = search(words.source);
    return found || (name !== undefined && merged.some((sql) => sql.includes(name)));
  };
}

function usesRowSecurity({ statements, unseen }: Script): boolean {
  return (
    statements.some(({ tree }) => touchesRowSecurity(tree)) ||
    unseen.some((sql) => /enable\s+row\s+level|create\s+policy/i.test(sql))
  );
}

function regenerates(types: string, changes: Change[]): boolean {
  const isTypes = matcher([types]);
  return changes.some(
    ({ fate, path, before, after }) => fate !== 'deleted' && before !== after && (path === types || isTypes(path)),
  );
}

/** In reading order, each once, and with nothing in a name that could break a line. */
function tidy(findings: MigrationFinding[], files: string[]): MigrationFinding[] {
  const order = new Map(files.map((file, index) => [file, index]));
  return [...new Map(findings.map((finding) => [JSON.stringify(finding), finding])).values()]
    .map((finding) => ({ ...finding, message: oneLine(finding.message), remedy: oneLine(finding.remedy) }))
    .sort((a, b) => (order.get(a.file) ?? 0) - (order.get(b.file) ?? 0) || a.line - b.line);
}
