/** What one Markdown file cites, defines and includes. */
import { lineFinder } from '../manuscript.ts';
import { FILLER, type Stretch, sift } from './prose.ts';

export interface Named {
  name: string;
  line: number;
}

export interface Page {
  /** Every `@key`, be it a citation or a cross-reference. */
  mentions: Named[];
  ids: string[];
  /** The labels of code cells, whose outputs are numbered under them as `label-1`. */
  cellLabels: string[];
  /** The labels of cells that are not run or not shown, and so may well have no output. */
  idleLabels: string[];
  /** The labels of numbered examples. */
  examples: string[];
  includes: Named[];
  metadata: string[];
  /** The code of the cells that write Markdown of their own. */
  generators: string[];
}

const MENTION =
  /(?<![\p{L}\p{N}]|[\p{L}\p{N}][.*])@(?:\{([^\s{}]+)\}|([\p{L}\p{N}_](?:[\p{L}\p{N}_]|[:.#$%&+?<>~/-](?=[\p{L}\p{N}_])|[:/](?=\/))*))/gu;
const EXAMPLE = /^[ \t>]*\(?@([\w-]+)[.)][ \t]/gm;
/** A list cannot start inside a paragraph, where a wrapped line may begin with a citation. */
const LIST = /^[\s>]*(?:(?::::|#).*\n)?(?:\(?@?[\w-]*[.)]|[-+*])[ \t]/;
const CELL_OPTION = /^[ \t>]*(?:#|\/\/|%%|--|%)\| ?/;
/** The metadata and cell options that are typeset, and so may cite. */
const TYPESET = /^(?:title|subtitle|abstract|nocite|(?:fig|tbl|lst)-(?:sub)?cap)[ \t]*:(.*(?:\n(?:[ \t-].*)?$)*)/gm;

export function scanMarkdown(text: string): Page {
  const { prose, fences, metadata, shortcodes, attributes } = sift(text);
  const lineAt = lineFinder(text);
  const cells = fences.filter(({ info }) => /^\{[a-zA-Z][\w-]*(?:[\s,].*)?\}$/.test(info));
  const options = cells.map(optionsOf);
  const typeset = [...metadata, ...options].flatMap(typesetIn);
  const named = (pattern: RegExp): Named[] =>
    shortcodes.flatMap(({ text, at }) => {
      const name = pattern.exec(text)?.[1];
      return name ? { name, line: lineAt(at) } : [];
    });
  return {
    mentions: [{ text: prose, at: 0 }, ...typeset].flatMap(({ text, at }) =>
      Array.from(text.matchAll(MENTION), (match) => ({
        name: match[1] ?? match[2] ?? '',
        line: lineAt(at + match.index),
      })),
    ),
    ids: [
      ...attributes.filter((block) => marksTarget(block, prose, text)).flatMap(({ text }) => idsIn(text)),
      ...fences.flatMap(({ info }) => (info.startsWith('{{') ? [] : idsIn(info))),
      ...named(/^embed\s+[^\s#]+#([^\s"']+)/).map(({ name }) => name),
    ],
    cellLabels: [
      ...options.flatMap(({ text }) => captures(text, /^(?:lst-)?label[ \t]*:[ \t]*["']?([^\s"']+)/gm)),
      ...cells.flatMap(({ info }) => captures(info, /(?:^\{\w+[ ,]+|\blabel ?= ?)["']?([\w.:-]+)["']? *(?=[,}])/g)),
    ],
    idleLabels: options
      .filter(({ text }) => /^(eval|include|output) *: *false/m.test(text))
      .flatMap(({ text }) => captures(text, /^label *: *["']?([^\s"']+)/gm)),
    examples: prose.split(/\n[ \t>]*\n/).flatMap((block) => (LIST.test(block) ? captures(block, EXAMPLE) : [])),
    includes: named(/^include\s+["']?([^"']+)/),
    metadata: metadata.map(({ text }) => text),
    generators: cells.filter(({ info, text }) => /\basis\b|Markdown\(/.test(info + text)).map(({ text }) => text),
  };
}

/** A notebook as the Markdown that it stands for. A line is that of the key's first mention in the JSON. */
export function scanNotebook(json: string): Page {
  const { cells = [] } = JSON.parse(json) as { cells?: { cell_type: string; source: string | string[] }[] };
  const blocks = cells.map(({ cell_type: type, source }) => {
    const text = [source].flat().join('');
    return type === 'code' ? `~~~~~~{code}\n${text}\n~~~~~~` : text;
  });
  const page = scanMarkdown(blocks.join('\n\n'));
  const lineAt = lineFinder(json);
  const placed = ({ name }: Named): Named => ({ name, line: lineAt(json.indexOf(name)) });
  return { ...page, mentions: page.mentions.map(placed), includes: page.includes.map(placed) };
}

function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), ([, captured = '']) => captured);
}

function idsIn(attributes: string): string[] {
  return captures(attributes.replace(/"[^"]*"/g, ''), /(?:^|[\s{])#([^\s}]+)/g);
}

/** The YAML at the top of a cell. Each line is padded at its end for its lost prefix, so that offsets hold. */
function optionsOf({ text, at }: Stretch): Stretch {
  const lines: string[] = [''];
  for (const line of text.split('\n').slice(1)) {
    if (!CELL_OPTION.test(line) && (line.trim() || lines.length > 1)) break;
    lines.push(line.replace(CELL_OPTION, '').padEnd(line.length));
  }
  return { text: lines.join('\n'), at };
}

function typesetIn({ text, at }: Stretch): Stretch[] {
  return Array.from(text.matchAll(TYPESET), ({ 0: entry, 1: value = '', index }) => ({
    // Its indentation is YAML's, and must not read as code.
    text: sift(value.replace(/^[ \t]+/gm, (indent) => FILLER.repeat(indent.length))).prose,
    at: at + index + entry.length - value.length,
  }));
}

const LONGEST_CAPTION = 10_000;

/** An id is a target if it suits what it is on, and for an image, if that has its paragraph to itself. */
function marksTarget({ text: attributes, at }: Stretch, prose: string, text: string): boolean {
  if (!attributes.includes('#')) return false;
  const open = at - 1;
  const isInline = text[open - 1] === ')' || text[open - 1] === ']';
  // pandoc-crossref, whose ids have a colon, takes images side by side as sub-figures.
  if (/#\w+:/.test(attributes)) return true;
  const end = at + attributes.length + 1;
  if (!isInline) {
    const line = text.slice(Math.max(0, open - LONGEST_CAPTION), open).replace(/^[\s\S]*\n/, '');
    if (/#eq-/.test(attributes)) return /\$\$[ \t]*$/.test(line);
    const endsLine = /^[ \t:]*$/m.exec(prose.slice(end, end + 80))?.index === 0;
    return endsLine && (/#sec-/.test(attributes) || !/^#+ |\$\$[ \t]*$/.test(line));
  }
  const before = prose.slice(Math.max(0, open - LONGEST_CAPTION), open);
  const paragraph = before.split(/\n[ \t>]*\n|^[ \t]*(?::::|#).*\n/m).at(-1) ?? '';
  if (/^[ \t]*(#+|:|Table:) /.test(paragraph.slice(paragraph.lastIndexOf('\n') + 1))) return true;
  const isFirst =
    /^[\s>]*(?:(?:[-+*]|\d+[.)]) +)?\[?!\[/.test(paragraph) && !paragraph.includes('![', paragraph.indexOf('![') + 2);
  return isFirst && /^(?:\]\ufffc+)?[ \t]*(?:$|\n[ \t>]*(?:$|\n|:::))/.test(prose.slice(end, end + 500));
}
