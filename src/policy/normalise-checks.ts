import { parseDuration } from '../domain/duration.ts';
import { clip, oneLine } from '../domain/text.ts';
import { type Draft, quoted, refusalAt, suggestion } from './draft.ts';
import type { Check } from './policy.ts';
import type { WrittenCheck, WrittenPolicy } from './schema.ts';

export function normaliseChecks(written: WrittenPolicy['checks'], timeoutMs: number, draft: Draft): Check[] {
  const full = written.map((check): WrittenCheck => {
    return typeof check === 'string' ? { run: check, needs: [], env: {} } : check;
  });
  const nameFor = namer(full, draft);
  const checks = full.map(({ name, timeout, ...check }, index): Check => {
    requireCommand(check.run, index, draft);
    return {
      ...check,
      name: name === undefined ? nameFor(check.run) : oneLine(name),
      needs: check.needs.map(oneLine),
      timeoutMs: timeout === undefined ? timeoutMs : (parseDuration(timeout) as number),
    };
  });
  requireKnownNeeds(checks, draft);
  requireNoCycle(checks, draft);
  return checks;
}

/** Bash exits 0 on a comment, so a check with nothing else in it would pass. */
function requireCommand(run: string, index: number, draft: Draft): void {
  const lines = run.split('\n').map(oneLine);
  const code = lines.filter((line) => line !== '' && !line.startsWith('#'));
  if (code.some((line) => !/^<[^<>]*>(\s+#.*)?$/.test(line))) return;
  const kind = code.length === 0 ? 'a comment' : 'a placeholder';
  const message = `the check ${quoted(run)} is only ${kind}, so it checks nothing. Replace it with a command.`;
  throw refusalAt(draft, ['checks', index, 'run'], message);
}

/** Reserves the names that the author gave, and returns a source of distinct names for the other checks. */
function namer(checks: WrittenCheck[], draft: Draft): (run: string) => string {
  const taken = new Set<string>();
  for (const [index, { name }] of checks.entries()) {
    if (name === undefined) continue;
    if (taken.has(oneLine(name))) {
      throw refusalAt(draft, ['checks', index, 'name'], `two checks are named ${quoted(name)}. Rename one of them.`);
    }
    taken.add(oneLine(name));
  }

  const uses = new Map<string, number>();
  return (run) => {
    const command = oneLine(run);
    let use = uses.get(command) ?? 1;
    let name = command;
    while (taken.has(name)) name = `${command} (${++use})`;
    uses.set(command, use);
    taken.add(name);
    return name;
  };
}

function requireKnownNeeds(checks: Check[], draft: Draft): void {
  const names = new Set(checks.map(({ name }) => name));
  for (const [index, { name, needs }] of checks.entries()) {
    const unknown = needs.find((need) => !names.has(need));
    if (unknown === undefined) continue;
    const cure = suggestion(unknown, [...names], 'checks');
    const message = `${quoted(name)} needs ${quoted(unknown)}, and no check has that name. ${cure}`;
    throw refusalAt(draft, ['checks', index, 'needs', needs.indexOf(unknown)], message);
  }
}

/** Depth first, with a stack of its own: a long chain of needs must not overflow the real one. */
function requireNoCycle(checks: Check[], draft: Draft): void {
  const unvisited = new Map(checks.map(({ name, needs }) => [name, needs.values()]));
  for (const start of checks) {
    const trail = [start.name];
    const onTrail = new Set(trail);
    for (let name = trail.at(-1); name !== undefined; name = trail.at(-1)) {
      const need: string | undefined = unvisited.get(name)?.next().value;
      if (need === undefined) {
        onTrail.delete(name);
        trail.pop();
      } else if (onTrail.has(need)) {
        const cycle = clip([...trail.slice(trail.indexOf(need)), need].map(quoted).join(' needs '), 400);
        const index = checks.findIndex((check) => check.name === name);
        throw refusalAt(draft, ['checks', index, 'needs'], `'needs' forms a cycle: ${cycle}. Remove one of these.`);
      } else {
        onTrail.add(need);
        trail.push(need);
      }
    }
  }
}
