import { readFileSync } from 'node:fs';
import { parse } from 'yaml';
import type { Files } from '../../../src/domain/files.ts';

const read = (file: string) => parse(readFileSync(new URL(file, import.meta.url), 'utf8'));

export const RUNNER_CASES: {
  name: string;
  base: Record<string, string>;
  expect: { outcome: 'found' | 'none' | 'conflict'; command?: string; file?: string; line?: number };
}[] = read('runner/runners.cases.yaml');

export const TRACE_CASES: {
  name: string;
  trace: string;
  expect: { outcome: 'clean' | 'hit' | 'unreadable'; lines: number[] };
}[] = read('trace/traces.cases.yaml');

export const OUTPUTS: Record<string, string> = read('runner/outputs.yaml');

export function fillIn(trace: string, places: { ROOT: string; HOME: string; OTHER: string }) {
  return trace.replace(/\{\{(ROOT|HOME|OTHER)\}\}/g, (_, name: keyof typeof places) => places[name]);
}

export function inMemory(files: Record<string, string>): Files {
  return { list: async () => Object.keys(files), read: async (path) => files[path] };
}
