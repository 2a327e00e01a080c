import { shellWord } from '../../domain/text.ts';
import { UNKNOWN } from '../../services/recipes/paths.ts';
import { hasCheckOption, isWatchOption, isWriteOption } from './hazards.ts';
import type { Call } from './trace.ts';

/** Options that are refused, or mean nothing, once the tool does not write. */
const ONLY_WHEN_WRITING = /^--(unsafe|unsafe-fixes|show-fixes|allow-dirty|allow-staged|exit-non-zero-on-\w+)$/;

/** `gofmt -l` exits 0 whatever it lists. With pipefail, unlike `test -z "$(…)"`, this also fails when gofmt does. */
export function failOnListed(command: string): string {
  return `${command} | (! grep .)`;
}

/** The same call of a known tool, made to report what it finds and stop. `takesFiles` if its files are added later. */
export function readOnlyForm(call: Call, takesFiles: boolean): string | undefined {
  const { tool } = call;
  if (!tool || call.words.some((word) => word.includes(UNKNOWN))) return undefined;
  if (tool.name === 'dprint fmt') return 'dprint check';
  const words = call.words.filter(
    (word) => !isWriteOption(word, call) && !isWatchOption(word, call) && !ONLY_WHEN_WRITING.test(word),
  );
  const nameLength = tool.name.split(' ').length;
  const needsFolder = !takesFiles && words.slice(nameLength).every((word) => word.startsWith('-'));
  const listsFiles = tool.language === 'go' && tool.kind === 'format';
  const [option] = tool.checksWith?.split(' ') ?? [];

  if (option && !hasCheckOption(call)) words.splice(nameLength, 0, option);
  if (tool.name === 'ruff check') words.splice(nameLength, 0, '--no-fix');
  if (tool.name === 'ng test') words.push('--watch=false');
  if (listsFiles && !words.includes('-l')) words.splice(1, 0, '-l');
  if (needsFolder && (listsFiles || /^(prettier|black|isort|shfmt|eslint)$/.test(tool.name))) words.push('.');

  // JavaScript's tools expand a glob themselves, and further than bash would. The others leave it to the shell.
  const leftToShell = (word: string): boolean => tool.language !== 'js' && /^[\w./*-]+$/.test(word);
  const command = words.map((word) => (leftToShell(word) ? word : shellWord(word))).join(' ');
  if (!listsFiles) return command;
  return takesFiles ? undefined : failOnListed(command);
}
