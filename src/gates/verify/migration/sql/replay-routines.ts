/** What statements do to functions and procedures. */
import type { Catalog, Routine } from './catalog.ts';
import type { Statement } from './script.ts';
import {
  as,
  each,
  findAll,
  type Handlers,
  inputsOf,
  nameOf,
  partsOf,
  stringIn,
  type Tree,
  typeOf,
  words,
} from './tree.ts';

export function isRoutine(objectType: string | undefined): boolean {
  return /^OBJECT_(?:FUNCTION|PROCEDURE|ROUTINE)$/.test(objectType ?? '');
}

/** Such a function runs only when its trigger fires: a client cannot call it. */
export function isTrigger({ defined }: Routine): boolean {
  return /^(?:event_)?trigger$/.test(typeOf(defined?.tree.CreateFunctionStmt?.returnType));
}

export function routineEffects(catalog: Catalog, at: Statement): Handlers<void> {
  const routineOf = (object?: Tree): Routine => catalog.routine(object?.ObjectWithArgs);

  function configure(routine: Routine, options: Tree[] | undefined): void {
    routine.changed = at;
    for (const { defname, arg } of each('DefElem', options)) {
      if (defname === 'security') routine.definer = as('Boolean', arg)?.boolval === true;
      if (defname === 'volatility') routine.volatility = as('String', arg)?.sval ?? 'volatile';
      const { kind, name, args } = as('VariableSetStmt', arg) ?? {};
      if (kind !== 'VAR_RESET_ALL' && name?.toLowerCase() !== 'search_path') continue;
      routine.searchPath = kind === 'VAR_SET_CURRENT' ? ['$current'] : args?.map((schema) => stringIn(schema) ?? '');
    }
  }

  function call(): void {
    const calls = [at.tree.CallStmt?.funccall ?? [], findAll('FuncCall', at.tree)].flat();
    for (const { funcname } of calls) {
      for (const routine of catalog.overloads(nameOf(words(funcname)))) catalog.calls.push({ at, routine });
    }
  }

  return {
    CreateFunctionStmt({ funcname, parameters, options }) {
      const name = catalog.place(nameOf(words(funcname)));
      const inputs = inputsOf(parameters).map(({ argType }) => typeOf(argType));
      const replaced = catalog.findRoutine(name, inputs);
      // A replacement keeps the grants, and nothing else.
      const routine = replaced ?? catalog.addRoutine(name, inputs);
      configure(
        Object.assign(routine, { defined: at, definer: false, volatility: 'volatile', searchPath: undefined }),
        options,
      );
      if (!replaced && !isTrigger(routine)) catalog.reshapings.push(at);
    },
    AlterFunctionStmt: ({ func, actions }) => configure(catalog.routine(func), actions),
    RenameStmt({ renameType, object, newname }) {
      if (isRoutine(renameType)) catalog.moveRoutine(routineOf(object), { name: newname });
    },
    AlterObjectSchemaStmt({ objectType, object, newschema }) {
      if (isRoutine(objectType)) catalog.moveRoutine(routineOf(object), { schema: newschema });
    },
    DropStmt({ removeType, objects = [] }) {
      if (isRoutine(removeType)) for (const object of objects) catalog.dropRoutine(routineOf(object));
      if (removeType !== 'OBJECT_SCHEMA') return;
      const schemas = objects.flatMap(partsOf);
      for (const routine of catalog.allRoutines()) if (schemas.includes(routine.schema)) catalog.dropRoutine(routine);
    },
    SelectStmt: call,
    CallStmt: call,
  };
}
