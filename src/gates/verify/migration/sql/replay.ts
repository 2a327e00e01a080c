import { Catalog } from './catalog.ts';
import { grantEffects } from './replay-grants.ts';
import { routineEffects } from './replay-routines.ts';
import { tableEffects } from './replay-tables.ts';
import type { Script } from './script.ts';
import { type Name, stringIn, visit } from './tree.ts';

/** Runs the scripts on paper. A statement in a DO block is taken to run, whatever guards it. */
export function replay(scripts: readonly Script[], existing: readonly Name[]): Catalog {
  const catalog = new Catalog();
  for (const name of existing) catalog.addTable(name);
  for (const { statements } of scripts) {
    catalog.setSearchPath();
    for (const at of statements) {
      const setting = at.tree.VariableSetStmt;
      if (setting?.name === 'search_path') catalog.setSearchPath(setting.args?.map((schema) => stringIn(schema) ?? ''));
      for (const effects of [tableEffects, routineEffects, grantEffects]) visit(at.tree, effects(catalog, at));
    }
  }
  return catalog;
}
