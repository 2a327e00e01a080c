import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { extractCriteria } from '../../../../src/gates/verify/qa/criteria.ts';

const TWO = ['Has a header', 'Is sorted'];
const LIST = '- Has a header\n- Is sorted';
const section = (body: string) =>
  `Intro.\n\n- not this\n\n## Acceptance criteria\n${body}\n\n## Design\n- [ ] nor this`;

test.each([
  '## Acceptance Criteria',
  '### ✅ Acceptance criteria (draft) ###',
  '## 3. ACCEPTANCE CRITERIA:',
  '## Acceptance criteria: export',
  '## Acceptance criteria — export',
  '##Acceptance Criteria',
  'Acceptance criteria\n---',
  'h2. Acceptance criteria',
  '<details><summary><b>Acceptance criteria</b></summary>\n',
  '**Acceptance criteria**',
  '**Acceptance criteria:**',
  '__AC__:',
  'ACs:',
  'A/C',
  'Acceptance Criteria',
  'Definition of Done (DoD):',
  'Done when…',
  'This ticket is done when:',
  '## Success criteria',
  '1. Acceptance criteria',
])('%j opens the criteria', (title) => {
  expect(extractCriteria(`Why:\n- not this\n\n${title}\n${LIST}\n\n# Other\n- nor this`)).toEqual(TWO);
});

test.each([
  '- [ ] Has a header\n- [x] Is sorted',
  '[ ] Has a header\n☑ Is sorted',
  '* \\[ \\] Has a header\n* \\[X\\] Is sorted',
  '1. Has a header\n\n2) Is sorted',
  'a) Has a header\nb) Is sorted',
  '• Has a header\n•Is sorted',
  '\n    - Has a header\n    - Is sorted',
  '> - Has a header\n> - Is sorted',
  'AC1: Has a header\nAC2: Is sorted',
  '- **AC-1:** Has a header\n- **AC-2** – Is sorted',
  '**AC1: Has a header**\n\n**AC2: Is sorted**',
  '### AC1: Has a header\n### AC2: Is sorted',
  '| # | Criterion | Status |\n|---|---|---|\n| 1 | Has a header | open |\n| 2 | Is sorted | |',
  'Has a header\nIs sorted',
  'Has a\nheader\n\nIs sorted',
  '- Has a\n  header\n- Is\nsorted',
  `All of the following must hold.\n${LIST}\n\nThanks!`,
  '### Design\n- Has a header\n\n**Order**\n- Is sorted',
  `Note: only for CSV\nand for TSV\n${LIST}`,
  `${LIST}\nOut of scope:\n- Excel`,
  `${LIST}\n- Out of scope:\n  - Excel`,
  `${LIST}\n\n### Non-goals\n#### Formats\n- [ ] Excel`,
  `${LIST}\n\n**Notes**\n- ask first`,
  `${LIST}\n- ~~Opens in Excel~~\n- Is sorted`,
  `<!-- such as:\n\n- Loads fast\n## Other\n-->\n- Has a header <!-- why\n- no -->\n- Is sorted`,
  '- Has a header\n```yaml\n# Other\n- run: x\n```\n- Is sorted',
])('%j is two criteria', (body) => {
  expect(extractCriteria(section(body))).toEqual(TWO);
});

test.each([
  ['- Exports:\n  - CSV\n    1. quoted\n  - TSV\n- Is sorted', ['Exports: CSV; quoted; TSV', 'Is sorted']],
  ['AC1: Exports\n- CSV\n- TSV\n\nAC2: Is sorted', ['Exports: CSV; TSV', 'Is sorted']],
  ['### AC1\n\nHas a header\n\n### AC2\n- Is sorted', TWO],
  [`${LIST}\n\nIt must also work offline.`, [...TWO, 'It must also work offline.']],
  ['- Strips `<!--` marks\n- Keeps `-->`', ['Strips `<!--` marks', 'Keeps `-->`']],
  ['- When empty, it says so\n- When full, it pages', ['When empty, it says so', 'When full, it pages']],
  ['- Notes: are saved\n- Design\n- 导出有表头', ['Notes: are saved', 'Design', '导出有表头']],
  [
    '| Given | When | Then |\n|-|-|-|\n| a cart | I pay | it empties |',
    ['Given a cart | When I pay | Then it empties'],
  ],
])('%j is read whole', (body, criteria) => {
  expect(extractCriteria(section(body))).toEqual(criteria);
});

test.each([
  ['Acceptance criteria: Has a header', ['Has a header']],
  ['Acceptance criteria: Has a header\n- Is sorted', TWO],
  [`Done when all of the following hold\n${LIST}`, TWO],
  [`AC:\n- Out of scope: formats\n  - Excel\n${LIST}`, TWO],
  ['AC:\n- Out of scope calls fail\n- Follow-up: is sent', ['Out of scope calls fail', 'Follow-up: is sent']],
  ['Done when the build is green.', ['the build is green.']],
  ['AC:\n- Has a header\nEdge cases:\n- Is sorted\nTechnical details:\n- use a stream', TWO],
  ['- Why\n  - speed\n- Acceptance criteria\n  - Has a header\n  - Is sorted\n- Plan\n  - later on', TWO],
  ['## AC\n- Has a header\n## Plan\n- no\n## Definition of done\n- Is sorted', TWO],
  ['| ID | Acceptance criterion |\n|-|-|\n| A | Has a header |\n| B | Is sorted |', TWO],
  ['<!-- never closed\n\nAC1: Has a header\nAC2: Is sorted', TWO],
])('%j', (ticket, criteria) => {
  expect(extractCriteria(ticket)).toEqual(criteria);
});

describe.each([
  ['in a section', section],
  ['anywhere', (body: string) => `Given the deadline, we cut Excel.\n\n${body}`],
])('scenarios %s', (_, ticket) => {
  const PAY = 'Given a cart When I pay Then it empties';
  const WAIT = 'Given a cart And a coupon When I wait Then it stays';
  const steps = (scenario: string, mark = '') => mark + scenario.replace(/ (?=When|Then|And)/g, `\n${mark}`);

  test.each([
    [`${steps(PAY)}\n${steps(WAIT)}`, [PAY, WAIT]],
    [`${steps(PAY, '- ')}\n${steps(WAIT, '- ')}`, [PAY, WAIT]],
    [`${steps(PAY, '\n')}\n\n1. ${WAIT}`, [PAY, WAIT]],
    ['**Given** a cart\n**When** I pay\n**Then** it empties', ['**Given** a cart **When** I pay **Then** it empties']],
    [
      `### Scenario 1: pay\n${steps(PAY)}\n\nScenario: wait\n${steps(WAIT, '- ')}`,
      [`Scenario 1: pay ${PAY}`, `Scenario: wait ${WAIT}`],
    ],
    [`\`\`\`\n${steps(PAY)}\n\`\`\``, [PAY]],
    [
      `~~~gherkin\nFeature: Cart\n As a buyer\n Background:\n  Given a shop\n @web\n Scenario: pay\n${steps(PAY, '  ')}\n # slow\n Scenario Outline: wait\n${steps(WAIT, '  ')}\n Examples:\n | n |\n~~~`,
      [`Scenario: pay ${PAY}`, `Scenario Outline: wait ${WAIT} Examples: | n |`],
    ],
  ])('%j', (body, criteria) => {
    expect(extractCriteria(ticket(body))).toEqual(criteria);
  });
});

test('with no section, checkboxes count wherever they stand, unless out of scope', () => {
  const ticket = '- CSV\n  - [ ] Has a header\n\n## Plan\n- [x] Is sorted\n- a bullet\n\n## Out of scope\n- [ ] Excel';
  expect(extractCriteria(ticket)).toEqual(TWO);
});

test.each([
  '',
  'Make it faster.\n- somehow',
  '```md\n## Acceptance criteria\n- [ ] Has a header\n```',
  section('<!-- - [ ] Has a header -->'),
  section('_No response_'),
  section('- [ ]\n- [ ] TBD\n- [ ] ...\n- Criterion 1\n- <what must hold>\n- [first criterion]\n- {{ac}}\n- N/A'),
  section('Given [context]\nWhen [action]\nThen [outcome]'),
])('%j has no criteria', (ticket) => {
  expect(extractCriteria(ticket)).toEqual([]);
});

test('every item is found in order, whatever its marker and the line ends', () => {
  const texts = fc.uniqueArray(fc.stringMatching(/^Shows( [a-z]{1,8}){1,5}$/), { minLength: 1 });
  const marker = fc.constantFrom('- ', '* [ ] ', '1. ', '• ', 'AC1: ');
  fc.assert(
    fc.property(
      texts,
      marker,
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom('', '\ufeff'),
      (items, mark, end, bom) => {
        const ticket = bom + ['# AC', ...items.map((item) => mark + item), 'Out of scope:', '- Excel'].join(end);
        expect(extractCriteria(ticket)).toEqual(items);
      },
    ),
    { seed: 1 },
  );
});

const PIECES = ['\n', '\n\n', ' ', '\t', '- ', '[ ] ', '# ', 'AC:', 'AC1', '**', '`', '```', '<!--', '-->', '|', '|-|'];
const WORDS = ['> ', '[', '<', '(', '~~', 'Given a', 'Then b', 'Scenario: ', 'word', '---', '1.'];

test('any text gives trimmed single lines', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...PIECES, ...WORDS), { size: 'medium' }), (pieces) => {
      for (const criterion of extractCriteria(pieces.join(''))) expect(criterion).toMatch(/^\S(.*\S)?$/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
