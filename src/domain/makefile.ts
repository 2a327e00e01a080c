/** Reads a GNU makefile into its statements, without comments. Nothing is expanded and no condition is decided. */

export type Statement = Rule | Assignment | Directive;

interface Written {
  /** The statement on its own, in even spacing. */
  text: string;
  /** The `ifeq`, `ifdef` and `else` lines that it stands under. */
  conditions: readonly string[];
}

export interface Rule extends Written {
  kind: 'rule';
  targets: string;
  /** The middle of `a.o b.o: %.o: %.c`. */
  pattern?: string;
  prerequisites: string;
  recipe: Written[];
}

export interface Assignment extends Written {
  kind: 'assignment';
  name: string;
  operator: string;
  value: string;
  exported: boolean;
  /** Set if it holds only for these targets. */
  targets?: string;
}

export interface Directive extends Written {
  /** `other` is a line that only its expansion could explain, such as `$(eval …)`. */
  kind: 'include' | 'export' | 'other';
  argument: string;
}

const MODIFIERS = /^(?:(?:export|override|private) )*/;
const MAX_CONDITIONS = 64;

export function parseMakefile(text: string): Statement[] {
  const statements: Statement[] = [];
  const lines = logicalLines(text).values();
  const conditions = new Conditions();
  let rule: Rule | undefined;

  for (const line of lines) {
    if (rule && line.startsWith('\t')) {
      if (!/^[\s@+-]*(#.*)?$/.test(line)) rule.recipe.push({ text: line.trim(), conditions: conditions.open });
      continue;
    }
    const code = evenSpacing(withoutComment(line));
    if (code === '' || conditions.read(code)) continue;
    const written = { text: code, conditions: conditions.open };
    const statement = readDefine(written, lines) ?? readStatement(written, line);
    rule = statement.kind === 'rule' ? statement : undefined;
    statements.push(statement);
  }
  return statements;
}

/** Splits at a character where it stands outside `$(…)` and `${…}`, into at most `limit` pieces. */
export function splitOutsideReferences(text: string, separator: string, limit = Number.POSITIVE_INFINITY): string[] {
  const pieces: string[] = [];
  let start = 0;
  let depth = 0;
  for (let at = 0; at < text.length && pieces.length < limit - 1; at++) {
    const char = text[at];
    if ((char === '(' || char === '{') && (depth > 0 || text[at - 1] === '$')) depth++;
    else if ((char === ')' || char === '}') && depth > 0) depth--;
    else if (char === separator && depth === 0) {
      pieces.push(text.slice(start, at));
      start = at + 1;
    }
  }
  return [...pieces, text.slice(start)];
}

class Conditions {
  open: readonly string[] = [];
  /** Where each unfinished `if` starts in `open`, which also holds its `else` lines. */
  private readonly starts: number[] = [];

  /** Takes the line in if it is a conditional directive. */
  read(code: string): boolean {
    const [, word] = /^(ifn?eq|ifn?def|else|endif)(?:$|[ (](?![:+?]*=))/.exec(code) ?? [];
    if (!word) return false;
    if (word.startsWith('if')) this.starts.push(this.open.length);
    if (word === 'endif') this.open = this.open.slice(0, this.starts.pop() ?? 0);
    else if (this.open.length < MAX_CONDITIONS) this.open = [...this.open, code];
    return true;
  }
}

function logicalLines(text: string): string[] {
  const lines: string[] = [];
  let continued = false;
  for (const line of text.split('\n')) {
    lines.push(continued ? `${lines.pop()}\n${line}` : line);
    continued = line.replaceAll('\\\\', '').endsWith('\\');
  }
  return lines;
}

function withoutComment(line: string): string {
  const [code = ''] = splitOutsideReferences(line.replaceAll('\\#', '\0'), '#', 2);
  return code.replaceAll('\0', '#');
}

function evenSpacing(text: string): string {
  return text.replaceAll('\\\n', ' ').replace(/\s+/g, ' ').trim();
}

function readDefine(written: Written, lines: Iterator<string>): Assignment | undefined {
  const [, name, operator = '='] = /^define ([^ :+?!=]+) ?([:+?!]*=)?$/.exec(written.text.replace(MODIFIERS, '')) ?? [];
  if (!name) return undefined;
  const body: string[] = [];
  let depth = 1;
  for (let line = lines.next(); !line.done; line = lines.next()) {
    if (/^ *define\s/.test(line.value)) depth++;
    if (/^ *endef\b/.test(line.value) && --depth === 0) break;
    body.push(line.value);
  }
  const text = [written.text, ...body, 'endef'].join('\n');
  return { ...written, kind: 'assignment', text, name, operator, value: body.join('\n'), exported: isExport(text) };
}

function readStatement(written: Written, line: string): Statement {
  const assignment = readAssignment(written, written.text);
  if (assignment) return assignment;

  const [directive, word] = /^(-?include|sinclude|export|unexport)(?: |$)/.exec(written.text) ?? [];
  if (directive && word) {
    const kind = word.endsWith('export') ? 'export' : 'include';
    return { ...written, kind, argument: written.text.slice(directive.length) };
  }

  const [targets = '', rest] = splitOutsideReferences(written.text, ':', 2);
  if (rest === undefined) return { ...written, kind: 'other', argument: written.text };
  const forTargets = readAssignment(written, rest.trim());
  if (forTargets) return { ...forTargets, targets };

  const [head = '', inline] = splitOutsideReferences(rest.replace(/^:/, ''), ';', 2);
  const [first = '', second] = splitOutsideReferences(head, ':', 2).map((piece) => piece.trim());
  // After the `;`, a `#` belongs to the shell.
  const command = inline === undefined ? undefined : (splitOutsideReferences(line, ';', 2)[1] ?? inline).trim();
  return {
    ...written,
    kind: 'rule',
    text: splitOutsideReferences(written.text, ';', 2)[0]?.trim() ?? '',
    targets: targets.replace(/&$/, '').trim(),
    pattern: second === undefined ? undefined : first,
    prerequisites: second ?? first,
    recipe: command === undefined ? [] : [{ text: command, conditions: written.conditions }],
  };
}

function readAssignment(written: Written, code: string): Assignment | undefined {
  const [left = '', value] = splitOutsideReferences(code.replace(MODIFIERS, ''), '=', 2);
  if (value === undefined) return undefined;
  const prefix = /(?::{1,3}|[+?!])$/.exec(left)?.[0] ?? '';
  const name = left.slice(0, left.length - prefix.length).trim();
  if ([' ', ':', ';'].some((char) => splitOutsideReferences(name, char, 2).length > 1)) return undefined;
  return {
    ...written,
    kind: 'assignment',
    name,
    operator: `${prefix}=`,
    value: value.trim(),
    exported: isExport(code),
  };
}

function isExport(code: string): boolean {
  return MODIFIERS.exec(code)?.[0].includes('export') ?? false;
}
