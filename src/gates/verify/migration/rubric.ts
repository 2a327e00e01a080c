export type Severity = 'Critical' | 'High' | 'Medium' | 'Low';

export interface RubricItem {
  id: string;
  holds: string;
  /** Of its worst case. */
  severity: Severity;
  /** Whether code can decide it with no model. */
  mechanical: 'yes' | 'partly' | 'no';
}

const ITEMS = [
  ['M1', 'Medium', 'yes', 'The migration can be run again without failing or doing damage.'],
  ['M2', 'High', 'partly', 'Where a table or column is dropped, it is written down what becomes of its data.'],
  ['M3', 'High', 'yes', 'Existing rows get a value for a new NOT NULL column, from a default or a backfill.'],
  ['M4', 'Medium', 'yes', 'Every foreign key has an explicit ON DELETE action.'],
  [
    'M5',
    'Critical',
    'yes',
    'Every new table has row-level security enabled, and a policy (Medium if only that is missing).',
  ],
  ['M6', 'Low', 'yes', 'An extension that has versions is pinned to one.'],
  ['M7', 'Medium', 'yes', 'The generated types change in the same diff as the schema.'],
  [
    'M8',
    'Medium',
    'yes',
    "A new migration is named in the project's pattern and sorts last, and merged ones are left alone.",
  ],

  [
    'R1',
    'High',
    'partly',
    "A policy knows the caller from auth.uid() or the project's equivalent, never from the database role.",
  ],
  [
    'R2',
    'Medium',
    'yes',
    'A policy states USING for the rows that it reads, and WITH CHECK for the rows that it writes.',
  ],
  ['R3', 'High', 'partly', "A policy's condition admits only the people that it is meant for."],
  [
    'R4',
    'High',
    'no',
    "A policy on an administrators' table asks for a role or membership; being signed in is not enough.",
  ],
  ['R5', 'Low', 'partly', 'Where a table has no DELETE policy, forbidding deletes is deliberate.'],
  ['R6', 'Medium', 'partly', "A policy is named for what it permits, in the project's pattern."],

  ['S1', 'High', 'yes', 'A SECURITY DEFINER function sets its search_path, no wider than public, pg_temp.'],
  ['S2', 'High', 'yes', 'PUBLIC cannot execute a definer function, and the role that needs it can.'],
  ['S3', 'Critical', 'no', "A definer function's first act is to check that the caller is allowed."],
  ['S4', 'High', 'partly', 'A definer function names the columns that it returns, and does not return *.'],
  [
    'S5',
    'Critical',
    'no',
    'A definer function returns no addresses, internal IDs, payloads or other sensitive fields of a restricted table.',
  ],
  ['S6', 'Critical', 'partly', "Dynamic SQL in a definer function takes the caller's input only as bound parameters."],
  [
    'S7',
    'High',
    'no',
    "A definer function's list of permitted actions accounts for each action that only administrators may take.",
  ],
  ['S8', 'Low', 'partly', "A definer function's language, and its STABLE or IMMUTABLE mark, agree with its body."],

  [
    'G1',
    'Critical',
    'partly',
    'EXECUTE is granted to the narrowest role that will do (Medium, unless PUBLIC gets a definer function).',
  ],
  ['G2', 'High', 'yes', 'A definer function, which starts out open to PUBLIC, is revoked from it before any grant.'],
  [
    'G3',
    'Critical',
    'yes',
    'No ordinary role is granted anything on a restricted table, such as auth.users or an audit log.',
  ],
] as const;

export type Rule = (typeof ITEMS)[number][0];

/**
 * M is for every migration, R for one that touches row-level security, S for one with a SECURITY DEFINER function,
 * and G for one that grants or revokes.
 */
export const RUBRIC: readonly RubricItem[] = ITEMS.map(([id, severity, mechanical, holds]) => ({
  id,
  holds,
  severity,
  mechanical,
}));
