import { kindOfName } from '../commands/names.ts';

const MAIN = /^(format|fmt|prettier|style|lint|vet|check|type-?check|types|typing|tsc|build|tests?)$/;
const VARIANT = /^(check|format|fmt|prettier|lint|types?|unit|js|ts|css|md|eslint)$/;

const ORDER = ['format', 'lint', 'build', 'types', 'test'];

/** Of a project's scripts or targets, those that are checks by their names, the quickest kinds first. */
export function checkTasks(names: readonly string[]): string[] {
  const isCheck = (name: string): boolean => {
    const [first = '', second = '', ...more] = name.split(/[:_.-]/);
    if (MAIN.test(name)) return true;
    return more.length === 0 && first !== 'build' && MAIN.test(first) && VARIANT.test(second);
  };
  const rank = (name: string): number => ORDER.indexOf(kindOfName(name) ?? 'test');
  return names.filter(isCheck).sort((a, b) => rank(a) - rank(b) || a.length - b.length);
}
