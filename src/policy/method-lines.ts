/** The little of Markdown that a method.config.md depends on: fences, HTML comments and `##` sections. */

export interface Line {
  number: number;
  text: string;
}

export interface Fence {
  /** The line that opens it. */
  number: number;
  language: string;
  /** Whether it opens with backticks in column 0. The format reads no other fence. */
  live: boolean;
  closed: boolean;
  lines: Line[];
}

export interface Section {
  /** In lower case; empty before the first heading. */
  heading: string;
  number: number;
  /** The lines outside fences, without their HTML comments. */
  prose: Line[];
  fences: Fence[];
}

export function readSections(text: string): Section[] {
  const lines = text.split('\n');
  const withoutComments = commentStripper(lines);
  let section: Section = { heading: '', number: 1, prose: [], fences: [] };
  const sections = [section];

  for (let index = 0; index < lines.length; index++) {
    const line = withoutComments(index);
    const number = index + 1;
    const [opening, indent, marks] = /^([ \t]*)(`{3,}(?=[^`]*$)|~{3,})/.exec(line.slice(0, 200)) ?? [];
    if (opening && marks) {
      const end = closingLine(lines, index, marks);
      section.fences.push({
        number,
        language: /^\s*([\w-]*)/.exec(line.slice(opening.length))?.[1]?.toLowerCase() ?? '',
        live: indent === '' && marks.startsWith('`'),
        closed: end < lines.length,
        lines: lines.slice(index + 1, end).map((text, offset) => ({ number: number + 1 + offset, text })),
      });
      index = end;
    } else if (/^##[ \t]/.test(line)) {
      section = { heading: line.slice(2).trim().toLowerCase(), number, prose: [], fences: [] };
      sections.push(section);
    } else {
      section.prose.push({ number, text: line });
    }
  }
  return sections;
}

function closingLine(lines: string[], opening: number, marks: string): number {
  let index = opening + 1;
  for (; index < lines.length; index++) {
    const line = lines[index]?.trim() ?? '';
    if (line.startsWith(marks) && /^(`+|~+)$/.test(line)) break;
  }
  return index;
}

/**
 * Gives each line that it is asked for, in order, without its comments. As in rendered Markdown, a `<!--` in a code
 * span is text, and so is one in mid-line that its paragraph does not close: neither may hide the checks below it.
 */
function commentStripper(lines: string[]): (index: number) => string {
  const nextClose = nextIndexWhere(lines, (line) => line.includes('-->'));
  const nextBlank = nextIndexWhere(lines, (line) => line.trim() === '');
  let inComment = false;

  return (index) => {
    const line = lines[index] ?? '';
    const start = line.search(/\S/);
    const lastClose = line.lastIndexOf('-->');
    const closeBelow = nextClose[index + 1] ?? lines.length;
    let kept = '';
    let inCode = false;
    for (const { 0: token, index: at } of line.matchAll(/<!(?=--)|-->|`+|[^<`-]+|./gs)) {
      if (inComment) {
        inComment = token !== '-->';
        continue;
      }
      if (token.startsWith('`')) inCode = !inCode;
      if (token === '<!' && !inCode) {
        const reach = at === start ? lines.length : (nextBlank[index + 1] ?? lines.length);
        inComment = lastClose > at || closeBelow < reach;
      }
      if (!inComment) kept += token;
    }
    return kept;
  };
}

/** For each line, the index of the first line from there on that passes the test. */
function nextIndexWhere(lines: string[], test: (line: string) => boolean): number[] {
  const found = new Array<number>(lines.length);
  for (let index = lines.length - 1; index >= 0; index--) {
    found[index] = test(lines[index] ?? '') ? index : (found[index + 1] ?? lines.length);
  }
  return found;
}
