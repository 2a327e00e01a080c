import { createInterface } from 'node:readline/promises';
import { isUnfinished, type Result } from '../domain/result.ts';
import { oneLine } from '../domain/text.ts';
import { type Paint, painter, renderHeading, renderStep, renderVerdict } from '../reports/terminal.ts';

const REDRAW_MS = 100;

/** Where a command's words go. With `--json`, stdout is kept for the one object and all else goes to stderr. */
export class Screen {
  readonly paint: Paint;
  /** Whether a person is at both ends. */
  readonly isTerminal = process.stdin.isTTY === true && process.stdout.isTTY === true;
  #out: NodeJS.WriteStream;
  #isLive: boolean;
  #forStdout?: (result: Result) => string;
  readonly #said = new Set<string>();
  #live?: { clear(): void; timer: NodeJS.Timeout };
  #concluded?: Result;

  constructor(
    readonly json: boolean,
    env: NodeJS.ProcessEnv,
  ) {
    this.#out = json ? process.stderr : process.stdout;
    this.#isLive = this.#out.isTTY === true && env.TERM !== 'dumb';
    this.paint = painter(this.#isLive && !env.NO_COLOR);
  }

  /** Keeps stdout for the result in another format. What a person would read goes to stderr. */
  reserveStdout(render: (result: Result) => string): void {
    this.#forStdout = render;
    this.#out = process.stderr;
    this.#isLive &&= process.stderr.isTTY === true;
  }

  say(text: string): void {
    this.#live?.clear();
    this.#out.write(`${text}\n`);
  }

  /** Shows what is new in a run: each step once it has ended, and on a terminal the others with their time so far. */
  async progress(result: Result): Promise<void> {
    const { run, steps, notes, status, reason } = result;
    if (run && result.startedAt) this.#once(run, renderHeading(result, this.paint));
    for (const note of notes) this.#once(note, this.paint('dim', `  ${oneLine(note)}`));
    if (status === 'running' && reason.startsWith('waiting')) this.#once(reason, `  ${oneLine(reason)}`);
    const open = steps.filter(isUnfinished);
    for (const [index, step] of steps.entries()) {
      if (!open.includes(step)) this.#once(`${run} ${index}`, renderStep(step, this.paint));
    }
    this.#stopLive();
    if (!this.#isLive || status !== 'running' || open.length === 0) return;
    const { createLogUpdate } = await import('log-update');
    const redraw = createLogUpdate(this.#out, { showCursor: true });
    const draw = (): void => redraw(open.map((step) => renderStep(step, this.paint)).join('\n'));
    this.#live = { clear: redraw.clear, timer: setInterval(draw, REDRAW_MS) };
    draw();
  }

  /** The rest of a result: its open steps, its findings and flags, its verdict and the next command. */
  async conclude(result: Result): Promise<void> {
    if (this.#concluded === result) return;
    this.#concluded = result;
    await this.progress(result);
    this.#stopLive();
    if (this.json) return void process.stdout.write(`${JSON.stringify(result, null, 2)}\n`);
    for (const step of result.steps.filter(isUnfinished)) this.say(renderStep(step, this.paint));
    const verdict = renderVerdict(result, this.paint);
    const out = result.status === 'refused' || (result.status === 'error' && !result.run) ? process.stderr : this.#out;
    if (verdict) out.write(`${result.steps.length > 0 ? '\n' : ''}${verdict}\n`);
    if (this.#forStdout) process.stdout.write(this.#forStdout(result));
  }

  /** Whether a question may be put. A program that reads JSON is never asked one. */
  get canAsk(): boolean {
    return this.isTerminal && this.#out === process.stdout;
  }

  /** A line from the person; empty if they end the input or the signal fires. */
  async ask(question: string, signal?: AbortSignal): Promise<string> {
    // Left in the terminal's own line mode, so that Ctrl-C stays a signal.
    const lines = createInterface({ input: process.stdin, terminal: false, signal });
    process.stdout.write(question);
    try {
      for await (const line of lines) return line.trim();
      process.stdout.write('\n');
      return '';
    } finally {
      lines.close();
    }
  }

  #once(key: string, line: string): void {
    if (this.#said.has(key)) return;
    this.#said.add(key);
    this.say(line);
  }

  #stopLive(): void {
    this.#live?.clear();
    clearInterval(this.#live?.timer);
    this.#live = undefined;
  }
}
