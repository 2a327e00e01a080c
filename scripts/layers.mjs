// Fails if an import in src/ points the wrong way. docs/architecture.md gives the reasons.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import ts from 'typescript';

/** Each row may import itself and the rows before it. */
const ROWS = [
  ['domain'],
  ['services'],
  ['policy', 'agents', 'reports'],
  ['gates'],
  ['init'],
  ['activities'],
  ['workflows'],
  ['worker', 'engine'],
  ['client'],
  ['cli'],
];
const KNOW_TEMPORAL = ['activities', 'workflows', 'worker', 'engine', 'client'];

const root = process.argv[2] ?? 'src';
const placeOf = (file) => file.split('/')[0].replace(/\.ts$/, '');
const rowOf = (file) => ROWS.findIndex((row) => row.includes(placeOf(file)));
const gateOf = (file) => /^gates\/([^/]+)\//.exec(file)?.[1];

/** What a file imports: `target` is a path in src/, or undefined for a package. */
function importsOf(file) {
  const text = readFileSync(join(root, file), 'utf8');
  const typesOnly = ts
    .createSourceFile(file, text, ts.ScriptTarget.Latest)
    .statements.filter((statement) => statement.importClause?.isTypeOnly || statement.isTypeOnly)
    .flatMap((statement) => statement.moduleSpecifier?.end ?? []);
  return ts.preProcessFile(text).importedFiles.map(({ fileName: name, end }) => ({
    name,
    target: name.startsWith('.') ? relative('.', join(dirname(file), name)) : undefined,
    runs: !typesOnly.includes(end + 2),
  }));
}

const files = readdirSync(root, { recursive: true }).filter((file) => /(?<!\.d)\.ts$/.test(file));
const imports = new Map(files.map((file) => [file, importsOf(file)]));

/** All that the workflow sandbox would load. */
const sandboxed = new Set(files.filter((file) => placeOf(file) === 'workflows'));
for (const file of sandboxed)
  for (const { target, runs } of imports.get(file) ?? []) if (target && runs) sandboxed.add(target);

function faultOf(file, { name, target, runs }) {
  if (target === undefined) {
    if (name.startsWith('@temporalio/') && !KNOW_TEMPORAL.includes(placeOf(file)))
      return 'this layer does not know Temporal';
    if (placeOf(file) === 'domain' && name.startsWith('node:')) return 'domain/ does no I/O';
    if (sandboxed.has(file) && runs && name !== '@temporalio/workflow') return 'workflows load only pure code';
    return undefined;
  }
  if (rowOf(target) > rowOf(file)) return `${placeOf(file)} comes before ${placeOf(target)}`;
  if (gateOf(file) && gateOf(target) && gateOf(file) !== gateOf(target)) return 'no gate imports another';
  if (placeOf(file) === 'cli' && /^(activities|workflows|worker|client\/|engine\/(?!build))/.test(target)) {
    return 'commands reach Temporal only through client.ts';
  }
  return undefined;
}

const faults = [...imports].flatMap(([file, list]) =>
  rowOf(file) < 0
    ? `${file} is in no layer`
    : list
        .filter((entry) => faultOf(file, entry))
        .map((entry) => `${file} imports ${entry.name}: ${faultOf(file, entry)}`),
);
console.log(faults.join('\n') || `The imports of ${files.length} files point the right way.`);
process.exitCode = faults.length > 0 ? 1 : 0;
