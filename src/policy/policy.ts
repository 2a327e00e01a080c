import type { WrittenCheck, WrittenPolicy } from './schema.ts';

export const POLICY_FILES = ['plimsoll.yaml', 'plimsoll.yml', 'method.config.md'] as const;

export interface Check extends Omit<WrittenCheck, 'name' | 'timeout'> {
  name: string;
  timeoutMs: number;
}

export interface Policy extends Omit<WrittenPolicy, 'checks' | 'timeout' | 'reports'> {
  checks: Check[];
  timeoutMs: number;
  /** With no trailing slash; null when reports are off. */
  reports: string | null;
  /** What was read but looks unintended. Each names its file and line. */
  warnings: string[];
}
