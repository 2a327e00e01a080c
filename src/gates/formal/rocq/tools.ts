import type { Environment } from '../../../domain/files.ts';
import { findOnPath } from '../../../services/process/programs.ts';

/** How each of the three tools is started. */
export interface RocqTools {
  compile: string[];
  check: string[];
  depend: string[];
}

/** Rocq 9 has one program with subcommands; Coq 8 has three. */
export function findRocq(env: Environment): RocqTools | undefined {
  const [rocq, coqc, coqchk, coqdep] = ['rocq', 'coqc', 'coqchk', 'coqdep'].map((name) => findOnPath(name, env));
  if (rocq) return { compile: [rocq, 'compile'], check: [rocq, 'check'], depend: [rocq, 'dep'] };
  return coqc && coqchk && coqdep ? { compile: [coqc], check: [coqchk], depend: [coqdep] } : undefined;
}
