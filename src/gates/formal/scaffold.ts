import { lstat } from 'node:fs/promises';
import { confined, unlessMissing, writeWhole } from '../../services/disk.ts';
import type { Context } from '../context.ts';
import { HOW_TO_INSTALL } from './questions.ts';
import { BACKENDS, type Backend, specOf } from './spec.ts';

const STARTERS: Record<Backend, string> = {
  rocq: `(* A pattern for a spec: a model, and then one proved theorem under each story's tag. *)
Definition withdraw (amount balance : nat) : nat :=
  match amount with
  | 0 => balance
  | _ => pred balance
  end.

(* US-1: A withdrawal never raises the balance. *)
Theorem never_raises : forall amount balance, withdraw amount balance <= balance.
Proof. intros [|amount] [|balance]; simpl; auto. Qed.
`,
  quint: `// A pattern for a spec: state, init and step, and then one invariant under each story's tag.
module formal_starter {
  var balance: int

  action init = balance' = 0
  action deposit = balance' = balance + 1
  action withdraw = all { balance > 0, balance' = balance - 1 }
  action step = any { deposit, withdraw }

  // US-1: The balance is never negative.
  val never_overdrawn = balance >= 0
}
`,
};

/** Neither leaves a file behind, and both work whatever the project's layout. */
const COMMANDS: Record<Backend, string> = {
  rocq: 'if command -v rocq >/dev/null; then rocq compile --version; else coqc --version; fi',
  quint: 'quint typecheck {spec}',
};

export function scaffoldFiles(backend: Backend): Record<string, string> {
  const { name } = BACKENDS[backend];
  const skill = `---
name: formal-${backend}
description: Prepares a ${name} spec for the formal gate.
capability: formal-${backend}
---

# Prepare a ${name} spec

${HOW_TO_INSTALL[backend]}

Run this from the repository's root. Add whatever else the project needs first, such as building a replay driver.
The gate then builds the spec from its committed sources and runs the checker itself.

\`\`\`sh
${COMMANDS[backend]}
\`\`\`
`;
  return {
    [`skills/pipeline/formal-${backend}.md`]: skill,
    [specOf('formal-starter', backend).path]: STARTERS[backend],
  };
}

/** These are the user's files from here on, so one that is there already is left alone. Returns what to tell them. */
export async function scaffoldFormal({ checkout }: Context, backend: Backend): Promise<string> {
  const files = scaffoldFiles(backend);
  for (const [path, text] of Object.entries(files)) {
    const file = await confined(checkout, path);
    if (!(await unlessMissing(lstat(file)))) await writeWhole(file, text, { mode: 0o666 });
  }
  return `nothing is checked yet. The checkout now has ${Object.keys(files).join(' and ')}; commit what you want to keep. ${HOW_TO_INSTALL[backend]}`;
}
