/** Separates the prose of pandoc Markdown from all in which an `@` means nothing. */

/** Stands in for each character that is not prose, so that offsets and lines stay as they were. */
export const FILLER = '\ufffc';

export interface Stretch {
  text: string;
  at: number;
}

export interface Sifted {
  prose: string;
  /** Fenced code, with what follows the opening fence. */
  fences: (Stretch & { info: string })[];
  /** Blocks of YAML metadata. */
  metadata: Stretch[];
  /** What stands between `{{<` and `>}}`. */
  shortcodes: Stretch[];
  /** What stands between the braces of `{#id .class}`. */
  attributes: Stretch[];
}

const SIGN = /\\(?:begin\{[\w*]+\}|[a-zA-Z]+\{|.)|`+|\$\$?|<!--|<[a-zA-Z/]|\{\{\{?<|(?<!@)\{|\]\(|\n/g;
const FENCE = /((?:[ \t>]|(?:[-+*:]|\d{1,9}[.)]) ){0,80})(`{3,}(?=[^`\n]*$|\s*\{.*\}\s*$)|~{3,})(.*)/my;
const LIST_ITEM = /[ \t]*(?:[-+*:~]|\(?(?:\d{1,9}|[a-zA-Z#]|[ivx]{1,6}|@[\w-]*)[.)]|\[\^[^\]\n]{1,99}\]:)[ \t]{1,4}/y;
const LINK_DEFINITION = / {0,3}\[[^\]^@\n][^\]\n]{0,500}\]:[ \t]*\n?[ \t]*\S+(?:[ \t]+["'(].*)?[ \t]*$/my;
const TAG =
  /<(?:\/?[a-zA-Z][\w-]*(?:\s+[\w:@.-]+(?:\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>"']+))?)*\s*\/?|[^\s<>@:]+[@:][^\s<>]+)>/y;
const LINK_TARGET = /\((?:[^()\n]|\n(?!\n)|\([^()\n]*\)){0,2000}\)/y;
const ATTRIBUTES =
  /\{(?:\s*(?:[#.][^\s{}]+|[\w:-]+=(?:"(?:[^"\\]|\\.){0,4000}"|'[^']{0,4000}'|[^\s{}"']*)|-)(?=[\s}]))+\s*\}/y;
const TEX_ARGUMENTS = /(?:\{(?:[^{}\n]|\{[^{}\n]*\})*\})+/y;

export function sift(text: string): Sifted {
  return new Sifter(text).run();
}

class Sifter {
  readonly #found: Omit<Sifted, 'prose'> = { fences: [], metadata: [], shortcodes: [], attributes: [] };
  readonly #parts: string[] = [];
  readonly #searches = new Map<string, { pattern: RegExp; match?: RegExpExecArray | null }>();
  #kept = 0;
  /** How far the text of the current list item is indented. Code needs four columns more. */
  #margin = 0;
  #fenceEnd = -1;

  constructor(readonly text: string) {}

  run(): Sifted {
    const { text } = this;
    for (let at = this.#block(0) ?? 0; ; ) {
      SIGN.lastIndex = at;
      const match = SIGN.exec(text);
      if (!match) break;
      const { 0: sign, index } = match;
      at = (sign === '\n' ? this.#block(index + 1) : this.#inline(sign, index)) ?? index + sign.length;
    }
    return { prose: this.#parts.join('') + text.slice(this.#kept), ...this.#found };
  }

  /** Each of these hides what starts at an offset, and gives the offset after it. */
  #block(at: number): number | undefined {
    const indent = this.#match(/[ \t]*/y, at)?.[0] ?? '';
    if (this.text[at + indent.length] === '\n') return undefined;
    const columns = indent.replaceAll('\t', '    ').length;
    const startsBlock = this.#followsBreak(at);
    const fence = this.#fence(at);
    if (fence) return fence;
    if (columns >= this.#margin + 4 && (startsBlock || this.#followsHeadingOrFence(at)))
      return this.#hide(at, this.#next(`\\n(?! {${this.#margin + 4}}|\\t)`, at)?.index ?? this.text.length);
    const item = this.#match(LIST_ITEM, at)?.[0];
    if (item && (startsBlock || this.#margin > 0))
      this.#margin = Math.max(columns + 2, Math.min(item.length, columns + 4));
    else if (startsBlock) this.#margin = Math.min(this.#margin, columns);
    return (startsBlock ? this.#metadata(at) : undefined) ?? this.#hideMatch(LINK_DEFINITION, at);
  }

  #followsBreak(at: number): boolean {
    let before = at - 2;
    while (this.text[before] === ' ' || this.text[before] === '\t') before--;
    return before < 0 || this.text[before] === '\n';
  }

  #followsHeadingOrFence(at: number): boolean {
    return at === this.#fenceEnd + 1 || this.text[this.text.lastIndexOf('\n', at - 2) + 1] === '#';
  }

  #fence(at: number): number | undefined {
    const [line, , marks = '', info = ''] = this.#match(FENCE, at) ?? [];
    if (!line) return undefined;
    const start = at + line.length;
    const close = this.#next(`\\n[ \\t>]*${marks[0]}{${marks.length},}[ \\t]*$`, start);
    if (!close) return undefined;
    this.#found.fences.push({ info: info.trim(), text: this.text.slice(start, close.index), at: start });
    this.#fenceEnd = close.index + close[0].length;
    return this.#hide(at, this.#fenceEnd, '\n');
  }

  #metadata(at: number): number | undefined {
    const open = this.#match(/---[ \t]*(?=\n(?:#.*\n|\n(?=.))*["']?[\w-]+["']?[ \t]*:)/y, at)?.[0];
    const close =
      open && (at === 0 || this.text[at + open.length + 1] !== '\n') && this.#next('\\n(---|\\.\\.\\.)[ \\t]*$', at);
    if (!open || !close) return undefined;
    this.#found.metadata.push({ text: this.text.slice(at + open.length, close.index), at: at + open.length });
    return this.#hide(at, close.index + close[0].length, '\n');
  }

  #inline(sign: string, at: number): number | undefined {
    const after = at + sign.length;
    if (sign[0] === '`') return this.#hideThrough(`(?<!\`)\`{${sign.length}}(?!\`)`, at, after, { inParagraph: true });
    if (sign === '$$') return this.#displayMath(at);
    if (sign === '$') return this.#math(at);
    if (sign === '<!--') return this.#hideThrough('-->', at, after, { filler: ' ' });
    if (sign === '](') return this.#hideMatch(LINK_TARGET, at + 1);
    if (sign === '{') return this.#attributes(at);
    if (sign[0] === '{') return this.#shortcode(sign, at);
    if (sign[0] === '<') {
      const raw = this.#match(/<(script|style|pre|textarea)[\s>]/y, at)?.[1];
      return raw ? this.#hideThrough(`</${raw}>`, at, after) : this.#hideMatch(TAG, at);
    }
    if (sign.length === 2) return /\w/.test(sign) ? undefined : this.#hide(at, after);
    if (sign.endsWith('{')) return this.#hideMatch(TEX_ARGUMENTS, after - 1);
    return this.#hideThrough(`\\\\end\\{${sign.slice('\\begin{'.length, -1).replaceAll('*', '\\*')}\\}`, at, after);
  }

  /** Only a blank line ends it early: a line of a formula may well start with a plus. */
  #displayMath(at: number): number | undefined {
    const close = this.#next('\\$\\$|\\n[ \\t]*\\n(?!\\s*\\$\\$)', at + 2);
    return close?.[0] === '$$' ? this.#hide(at, close.index + 2) : undefined;
  }

  /** The next dollar sign closes a formula only if no blank is before it and no digit after: else these are prices. */
  #math(at: number): number | undefined {
    const close = this.#next('(?<!\\\\)\\$', at + 1)?.index;
    if (close === undefined || close > this.#paragraphEnd(at)) return undefined;
    const isMath = /\S/.test(this.text.charAt(at + 1)) && /^\S\$(?!\d)/.test(this.text.slice(close - 1, close + 2));
    return isMath ? this.#hide(at, close + 1) : undefined;
  }

  #attributes(at: number): number | undefined {
    const text = this.#match(ATTRIBUTES, at)?.[0];
    if (!text) return undefined;
    this.#found.attributes.push({ text: text.slice(1, -1), at: at + 1 });
    return this.#hide(at, at + text.length);
  }

  #shortcode(sign: string, at: number): number | undefined {
    const end = this.#hideThrough('>\\}\\}', at, at, { inParagraph: true });
    if (end && sign === '{{<') this.#found.shortcodes.push({ text: this.text.slice(at + 3, end - 3).trim(), at });
    return end;
  }

  #hideThrough(
    closer: string,
    at: number,
    from: number,
    { inParagraph = false, filler = FILLER } = {},
  ): number | undefined {
    const close = this.#next(closer, from);
    if (!close || (inParagraph && close.index > this.#paragraphEnd(at))) return undefined;
    return this.#hide(at, close.index + close[0].length, filler);
  }

  #hideMatch(pattern: RegExp, at: number): number | undefined {
    const match = this.#match(pattern, at);
    return match ? this.#hide(at, at + match[0].length) : undefined;
  }

  #hide(from: number, to: number, filler = FILLER): number {
    this.#parts.push(this.text.slice(this.#kept, from), filler.repeat(to - from));
    this.#kept = to;
    return to;
  }

  /** A blank line ends a paragraph, and so do a fence and the next item of a list. */
  #paragraphEnd(at: number): number {
    const item = this.#margin > 0 ? '|([-+*]|\\d+[.)]) ' : '';
    return this.#next(`\\n[ \\t]*(\\n|\`\`\`${item})`, at)?.index ?? this.text.length;
  }

  #match(sticky: RegExp, at: number): RegExpExecArray | null {
    sticky.lastIndex = at;
    return sticky.exec(this.text);
  }

  /** The last answer for a pattern holds until it is passed. That keeps a text full of unclosed signs linear. */
  #next(source: string, from: number): RegExpExecArray | null {
    const search = this.#searches.get(source) ?? { pattern: new RegExp(source, 'gm') };
    this.#searches.set(source, search);
    if (search.match === undefined || (search.match && search.match.index < from)) {
      search.pattern.lastIndex = from;
      search.match = search.pattern.exec(this.text);
    }
    return search.match;
  }
}
