/** The one comment, in Markdown. All that an agent or the repository wrote is escaped here. */
import { blocks, bullets, escapeMarkdown, inlineCode } from '../../domain/markdown.ts';
import { clip, count, short, some } from '../../domain/text.ts';
import { LEVELS } from '../../policy/sections/review.ts';
import { describeMisread, type Misread } from './direction.ts';
import { type Candidate, tagsOf } from './findings.ts';
import type { Ruled } from './judge.ts';
import { MEMO_CHARACTERS, type Memo } from './memo.ts';

const GITHUB_LIMIT = 65_536;
/** For the headings, and for saying what was left out. */
const SPARE = 1000;

export interface Review extends Ruled {
  commit: string;
  mergeBase: string;
  panel: string;
  lenses: string[];
  status: 'pass' | 'fail' | 'error';
  skipped?: string;
  unfinished: string[];
  dropped: number;
  /** The changed files that no lens was given. */
  unread: string[];
  misread: Misread[];
}

/** What a pull request adds to the comment. */
export interface Setting {
  /** The repository's web address. */
  site?: string;
  /** The pull request's head, as it is now. */
  head?: string;
  earlier?: Memo;
}

interface Entry {
  section: string;
  line: string;
  /** What is given up first, if the comment is too long. */
  reasoning: string;
}

export function tally({ panel, skipped, unfinished, standing, defeated }: Review): string {
  if (skipped) return `The panel was skipped: ${skipped}.`;
  if (unfinished.length > 0) {
    return `This review is partial, and has no verdict: ${unfinished.join(', ')} did not finish. ${count(standing.length, 'finding')} so far, which nobody has tried to refute.`;
  }
  const levels = LEVELS.flatMap((level) => {
    const found = standing.filter((one) => one.level === level).length;
    return found > 0 ? `${found} ${level}` : [];
  });
  const found = levels.length > 0 ? `${count(standing.length, 'finding')} (${levels.join(', ')})` : 'no findings';
  return `The ${panel} panel has ${found}${defeated.length > 0 ? `, after ${defeated.length} refuted` : ''}.`;
}

export function renderComment(review: Review, setting: Setting = {}): string {
  const [top, bottom] = [opening(review, setting), closing(review)];
  const all = entriesOf(review, setting);
  const shown = fitted(all, GITHUB_LIMIT - MEMO_CHARACTERS - SPARE - top.length - bottom.length);
  const sections = [...new Set(shown.map(({ section }) => section))].map((section) => {
    const lines = shown.filter((entry) => entry.section === section).map(({ line, reasoning }) => line + reasoning);
    return blocks(`### ${section}`, bullets(lines));
  });
  return blocks(top, ...sections, leftOut(all, shown), bottom);
}

function opening(review: Review, { head }: Setting): string {
  const { commit, status, skipped, misread } = review;
  const verdict = skipped ? 'skipped' : status === 'error' ? 'partial' : status;
  const warnings = misread.slice(0, 5).map((one) => describeMisread({ ...one, file: clip(one.file, 200) }));
  return blocks(
    `## Review of ${short(commit)}: ${verdict}`,
    head && head !== commit && `> This covers commit ${commit}. The pull request has since moved on to ${short(head)}.`,
    escapeMarkdown(tally(review)),
    ...warnings.map((warning) => `> **Warning:** ${escapeMarkdown(warning)}`),
    misread.length > warnings.length && `> The same goes for ${count(misread.length - warnings.length, 'more file')}.`,
  );
}

function closing({ lenses, unread, dropped }: Review): string {
  return [
    lenses.length > 0 && `Lenses: ${escapeMarkdown(lenses.join(', '))}. The findings are a model's.`,
    unread.length > 0 && `Not read: ${some(unread.map((path) => inlineCode(clip(path, 200))))}.`,
    dropped > 0 && `${count(dropped, 'more finding')} merged, or dropped as unsure or outside the diff.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** In the order of their claim to the room. */
function entriesOf(review: Review, { site, earlier: memo }: Setting): Entry[] {
  // That one panel does not report what another did says nothing about the code.
  const earlier = memo?.panel === review.panel && !review.skipped ? memo : undefined;
  const lineOf = (one: Candidate): string => {
    const tags = escapeMarkdown(
      tagsOf(one)
        .map((tag) => `[${tag}]`)
        .join(' '),
    );
    return `${one.level} ${tags} ${permalink(one, review, site)}: **${escapeMarkdown(one.title)}**`;
  };
  const isNew = ({ key }: Candidate): boolean => earlier?.findings.every(([known]) => known !== key) ?? false;
  const gone = (earlier?.findings ?? []).filter(([key]) => review.standing.every((one) => one.key !== key));
  return [
    ...review.standing.map((one) => ({
      section: 'Findings',
      line: `${isNew(one) ? '**New:** ' : ''}${lineOf(one)}`,
      reasoning: ` ${escapeMarkdown(one.rationale)}`,
    })),
    ...review.defeated.map((one) => ({
      section: 'Refuted: no action needed',
      line: lineOf(one),
      reasoning: ` Refuted: ${escapeMarkdown(one.basis)}`,
    })),
    ...gone.map(([, label]) => ({
      section: `Gone since the review of ${short(earlier?.commit ?? '')}`,
      line: `Gone: ${escapeMarkdown(label || 'a finding whose title there was no room to keep')}`,
      reasoning: '',
    })),
  ];
}

/** A removed line is not in the reviewed commit, so its link is to the merge base. */
function permalink({ source, line, removed }: Candidate, { commit, mergeBase }: Review, site?: string): string {
  const place = inlineCode(`${source}:${line}`);
  const path = encodeURIComponent(source)
    .replaceAll('%2F', '/')
    .replace(/[()]/g, (bracket) => `%${bracket.charCodeAt(0).toString(16)}`);
  // Without `plain`, GitHub renders a document, and there is no line to go to.
  const link = site ? `[${place}](${site}/blob/${removed ? mergeBase : commit}/${path}?plain=1#L${line})` : place;
  return removed ? `${link} (removed)` : link;
}

/** As many entries as there is room for, and then as much of their reasoning. */
function fitted(entries: readonly Entry[], characters: number): Entry[] {
  let room = characters;
  const takes = (text: string): boolean => {
    if (text.length > room) return false;
    room -= text.length;
    return true;
  };
  const first = entries.findIndex(({ line }) => !takes(`- ${line}\n`));
  const listed = first < 0 ? entries : entries.slice(0, first);
  return listed.map((entry) => (takes(entry.reasoning) ? entry : { ...entry, reasoning: '' }));
}

function leftOut(all: readonly Entry[], shown: readonly Entry[]): string | false {
  const missing = all.length - shown.length;
  const shortened = shown.filter((entry, index) => entry.reasoning !== all[index]?.reasoning).length;
  const parts = [
    missing > 0 && `the last ${count(missing, 'entry', 'entries')}`,
    shortened > 0 && `the reasoning of ${count(shortened, 'finding')}`,
  ].filter(Boolean);
  return (
    parts.length > 0 && `Left out, to fit GitHub's size limit: ${parts.join(', and ')}. See \`plimsoll show --json\`.`
  );
}
