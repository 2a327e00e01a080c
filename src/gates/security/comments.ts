/** Telling comments from code in a diff, without the lines around it. Whatever is in doubt stays code. */

export interface ChangedLine {
  side: 'added' | 'removed';
  line: number;
  text: string;
}

interface Syntax {
  line: string[];
  block?: [open: string, close: string];
}

const STARS: Syntax['block'] = ['/*', '*/'];
const SYNTAXES: [RegExp, Syntax][] = [
  [
    /\.(?:[cm]?[jt]sx?|java|kts?|scala|go|rs|swift|dart|cs|[ch]|cc|[ch]pp|php|proto|prisma|scss|less|jsonc|sol)$/i,
    { line: ['//'], block: STARS },
  ],
  [
    /\.(?:py|rb|rake|sh|bash|zsh|ya?ml|toml|exs?|pl|r|graphql|gql|conf|env)$|(?:^|\/)(?:Dockerfile|Makefile|Gemfile|\.env[\w.]{0,30})$/i,
    { line: ['#'] },
  ],
  [/\.(?:tf|hcl)$/i, { line: ['#', '//'], block: STARS }],
  [/\.(?:pg|p)?sql$/i, { line: ['--'], block: STARS }],
  [/\.(?:lua|hs|elm)$/i, { line: ['--'] }],
  [/\.css$/i, { line: [], block: STARS }],
  [/\.(?:html?|xml|svg|vue|svelte|astro)$/i, { line: ['//'], block: ['<!--', '-->'] }],
];

/** Comments that a compiler, a shell or a database acts on. */
const DIRECTIVE = /^(?:#!|\/\/go:|\/\/ \+build|\/\*!|--\[\[)/;
/** The odd column tells the middle of a doc comment from a multiplication that was wrapped. */
const DOC_LINE = /^(?:\t*|(?: {2})*) \*(?: |$)(?!.*\*\/)/;

/** The same lines, with only their code. */
export function withoutComments(path: string, lines: readonly ChangedLine[]): ChangedLine[] {
  const syntax = SYNTAXES.find(([pattern]) => pattern.test(path))?.[1];
  if (!syntax) return [...lines];
  return runsOf(lines).flatMap((run) => {
    const code = codeOf(
      run.map(({ text }) => text),
      syntax,
    );
    return run.map((line, index) => ({ ...line, text: code[index] ?? '' }));
  });
}

/** Lines that stand one after another in the same version of the file. */
function runsOf(lines: readonly ChangedLine[]): ChangedLine[][] {
  const runs: ChangedLine[][] = [];
  const latest: Partial<Record<ChangedLine['side'], ChangedLine[]>> = {};
  for (const line of lines) {
    const run = latest[line.side];
    if (run?.at(-1)?.line === line.line - 1) {
      run.push(line);
    } else {
      const next = [line];
      latest[line.side] = next;
      runs.push(next);
    }
  }
  return runs;
}

function codeOf(lines: string[], { line: markers, block }: Syntax): string[] {
  const text = lines.map((line) => (block === STARS && DOC_LINE.test(line) ? '' : line)).join('\n');
  // A block that stays open switches off lines that the diff does not show, which is no harmless comment.
  const lastClose = block ? text.lastIndexOf(block[1]) : -1;

  let code = '';
  let quote: string | undefined;
  for (let at = 0; at < text.length; ) {
    const character = text.charAt(at);
    // With nothing before it, a marker is not a part of an address, a glob or a pattern.
    const mayOpen = !quote && /^[\s;{]?$/.test(text.charAt(at - 1)) && !DIRECTIVE.test(text.slice(at, at + 10));
    let end = at;
    if (mayOpen && text[at - 1] !== '{' && markers.some((marker) => text.startsWith(marker, at))) {
      end = text.indexOf('\n', at);
      if (end < 0) break;
    } else if (mayOpen && block && text.startsWith(block[0], at) && lastClose >= at + block[0].length) {
      end = text.indexOf(block[1], at + block[0].length) + block[1].length;
    }
    if (end > at) {
      code += text.slice(at, end).replace(/[^\n]/g, '');
      at = end;
      continue;
    }

    const length = character === '\\' ? 2 : 1;
    code += text.slice(at, at + length);
    at += length;
    if (character === quote || (character === '\n' && quote !== '`')) quote = undefined;
    else if (!quote && `'"\``.includes(character)) quote = character;
  }
  return code.split('\n');
}
