/** A program's arguments, told apart as getopt would. */
export class Options {
  readonly operands: string[] = [];
  /** What follows `--`. With `stopAtOperand` it is in `operands` instead. */
  readonly rest: string[] = [];
  private readonly given: [name: string, value: string][] = [];

  /** `valued` lists, with spaces between, the options that take a value. */
  constructor(args: string[], valued = '', { stopAtOperand = false } = {}) {
    const takesValue = new Set(valued.split(' '));
    const words = args.values();
    for (const word of words) {
      if (word === '--') {
        for (const after of words) (stopAtOperand ? this.operands : this.rest).push(after);
      } else if (word.startsWith('--')) {
        const [name = '', ...value] = word.split('=');
        this.given.push([
          name,
          takesValue.has(name) && value.length === 0 ? (words.next().value ?? '') : value.join('='),
        ]);
      } else if (/^-./.test(word)) {
        this.readCluster(word, takesValue, words);
      } else {
        this.operands.push(word);
        if (stopAtOperand) for (const after of words) this.operands.push(after);
      }
    }
  }

  /** The options up to the first operand, which starts another command with options of its own. */
  static leading(args: string[], valued = ''): Options {
    return new Options(args, valued, { stopAtOperand: true });
  }

  has(names: string): boolean {
    return this.values(names).length > 0;
  }

  values(names: string): string[] {
    const wanted = names.split(' ');
    return this.given.filter(([name]) => wanted.includes(name)).map(([, value]) => value);
  }

  /** `-euo pipefail`, `-Cweb` */
  private readCluster(word: string, takesValue: Set<string>, words: Iterator<string>): void {
    for (let at = 1; at < word.length; at++) {
      const name = `-${word[at]}`;
      const value = takesValue.has(name) ? word.slice(at + 1).replace(/^=/, '') || (words.next().value ?? '') : '';
      this.given.push([name, value]);
      if (takesValue.has(name)) return;
    }
  }
}
