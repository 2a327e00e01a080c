/** Reads the output of common test runners and linters. It only places a failure: the exit code is the verdict. */

export interface Diagnostic {
  /** A test's id, or a linter's code. */
  test?: string;
  /** As printed, best first. The first that is a file of the commit is used. */
  places: Place[];
  message: string;
}

export interface Place {
  file: string;
  line?: number;
}

type Reader = (lines: readonly string[]) => Diagnostic[];

/** Cutting each line here bounds every pattern below. */
const LONGEST_LINE = 500;

const CANNOT_RUN = [
  /^g?make(?:\[\d+\])?: \*\*\* (?:\[.*\] Error 12[67]|No rule to make target .*|No targets specified.*)$/,
  /^\S*python[\d.]*: (?:No module named|can't open file) .*/,
  /^(?:npm (?:error|ERR!) (?:Missing script|could not determine executable)|error: no such command:).*/,
  /^error: (?:Justfile does not contain recipe|Failed to spawn:).*/i,
  /^\S*sh: \d+: (?:cannot|Can't) open .*/,
  /^Error \[ERR_MODULE_NOT_FOUND\]: Cannot find package .*/,
];

export function diagnosticsIn(output: string): Diagnostic[] {
  const lines = linesOf(output);
  const known = [pytest, vitest, jest, goTest, cargoTest, arrows, tsc, eslint].flatMap((read) => read(lines));
  // A traceback is full of `file:line:`, so the plain form is read only where no tool was recognised.
  return known.length > 0 ? known : plain(lines);
}

/** The line that says that a wrapper could not start what it wraps. `make` exits 2 for that, as for a failed test. */
export function failureToStart(output: string): string | undefined {
  return linesOf(output).find((line) => CANNOT_RUN.some((pattern) => pattern.test(line)));
}

function linesOf(output: string): string[] {
  return output.split('\n').map((line) => line.slice(0, LONGEST_LINE).trimEnd());
}

/** The summary names each test, and the section under the test's own name has its line. */
const pytest: Reader = (lines) => {
  const sections = new Map<string, Place[][]>();
  for (const { head, body } of blocks(lines, /^_+ (?:ERROR (?:at \w+ of|collecting) )?(\S.*?) _+$/)) {
    sections.set(`${head[1]}`, [...(sections.get(`${head[1]}`) ?? []), placesIn(body, /^(\S+\.py):(\d+):/)]);
  }
  return matches(lines, /^(?:FAILED|ERROR) ((\S+?\.py)(?:::(.+?))?)(?: - (.*))?$/).map(
    ([, test, file = '', name, message = 'failed']) => {
      const frames = sections.get(name?.replaceAll('::', '.') ?? file)?.shift() ?? [];
      return { test, message, places: [...frames.filter((frame) => frame.file === file), { file }] };
    },
  );
};

const vitest: Reader = (lines) =>
  blocks(lines, /^ FAIL {2}(?:\|[^|]+\| )?((\S+\.[cm]?[jt]sx?)(?: > .*)?)(?: \[.*\])?$/).map(({ head, body }) => ({
    test: head[1],
    message: firstOf(body),
    places: ownFirst(`${head[2]}`, placesIn(body, /^ ❯ (?:\S+ )?(\S+):(\d+):\d+$/)),
  }));

const jest: Reader = (lines) =>
  blocks(lines, /^ ?FAIL +(?:\S+ +)?(\S+\.[cm]?[jt]sx?)(?: \(.*\))?$/).flatMap((suite) =>
    blocks(suite.body, /^ {2}● (?!Console$)(.+)$/).map(({ head, body }) => ({
      test: head[1],
      message: firstOf(body),
      places: ownFirst(`${suite.head[1]}`, placesIn(body, /^ +at (?:.* \()?([^\s()]+):(\d+):\d+\)?$/)),
    })),
  );

/** A test's messages follow its `--- FAIL`; with -v they follow its `=== RUN`. A parent only repeats its subtests. */
const goTest: Reader = (lines) => {
  const parts = blocks(lines, /^(?: *--- (FAIL|PASS|SKIP):|=== (?:RUN|CONT|NAME)) +(\S+)/);
  const said = new Map<string, RegExpExecArray>();
  for (const { head, body } of parts) {
    const [first] = matches(body, /^\s+(\S+\.go):(\d+):? ?(.*)/);
    if (first && !said.has(`${head[2]}`)) said.set(`${head[2]}`, first);
  }
  const failed = parts.filter(({ head }) => head[1] === 'FAIL').map(({ head }) => `${head[2]}`);
  return failed.flatMap((test, index) => {
    const [, file, line, message] = said.get(test) ?? [];
    if (!file && failed[index + 1]?.startsWith(`${test}/`)) return [];
    return { test, message: message || 'failed', places: file ? [{ file, line: Number(line) }] : [] };
  });
};

const cargoTest: Reader = (lines) =>
  blocks(lines, /^---- (.+) stdout ----$/).map(({ head, body }) => {
    const panic = /^thread '.*panicked at (?:'.*', )?(\S+):(\d+):\d+:?$/;
    const message = firstOf(body.slice(body.findIndex((line) => panic.test(line)) + 1));
    return { test: head[1], message, places: placesIn(body, panic) };
  });

/** rustc, clippy and Ruff put the message on one line, and `--> file:line` on the next. */
const arrows: Reader = (lines) =>
  lines.flatMap((line, index) => {
    const [, code, lint, message] =
      /^(?:error(?:\[(\w+)\])?:|([A-Z]+\d+|[a-z]+(?:-[a-z]+)+):?(?: \[\*\])?) (.+)$/.exec(line) ?? [];
    const places = message ? placesIn(lines.slice(index + 1, index + 2), /^ *--> (.+?):(\d+):\d+$/) : [];
    return message && places.length > 0 ? { test: code ?? lint, message, places } : [];
  });

const tsc: Reader = (lines) =>
  matches(lines, /^(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) error (TS\d+): (.*)$/).map(
    ([, file = '', line, prettyLine, test, message = '']) => ({
      test,
      message,
      places: [{ file, line: Number(line ?? prettyLine) }],
    }),
  );

/** Warnings fail a run only under --max-warnings, and so are the cause only where there is no error. */
const eslint: Reader = (lines) => {
  const problems = (level: string): Diagnostic[] =>
    blocks(lines, /^\S.*\.\w+$/).flatMap(({ head: [file], body }) =>
      matches(body, new RegExp(`^ +(\\d+):\\d+ +${level} +(.+?)(?: {2,}(\\S+))?$`)).map(
        ([, line, message = '', test]) => ({ test, message, places: [{ file, line: Number(line) }] }),
      ),
    );
  const errors = problems('error');
  return errors.length === 0 && lines.some((line) => line.includes('too many warnings')) ? problems('warning') : errors;
};

/** `file:line: message`, with or without a column and a code: grep -n, compilers, flake8 and concise Ruff. */
const plain: Reader = (lines) =>
  matches(lines, /^([^\s:][^:]*):(\d+):(?:\d+:)? ?(?:([A-Z]+\d+) (?:\[\*\] )?)?(.*)$/)
    .filter(([, , , , message]) => !/^(?:note|info):/.test(`${message}`))
    .map(([, file = '', line, test, message = '']) => ({ test, message, places: [{ file, line: Number(line) }] }));

function matches(lines: readonly string[], pattern: RegExp): RegExpExecArray[] {
  return lines.map((line) => pattern.exec(line)).filter((match) => match !== null);
}

/** Each line that matches, with the lines up to the next that does. */
function blocks(lines: readonly string[], opening: RegExp): { head: RegExpExecArray; body: string[] }[] {
  const found: { head: RegExpExecArray; body: string[] }[] = [];
  for (const line of lines) {
    const head = opening.exec(line);
    // pytest separates the frames of one traceback with `_ _ _ _`.
    if (head && !line.startsWith('_ _ ')) found.push({ head, body: [] });
    else found.at(-1)?.body.push(line);
  }
  return found;
}

function placesIn(lines: readonly string[], pattern: RegExp): Place[] {
  return matches(lines, pattern).map(([, file = '', line]) => ({ file, line: Number(line) }));
}

/** The frames in the test's own file, else that file with no line. */
function ownFirst(file: string, frames: readonly Place[]): Place[] {
  return [...frames.filter((frame) => frame.file.endsWith(file)), { file }];
}

function firstOf(lines: readonly string[]): string {
  return lines.find((line) => line.trim())?.trim() ?? 'failed';
}
