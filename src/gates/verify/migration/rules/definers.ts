/** S1 to S8: SECURITY DEFINER functions. */
import { label, type Routine } from '../sql/catalog.ts';
import { isTrigger } from '../sql/replay-routines.ts';
import type { Statement } from '../sql/script.ts';
import { checkBody } from './definer-bodies.ts';
import { type Facts, finding, type Notes } from './notes.ts';

const TIGHT_PATH = ['', 'public', 'pg_catalog', 'pg_temp'];

export function* checkDefiners(facts: Facts): Notes {
  // These were taken to run, but a condition in their DO block may say otherwise.
  const guarded = facts.statements.some(({ inBlock, tree }) => inBlock && (tree.GrantStmt || tree.AlterFunctionStmt));
  for (const routine of facts.catalog.allRoutines()) {
    const { definer, changed } = routine;
    if (!definer || !changed?.source.inBranch) continue;
    yield* checkSearchPath(routine, changed, facts);
    yield* checkExecutors(routine, changed, facts);
    yield* checkBody(routine, changed, facts.parser);
    if (guarded) yield* ['S1', 'S2'] as const;
    yield* ['S3', 'S4', 'S5', 'S6', 'S7', 'S8'] as const;
  }
}

function* checkSearchPath(routine: Routine, at: Statement, { mayHide }: Facts): Notes {
  const { searchPath, defined } = routine;
  if (searchPath) {
    // Whether another schema is safe depends on who can create objects in it.
    if (!searchPath.every((schema) => TIGHT_PATH.includes(schema))) yield 'S1';
  } else if (!defined || mayHide(/search_path/i)) {
    yield 'S1';
  } else {
    const message = `${label(routine)} runs as its owner with the caller's search_path, so a caller can shadow what it uses.`;
    yield finding('S1', at, message, "Add SET search_path = public, pg_temp; or '', with every name qualified.");
  }
}

function* checkExecutors(routine: Routine, at: Statement, { mayHide }: Facts): Notes {
  const { name, executors, defined } = routine;
  if (!executors.has('public')) {
    // With no grant only the owner can call it, which suits a scheduled job and not a client.
    if (executors.size === 0 && !isTrigger(routine)) yield 'S2';
  } else if (!defined || isTrigger(routine) || mayHide(/\brevoke\b/i, name)) {
    yield 'S2';
  } else {
    const remedy = `REVOKE EXECUTE ON FUNCTION ${label(routine)} FROM PUBLIC, then grant it to the role that needs it.`;
    yield finding('S2', at, `${label(routine)} runs as its owner, and PUBLIC can execute it.`, remedy);
  }
}
