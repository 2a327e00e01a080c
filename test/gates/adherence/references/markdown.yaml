# Each sample is a Quarto page with a bibliography. Every key with `gone` in it must block, and no other.
- name: indented code, but not the paragraphs of a list or a footnote
  body: "Text.\n\n    @no1\n\n- item\n\n    @gone1\n\n      @no2\n\nText[^a].\n\n[^a]: Note.\n\n    @gone2\n"
- name: a line that continues a paragraph is no code
  body: "Text\n    @gone"
- name: code after a heading or a fence
  body: "# Head\n    @no1\n\n```\nx\n```\n    @no2\n\n@gone"
- name: fences in lists and quotes, and longer fences around shorter
  body: "1. x\n\n   ```r\n   @no1\n\n   @no2\n   ```\n\n> ```\n> @no3\n> ```\n\n````\n```\n@no4\n```\n````\n\n@gone"
- name: a fence that is never closed hides nothing
  body: "```\n\n@gone"
- name: a stray backtick ends with its paragraph
  body: "a ` b @gone1\n\nc ` d @gone2"
- name: a stray backtick ends with its list item
  body: "- a ` b @gone1\n- c ` d @gone2"
- name: prices are no formula
  body: From $5 as @gone1 says to $10, or $ 3 @gone2 $.
- name: HTML
  body: "<a href=\"/@no1\" title='@no2'>@gone1</a> <https://example.org/@no3>\n\n<style>\n@no4 {}\n</style>\n\n1 < 2 @gone2 > 0"
- name: link definitions and titles
  body: "[a][x] [@gone1](https://example.org/(a)/@no1 \"@no2\")\n\n[x]: https://example.org/@no3\n\n[@gone2]: said so"
- name: raw TeX
  body: "\\begin{tabular}{@no1}\n\n@no2\n\\end{tabular}\n\n\\textbf{@no3} @gone"
- name: attributes
  body: '[x]{title="@no"} {@gone}'
- name: keys in any script, and with inner punctuation
  body: "@gone_é1 @gone/a//b. @gone:2... (@gone3's) _@gone4_ x.@no é@no"
- name: a rule is no metadata
  body: "Text.\n\n---\n\nNote: @gone\n\n---\n"
- name: an example's label at the start of a wrapped line is a citation
  body: "As shown by\n@gone. It follows."
- name: typeset metadata and captions cite, and other options do not
  front: "abstract: |\n  As @gone1.\ntwitter: '@no1'\nnocite: |\n  @gone2"
  body: "```{r}\n#| fig-cap: After @gone3\n#| fig-alt: '@no2'\nx@no3\n```"
- name: cell labels in each spelling, and numbered outputs
  body: "```{r fig-a, echo=FALSE}\n```\n\n```{ojs}\n//| label: fig-b\n```\n\n```{mermaid}\n%%| label: 'fig-c'\n```\n\n@fig-a @fig-b @fig-c @fig-a-2 @fig-gone"
- name: a cell that is only shown defines nothing
  body: "```{{r}}\n#| label: fig-gone1\n```\n\n````markdown\n```{r}\n#| label: fig-gone2\n```\n````\n\n@fig-gone1 @fig-gone2"
- name: a cell that is not run or not shown may make no figure
  body: "```{r}\n#| label: fig-a\n#| eval: false\n```\n\n```{r}\n#| label: tbl-b\n#| include: false\n```\n\n@fig-a @tbl-b"
  warns: [fig-a, tbl-b]
- name: listings, callouts and spans
  body: "```{#lst-a .sql lst-cap=\"Q\"}\nx\n```\n\n::: {#tip-b .callout-tip}\nx\n:::\n\n[x]{#fig-gone}\n\n@lst-a @tip-b @fig-gone"
- name: a figure whose caption has a link and runs over lines
  body: "![A [link](b) and\nmore](a.svg){#fig-a fig-alt=\"x } y\"}\n\n@fig-a @fig-gone"
- name: an id in running text is no target
  body: "Write {#sec-gone} after it. @sec-gone"
- name: a kind of the author's making
  front: "crossref:\n  custom:\n    - {kind: float, key: vid, reference-prefix: Video}"
  body: "::: {#vid-a}\nx\n\nCaption\n:::\n\n@vid-a @vid-gone"
- name: a cell that writes Markdown may write a target
  body: "```{r}\n#| output: asis\ncat(paste0('## T {#sec-', x, '}'))\n```\n\n@sec-made @fig-gone"
  warns: [sec-made]
- name: an id must suit what it is on, and stand on its line
  body: "$$\nx\n$$\n{#eq-gone1}\n\n## Title {#nte-gone2}\n\nSo $$y$$ {#eq-a} here.\n\n@eq-gone1 @nte-gone2 @eq-a"
