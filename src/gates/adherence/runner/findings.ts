import { posix } from 'node:path';
import { clip, oneLine } from '../../../domain/text.ts';
import { type MechanicalFinding, RUNNER_RULE } from '../verdict.ts';
import type { Declaration } from './declaration.ts';
import { diagnosticsIn, type Place } from './diagnostics.ts';

export interface Ran {
  declaration: Declaration;
  /** How it ended: `exited 1`. */
  reason: string;
  output: string;
  /** The workspace's folder, and the commit's files. */
  dir: string;
  paths: readonly string[];
}

/** At least one finding for a command that failed. What names no file of the commit stands on the declaration. */
export function findingsOf(ran: Ran): MechanicalFinding[] {
  const { command, file, line } = ran.declaration;
  const locate = locator(ran);
  const finding = (test: string, message: string, place: Place = { file, line }): MechanicalFinding => ({
    rule: RUNNER_RULE,
    severity: 'blocking',
    test: clip(oneLine(test), 300),
    ...place,
    message: clip(oneLine(message), 500),
  });
  const findings = diagnosticsIn(ran.output).flatMap(({ test, places, message }) => {
    const [place] = places.flatMap(locate);
    // With no id and no file, it was only a line that looked like a diagnostic, such as a time of day.
    return test || place ? finding(test ?? command, test ? `${test}: ${message}` : message || command, place) : [];
  });
  const distinct = [...new Map(findings.map((one) => [JSON.stringify(one), one])).values()];
  return distinct.length > 0 ? distinct : [finding(command, `The adherence command \`${command}\` ${ran.reason}.`)];
}

/** A tool prints a path from its own folder, which may be unknown. Then only one file must end with it. */
function locator({ dir, paths, declaration }: Ran): (place: Place) => Place[] {
  const byName = new Map<string, string[]>();
  for (const path of paths) {
    const name = posix.basename(path);
    if (!byName.get(name)?.push(path)) byName.set(name, [path]);
  }
  return ({ file: printed, line }) => {
    const namesakes = byName.get(posix.basename(printed)) ?? [];
    const exact = posix.relative(dir, posix.resolve(dir, declaration.cwd ?? '.', printed));
    const [file, rival] = namesakes.includes(exact)
      ? [exact]
      : namesakes.filter((path) => `/${path}`.endsWith(`/${posix.normalize(printed)}`));
    return file && !rival ? [{ file, line }] : [];
  };
}
