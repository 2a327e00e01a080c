import { Refusal } from '../domain/errors.ts';
import { CLASSES, type Class, commandFor, type Hold } from '../domain/hold.ts';
import { count, oneLine } from '../domain/text.ts';
import type { Screen } from './screen.ts';

const DEFAULT: Class = 'trade-off';

/** From words such as `1=noise`, `all=misread` or just `noise`. A later word overrides an earlier one. */
export function readClasses(words: readonly string[], hold: Hold): Class[] {
  const classes = (hold.findings ?? []).map(() => DEFAULT);
  for (const word of words.flatMap((list) => list.split(','))) {
    const [, which = 'all', name = ''] = /^(?:(all|\d+)=)?(.*)$/.exec(word.trim().toLowerCase()) ?? [];
    const chosen = CLASSES.find((candidate) => candidate.replace('-', '') === name.replace('-', ''));
    if (!chosen || !classes[which === 'all' ? 0 : Number(which) - 1]) {
      const cure = `This hold has ${count(classes.length, 'finding')}; write N=CLASS, with one of ${CLASSES.join(', ')}.`;
      throw new Refusal(`Cannot classify "${oneLine(word)}". ${cure}`, commandFor(hold));
    }
    if (which === 'all') classes.fill(chosen);
    else classes[Number(which) - 1] = chosen;
  }
  return classes;
}

/** Undefined where there is nothing to classify, or nobody to ask. */
export async function askClasses(
  screen: Screen,
  { findings }: Hold,
  signal?: AbortSignal,
): Promise<Class[] | undefined> {
  if (!findings || !screen.canAsk) return undefined;
  const classes: Class[] = [];
  while (classes.length < findings.length) {
    screen.say(`\n${classes.length + 1}. ${oneLine(findings[classes.length] ?? '')}`);
    const typed = (await screen.ask(`${CLASSES.join(', ')}? (Enter: ${DEFAULT}) `, signal)).toLowerCase() || DEFAULT;
    classes.push(...CLASSES.filter((name) => name.startsWith(typed)));
  }
  return classes;
}
