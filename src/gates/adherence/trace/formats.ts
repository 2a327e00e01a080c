/** Finds the tool calls in the records of Claude Code (transcript or stream-json) and of Codex (rollout). */
import { asObject } from '../../../services/recipes/manifests.ts';
import { type TraceRecord, Unreadable } from './records.ts';

export interface Call {
  tool: string;
  /** The call's fields; or the free text of a patch or a script. */
  input: Record<string, unknown> | string;
  /** A subagent's shell is not the session's. */
  bySubagent?: boolean;
}

export interface Reading {
  /** Whether it is a turn of a conversation, and no mere bookkeeping. */
  isTurn: boolean;
  /** The session's working folder from here on, if the record says. */
  cwd?: string;
  calls: Call[];
}

/** Both vendors add record types often, so one of an unknown type is bookkeeping. One with no type is neither's. */
export function readRecord({ record, line }: TraceRecord): Reading {
  const { type, message, payload, data } = record;
  if (typeof type !== 'string') throw new Unreadable(`is not Claude Code's or Codex's: record ${line} has no type`);
  const folder = record.cwd ?? (type === 'session_meta' || type === 'turn_context' ? asObject(payload).cwd : undefined);
  const cwd = typeof folder === 'string' ? folder : undefined;

  if (type === 'response_item') return { isTurn: true, calls: codexCalls(asObject(payload), line) };
  if (type === 'assistant')
    return { isTurn: true, cwd, calls: claudeCalls(message, line, !!record.parent_tool_use_id) };
  // A transcript wraps each record of a subagent in one of type `progress`.
  const wrapped = type === 'progress' ? asObject(asObject(data).message) : {};
  const calls = wrapped.type === 'assistant' ? claudeCalls(wrapped.message, line, true) : [];
  return { isTurn: false, cwd, calls };
}

function claudeCalls(message: unknown, line: number, bySubagent: boolean): Call[] {
  const { content } = asObject(message);
  if (typeof content === 'string') return [];
  if (!Array.isArray(content)) throw corrupt(line, 'a message with no content');
  return content
    .map(asObject)
    .filter(({ type }) => `${type}`.endsWith('tool_use'))
    .map(({ name, input }) => ({ tool: `${name}`, input: fieldsOf(input, line), bySubagent }));
}

function codexCalls({ type, name, arguments: encoded, input, action }: Record<string, unknown>, line: number): Call[] {
  if (typeof type !== 'string') throw corrupt(line, 'an item with no type');
  if (!type.endsWith('_call')) return [];
  const tool = typeof name === 'string' ? name : type.replace(/_call$/, '');
  if (typeof input === 'string') return [{ tool, input }];
  const mustHaveFields = type === 'function_call' || type === 'local_shell_call' || type === 'custom_tool_call';
  return [{ tool, input: fieldsOf(decoded(encoded) ?? action ?? (mustHaveFields ? undefined : {}), line) }];
}

/** A function call keeps its fields in a string of JSON. A broken one is returned as it is. */
function decoded(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value || '{}') : value;
  } catch {
    return value;
  }
}

function fieldsOf(input: unknown, line: number): Record<string, unknown> {
  if (typeof input !== 'object' || input === null) throw corrupt(line, 'a tool call whose arguments cannot be read');
  return asObject(input);
}

function corrupt(line: number, what: string): Unreadable {
  return new Unreadable(`is corrupt: record ${line} has ${what}`);
}
