// A mathematics book of any size, the same every time: prose, theorems, equations, citations and references.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const WORDS = `the of a and is to in that we for every space map function type such there exists by it follows from this
  equivalence structure continuous induction therefore suppose given construct element unique natural`.split(/\s+/);
const SECTIONS = 12;
const RESULTS = 8;
const SOURCES_PER_CHAPTER = 10;

const PREAMBLE = String.raw`\documentclass{book}
\usepackage{amsmath,amssymb,amsthm}
\usepackage[numbers]{natbib}
\usepackage{hyperref}
\usepackage{cleveref}
\newtheorem{theorem}{Theorem}[chapter]
\newcommand{\norm}[1]{\left\lVert #1 \right\rVert}
\newcommand{\R}{\mathbb{R}}
\newcommand{\thmref}[1]{Theorem~\ref{thm:#1}}`;

/** The one reference that leads nowhere. Both tools must find it, and no other. */
export const PLANTED = 'thm:planted';

/** Writes the book, and gives the size of its sources in bytes. */
export async function writeBook(dir, chapters) {
  let seed = 1;
  const pick = (n) => {
    seed = (seed * 48271) % 2147483647;
    return seed % n;
  };
  const times = (n, make) => Array.from({ length: n }, (_, index) => make(index));
  const words = (n) => times(n, () => WORDS[pick(WORDS.length)]).join(' ');
  const anyResult = () => `${pick(chapters)}-${pick(SECTIONS)}-${pick(RESULTS)}`;
  const result = (id) => String.raw`${words(30)} \cref{thm:${anyResult()}} ${words(20)} $\norm{f(x)} \le \alpha_n$
${words(25)} \citep[p.~${pick(300)}]{source${pick(chapters * SOURCES_PER_CHAPTER)}}. % ${words(5)}

\begin{theorem}\label{thm:${id}}
For $x \in \R^n$ ${words(20)}
\begin{equation}\label{eq:${id}}
  \sum_{k=0}^{n} \frac{\norm{x_k}^2}{k!} \le \int_0^1 g(t) \, dt.
\end{equation}
\end{theorem}
\begin{proof}
By \thmref{${anyResult()}} and \eqref{eq:${anyResult()}}, ${words(40)}.
\end{proof}
`;
  const section = (id) => `\\section{${words(3)}}\n${times(RESULTS, (n) => result(`${id}-${n}`)).join('\n')}`;
  const chapter = (id) => `\\chapter{${words(3)}}\n${times(SECTIONS, (n) => section(`${id}-${n}`)).join('\n')}`;
  const entry = (n) => `@book{source${n}, author={{Group ${n}}}, title={${words(6)}}, publisher={Press}, year=2000}`;

  const files = [
    ...times(chapters, (n) => [`chapter${n}.tex`, chapter(n)]),
    ['sources.bib', times(chapters * SOURCES_PER_CHAPTER, entry).join('\n')],
    [
      'book.tex',
      [
        PREAMBLE,
        '\\begin{document}',
        `See \\ref{${PLANTED}}.`,
        ...times(chapters, (n) => `\\input{chapter${n}}`),
        '\\bibliographystyle{plainnat}\\bibliography{sources}',
        '\\end{document}\n',
      ].join('\n'),
    ],
  ];
  await mkdir(dir, { recursive: true });
  await Promise.all(files.map(([name, text]) => writeFile(join(dir, name), text)));
  return files.reduce((bytes, [, text]) => bytes + text.length, 0);
}
