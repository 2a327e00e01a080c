/** R1 to R6: row-level security policies. */
import { messageOf, Refusal } from '../../../../domain/errors.ts';
import { label, type Policy } from '../sql/catalog.ts';
import { as, each, findAll, type Tree, uncast, words } from '../sql/tree.ts';
import { type Facts, finding, isAdmin, type Notes, type Settings } from './notes.ts';

const DATABASE_ROLE = /^SVFOP_(?:CURRENT_USER|CURRENT_ROLE|SESSION_USER|USER)$/;
const SAYS_PUBLIC = /(?<![a-z])(?:public(?:ly)?|every(?:one|body)|any(?:one|body)|anon(?:ymous)?|all users)(?![a-z])/i;

export function* checkPolicies({ catalog, statements, settings }: Facts): Notes {
  if (!statements.some(({ tree }) => touchesRowSecurity(tree))) return;
  yield* ['R1', 'R3', 'R4', 'R5', 'R6'] as const;

  const pattern = namePattern(settings);
  for (const table of catalog.tables.values()) {
    for (const [name, policy] of table.policies) {
      const title = `Policy "${name}" on ${label(table)}`;
      if (policy.changed.source.inBranch) yield* checkConditions(title, name, policy, settings);
      if (policy.named.source.inBranch && pattern?.test(name) === false) {
        yield finding(
          'R6',
          policy.named,
          `${title} is not named in the project's pattern.`,
          `Name it to match ${pattern}.`,
        );
      }
    }
  }
}

export function touchesRowSecurity(tree: Tree): boolean {
  if (tree.CreatePolicyStmt || tree.AlterPolicyStmt) return true;
  if ((tree.DropStmt?.removeType ?? tree.RenameStmt?.renameType) === 'OBJECT_POLICY') return true;
  return each('AlterTableCmd', tree.AlterTableStmt?.cmds).some(({ subtype }) => subtype === 'AT_EnableRowSecurity');
}

function* checkConditions(title: string, name: string, policy: Policy, settings: Settings): Notes {
  const { changed: at, command, permissive, roles, using, check } = policy;
  if (findAll('SQLValueFunction', [using, check]).some(({ op = '' }) => DATABASE_ROLE.test(op))) {
    const message = `${title} tests the database role, which many callers share.`;
    yield finding('R1', at, message, "Identify the caller with auth.uid(), or the project's equivalent.");
  }

  if (command === 'unknown') {
    yield 'R2';
  } else if (!using && command !== 'insert') {
    yield finding('R2', at, `${title} has no USING clause to say which rows it covers.`, 'Add USING (…).');
  } else if (!check && command === 'insert') {
    yield finding('R2', at, `${title} has no WITH CHECK clause to say which rows may be added.`, 'Add WITH CHECK (…).');
  } else if (!check && (command === 'update' || command === 'all')) {
    const message = `${title} has no WITH CHECK clause, so PostgreSQL applies its USING clause to new rows too.`;
    yield finding('R2', at, message, 'State the condition for new rows in WITH CHECK (…).');
  }

  const meantForAll = command === 'select' && SAYS_PUBLIC.test(name);
  const ordinary = roles.filter((role) => !isAdmin(role, settings));
  if (permissive && !meantForAll && ordinary.length > 0 && [using, check].some(isAlwaysTrue)) {
    const message = `${title} has a condition that is always true, so it admits every row for ${ordinary.join(', ')}.`;
    // Data that all may read is common and often meant, so that is a note and holds nothing up.
    yield command === 'select'
      ? finding('R3', at, message, 'Narrow it; or, if the data is public, say so in the name of the policy.', 'Medium')
      : finding('R3', at, message, 'Narrow it to the people who may write these rows.');
  }
}

function isAlwaysTrue(condition: Tree | undefined): boolean {
  const { A_Const, BoolExpr, A_Expr } = uncast(condition) ?? {};
  if (BoolExpr?.boolop === 'OR_EXPR') return BoolExpr.args?.some(isAlwaysTrue) ?? false;
  if (BoolExpr?.boolop === 'AND_EXPR') return BoolExpr.args?.every(isAlwaysTrue) ?? false;
  if (A_Expr?.kind === 'AEXPR_OP' && words(A_Expr.name).join() === '=') {
    const [left, right] = [A_Expr.lexpr, A_Expr.rexpr].map((side) => as('A_Const', side));
    const spelling = (constant: object): string => JSON.stringify({ ...constant, location: 0 });
    return !!left && !!right && !left.isnull && spelling(left) === spelling(right);
  }
  return A_Const?.boolval?.boolval === true || /^(?:t|true)$/i.test(A_Const?.sval?.sval ?? '');
}

function namePattern({ policyNames }: Settings): RegExp | undefined {
  try {
    return policyNames ? new RegExp(policyNames) : undefined;
  } catch (error) {
    throw new Refusal(`The pattern for policy names cannot be used: ${messageOf(error)}`);
  }
}
