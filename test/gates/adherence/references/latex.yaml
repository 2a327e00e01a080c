# Each sample is an article. Every key with `gone` in it must block, and no other. `warns` lists the keys of warnings.
- name: a macro with an optional argument and its default
  preamble: \newcommand{\see}[2][sec]{\ref{#1:#2}}
  body: \label{sec:a}\label{fig:b} \see{a} \see[fig]{b} \see{gone}
- name: a macro that ends in a command takes the arguments after it
  preamble: \newcommand{\see}{\ref} \let\look=\pageref \NewCommandCopy{\peek}{\ref}
  body: \label{a} \see{a} \see{gone1} \look{gone2} \peek{gone3}
- name: a macro that drops its argument hides references and labels
  preamble: \newcommand{\ignore}[1]{} \newcommand{\draft}[1]{\ignore{#1}}
  body: \ignore{\ref{no1}} \draft{\ref{no2}\label{gone}} \ref{gone}
- name: a macro that is never used neither refers nor defines
  preamble: \newcommand{\unused}{\ref{no}\label{gone}}
  body: \ref{gone}
- name: a macro may be nested in its own argument
  preamble: \newcommand{\both}[2]{\ref{#1}#2}
  body: \both{gone1}{\both{gone2}{}}
- name: delimited parameters, and definitions made by a macro
  preamble: |
    \def\pair(#1,#2){\ref{#1:#2}}
    \newcommand{\maker}[1]{\expandafter\newcommand\csname #1ref\endcsname[1]{\ref{#1:##1}}}
    \maker{fig}
  body: \label{a:b}\label{fig:c} \pair(a,b) \pair(a,gone1) \figref{c} \figref{gone2}
- name: xparse arguments
  preamble: \NewDocumentCommand{\topic}{s o m}{\section{#3}\IfValueT{#2}{\label{#2}}\IfBooleanT{#1}{\ref{gone}}}
  body: \topic[a]{A} \topic*{B} \ref{a}
- name: an environment that labels itself
  preamble: \newenvironment{claim}[1]{\label{claim:#1}}{\ref{gone1}}
  body: \begin{claim}{a}x\end{claim} \ref{claim:a} \ref{claim:gone2}
- name: a starred macro written with the kernel's tests
  preamble: \makeatletter\def\see{\@ifstar\see@page\see@ref}\def\see@page#1{\pageref{p:#1}}\def\see@ref#1{\ref{r:#1}}\makeatother
  body: \label{p:a}\label{r:b} \see*{a} \see{b} \see*{gone}
- name: a redefined label still labels
  preamble: \let\oldlabel\label \renewcommand{\label}[1]{\oldlabel{#1}}
  body: \label{a} \ref{a} \ref{gone}
- name: a command of the author's may have the name of a package's
  preamble: \newcommand{\cref}[1]{\ref{ch:#1}} \newcommand{\vref}{v_0}
  body: \label{ch:a} \cref{a} \cref{gone} $\vref{}^2$
- name: a constant in a key is put in
  preamble: \newcommand{\area}{tides}
  body: \label{\area:a} \ref{tides:a} \ref{\area:gone}
- name: a label computed from a counter makes the references of its shape warnings
  body: \section{A}\label{sec:\arabic{section}} \ref{sec:1} \ref{fig:gone} \ref{sec:\thesection}
  warns: ["sec:1", "sec:…"]
- name: switches
  preamble: \newif\ifdraft \newif\iflong \longtrue
  body: \ifdraft\ref{no1}\label{gone1}\else\label{a}\fi \iflong\ref{gone2}\else\ref{no2}\fi \ref{a} \ref{gone1}
- name: toggles and booleans
  preamble: \usepackage{etoolbox,ifthen} \newtoggle{x} \newboolean{y} \setboolean{y}{true}
  body: \iftoggle{x}{\ref{no1}}{\ref{gone1}} \ifthenelse{\boolean{y}}{\ref{gone2}}{\ref{no2}}
- name: conditions nest in dead text, where an arrow and \ifthenelse are none
  preamble: \usepackage{ifthen}
  body: \iffalse $a \iff b$ \ifx ab \else \fi \ifthenelse{}{}{} \ref{no1} \fi \if0 \ref{no2} \fi \ref{gone}
- name: a switch set under an undecided condition hides nothing
  preamble: \newif\ifshort \ifdefined\nothing \shorttrue \fi
  body: \ifshort\else\ref{gone}\fi
- name: a reference that is tested for
  preamble: \makeatletter\newcommand{\maybe}[1]{\@ifundefined{r@#1}{}{\ref{#1}}}\makeatother
  body: \maybe{absent} \ref{gone}
  warns: [absent]
- name: text after the end of a file or of the document
  body: "\\input{part} \\ref{gone2}\n\\end{document}\n\\ref{no2}\\label{gone2}"
  files: { part.tex: "\\endinput \\ref{gone1}\n\\ref{no1}" }
- name: an include guard does not end a file that is read once
  body: \input part
  files: { part.tex: "\\ifdefined\\loaded\\endinput\\fi\n\\ref{gone}" }
- name: a percent sign in an address or after a line break
  preamble: \usepackage{hyperref}
  body: "\\url{a%20b} \\ref{gone1} \\href{a%20b}{\\ref{gone2}} x\\\\% \\ref{no}\n\\hyperref[gone3]{x}"
- name: verbatim of the author's making
  preamble: |
    \usepackage{listings,fancyvrb,comment,environ}
    \lstnewenvironment{code}{}{} \DefineVerbatimEnvironment{shell}{Verbatim}{} \excludecomment{answer}
    \NewEnviron{aside}{}
  body: |
    \begin{code}
    \ref{no1}
    \end{code}
    \begin{shell}
    \ref{no2}
    \end{shell}
    \begin{answer}
    \ref{no3}
    \end{answer}
    \begin{aside}\ref{no4}\end{aside}
    \lstinline|\ref{no5}| \DefineShortVerb{\|} |\ref{no6}| \ref{gone}
- name: a label in a listing counts where the listing escapes to LaTeX
  preamble: \usepackage{listings}
  body: |
    \begin{lstlisting}
    \label{gone}
    \end{lstlisting}
    \begin{lstlisting}[escapechar=!]
    x !\label{line}!
    \end{lstlisting}
    \ref{line} \ref{gone}
- name: the label option of a list is no label
  preamble: \usepackage{enumitem}
  body: \begin{enumerate}[label=gone]\item x\end{enumerate} \ref{gone}
- name: references in optional arguments
  preamble: \newtheorem{claim}{Claim}
  body: \begin{claim}[After \ref{gone1}]x\end{claim} \cite[see \ref{gone2}]{gone3}
- name: labels that packages define
  preamble: \usepackage{lastpage}
  body: \pageref{LastPage} \pageref{gone}
- name: cleveref strips the braces of an item
  preamble: \usepackage{cleveref}
  body: \section{A}\label{a} \cref{{a}} \cpageref{a,gone}
- name: a class that stores the title
  preamble: \makeatletter\def\title#1{\gdef\@title{#1}}\makeatother\title{\ref{gone}}
  body: \maketitle
- name: a file that is read only if it exists
  body: \InputIfFileExists{part}{}{} \InputIfFileExists{absent}{}{} \IfFileExists{absent}{\input{absent}}{\ref{gone}} \ref{a}
  files: { part.tex: '\label{a}' }
- name: \subimport starts from the folder of the import
  preamble: \usepackage{import}
  body: \import{a/}{one} \ref{deep} \ref{gone}
  files: { a/one.tex: '\subimport{b/}{two}', a/b/two.tex: '\input{three}', a/b/three.tex: '\label{deep}' }
- name: a subfile finds its own inputs, and ends only itself
  preamble: \usepackage{subfiles}
  body: \subfile{a/one} \ref{deep} \ref{gone}
  files:
    a/one.tex: \documentclass[../main]{subfiles}\begin{document}\input{two}\end{document}
    a/two.tex: \label{deep}
- name: a computed include may supply the labels of the files that fit it
  body: \section{A}\input{ch\arabic{section}} \ref{inside} \ref{gone}
  files: { ch1.tex: '\label{inside}', other.tex: '\label{gone}' }
  warns: [inside]
- name: BibTeX finds entries that look commented out
  body: \cite{a,b,gone}\bibliographystyle{plain}\bibliography{refs}
  files: { refs.bib: "% @misc{a, title={T}}\n@comment{ @misc{b, title={T}} }\n@misc{c, note={@misc{gone, x}}}" }
- name: a definition that ends with its group hides nothing afterwards
  preamble: |
    \usepackage{hyperref,cleveref} \newcommand{\see}[1]{\ref{#1}} \newenvironment{quiet}{\def\emph##1{}}{}
    \pdfstringdefDisableCommands{\def\cref#1{#1}\let\see\relax}
  body: |
    {\renewcommand{\footnote}[1]{\label{none}}} \begingroup\def\see{}\endgroup \begin{quiet}\end{quiet}
    \begin{center}\def\textbf#1{}\end{center}
    \cref{gone1} \see{gone2} \footnote{\ref{gone3}} \emph{\ref{gone4}} \textbf{\ref{gone5}}
