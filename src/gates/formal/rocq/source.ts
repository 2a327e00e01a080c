/** Finds the tags and declarations in a `.v` file. What a declaration proves is for the kernel to say. */
import { lineCounter, type Tag, tagIn } from '../tags.ts';

export interface Section {
  /** Its own name, after those of the sections around it. */
  path: string[];
  /** The offset of its `End`. */
  end: number;
}

export interface Declaration {
  name: string;
  /** The modules around it, outermost first. */
  modules: string[];
  /** The innermost section around it. */
  section?: Section;
  line: number;
  text: string;
  tag?: Tag;
  aborted?: boolean;
}

export interface Outline {
  declarations: Declaration[];
  looseTags: Tag[];
  /** Commands after which the text no longer tells which declaration is which. */
  obscuring: { command: string; line: number }[];
}

type Piece = { kind: 'comment' | 'sentence'; text: string; offset: number };

const NAME = String.raw`[\p{L}_][\p{L}\p{N}_']*`;
/** Bullets, braces and control commands, which can stand before any command. */
const PREFIX = /^(?:[-+*{}\s]|\d+\s*:\s*\{|(?:Time|Instructions)\b|Timeout\s+\d+|(?:Redirect|Profile)\s*"[^"]*")*/;
const ATTRIBUTES = /^(?:#\[(?:"[^"]*"|[^\]"])*\]\s*|(?:Local|Global|Program|Polymorphic|Monomorphic)\s+)*/;
const DECLARATION = new RegExp(
  String.raw`^(?:Theorem|Lemma|Fact|Remark|Corollary|Proposition|Property|Example|Definition|Instance|Fixpoint)\s+(${NAME})`,
  'u',
);
const OPENING = new RegExp(
  String.raw`^(Section|Module)\s+(?:(?:Type|Import|Export)\b\s*(?:-?\([^)]*\)\s*)?)?(${NAME})`,
  'u',
);
const CONSTRAINT = /\bwith (Definition|Module) \S+ ?:=/g;
const STARTS_PROOF = /^(Goal|Next Obligation|Obligation \d|Instance|Let|CoFixpoint|Add (Parametric )?Morphism)\b/;
/** `Proof term.` is a whole proof, with no `Qed`. */
const ENDS_PROOF = /^(Qed|Defined|Admitted|Abort|Save|Proof(?! ?(\.$|(using|with|Mode)\b)))\b/;
const OBSCURING = ['Load', 'Reset', 'Back', 'BackTo'];

export function outlineOf(source: string): Outline {
  const outline: Outline = { declarations: [], looseTags: [], obscuring: [] };
  const lineAt = lineCounter(source);
  const modules: string[] = [];
  const sections: Section[] = [];
  /** Innermost last, since proofs can nest. Null for one with no name. */
  const proofs: (Declaration | null)[] = [];
  let waiting: Tag | undefined;

  for (const { kind, text, offset } of piecesOf(source)) {
    const line = lineAt(offset);
    const tag = waiting;
    waiting = kind === 'comment' ? tagIn(text, line) : undefined;
    const command = kind === 'comment' ? '' : text.replace(PREFIX, '').replace(ATTRIBUTES, '').replace(/\s+/g, ' ');
    const name = DECLARATION.exec(command)?.[1];
    const [, opens, opened = ''] = OPENING.exec(command) ?? [];
    const keyword = /^\w+/.exec(command)?.[0] ?? '';
    if (tag && !name) outline.looseTags.push(tag);

    if (name) {
      const declaration = { name, modules: [...modules], section: sections.at(-1), line, text: command, tag };
      outline.declarations.push(declaration);
      if (!hasBody(command)) proofs.push(declaration);
    } else if (STARTS_PROOF.test(command) && !hasBody(command)) proofs.push(null);
    else if (ENDS_PROOF.test(command)) {
      const proof = proofs.pop();
      if (proof && keyword === 'Abort') proof.aborted = true;
    } else if (opens === 'Section') sections.push({ path: [...(sections.at(-1)?.path ?? []), opened], end: -1 });
    else if (opens === 'Module' && !hasBody(command.replace(CONSTRAINT, ''))) modules.push(opened);
    else if (keyword === 'End') {
      const section = sections.pop();
      if (section) section.end = offset;
      else modules.pop();
    } else if (OBSCURING.includes(keyword)) outline.obscuring.push({ command: keyword, line });
  }
  if (waiting) outline.looseTags.push(waiting);
  return outline;
}

/** Whether a `:=` stands outside all brackets and belongs to no `let`. */
function hasBody(command: string): boolean {
  let [depth, lets] = [0, 0];
  for (const [token] of command.matchAll(/[(){}[\]]|:=|\blet\b/g)) {
    if ('({['.includes(token)) depth++;
    else if (')}]'.includes(token)) depth--;
    else if (depth === 0 && token === 'let') lets++;
    else if (depth === 0 && lets-- === 0) return true;
  }
  return false;
}

/** In the order in which they end. A sentence comes without the comments inside it. */
function* piecesOf(source: string): Generator<Piece> {
  const token = /\(\*|"[^"]*"?|\.+(?=\s|$)|\s+|[\p{L}\p{N}_]+|[\s\S]/uy;
  let sentence: Piece | undefined;
  let inner: Piece[] = [];
  for (let match = token.exec(source); match; match = token.exec(source)) {
    const [text] = match;
    if (text === '(*') {
      token.lastIndex = endOfComment(source, match.index);
      const comment: Piece = {
        kind: 'comment',
        text: source.slice(match.index + 2, token.lastIndex - 2),
        offset: match.index,
      };
      if (sentence) {
        sentence.text += ' ';
        inner.push(comment);
      } else yield comment;
    } else if (sentence || text.trim()) {
      sentence ??= { kind: 'sentence', text: '', offset: match.index };
      sentence.text += text;
      if (text !== '.' && text !== '...') continue;
      if (/\S/.test(source.charAt(token.lastIndex))) continue;
      yield sentence;
      // A tag inside a sentence must not reach the next one.
      for (const comment of inner) yield* [comment, { ...comment, kind: 'sentence', text: '' } as const];
      [sentence, inner] = [undefined, []];
    }
  }
  yield* inner;
}

/** Comments nest, and a string inside one hides a closing mark. */
function endOfComment(source: string, start: number): number {
  const token = /\(\*|\*\)|"[^"]*"/g;
  token.lastIndex = start;
  let depth = 0;
  for (let match = token.exec(source); match; match = token.exec(source)) {
    if (match[0] === '(*') depth++;
    else if (match[0] === '*)' && --depth === 0) return token.lastIndex;
  }
  return source.length;
}
