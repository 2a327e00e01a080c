// biome-ignore lint/suspicious/noExplicitAny: a request body, which each dialect knows how to read
export type Json = any;

/** A request, whatever its dialect. */
export interface Conversation {
  /** All that the user said, with what the agent program added in the user's name. */
  prompt: string;
  /** The names of the tools on offer. */
  tools: string[];
  toolResults: string[];
}

export interface ToolCall {
  tool: string;
  input: unknown;
}

/** One turn of the model's. `cutOff` is for text that ran into the token limit. */
export type Move = ToolCall | { text: string; cutOff?: boolean };

/** One provider's wire format. */
export interface Dialect {
  read(body: Json): Conversation;
  /** The server-sent events of a streamed turn. */
  events(move: Move, turn: Turn): Json[];
  /** The body of a turn that is not streamed. */
  whole(move: Move, turn: Turn): Json;
}

export interface Turn {
  id: string;
  model: string;
}

/** What every turn costs. The input includes the cached tokens. */
export const USAGE = { input: 100, cached: 30, output: 10 };

export function textOf(content: Json): string {
  if (typeof content === 'string') return content;
  return (content ?? []).map((part: Json) => part.text ?? '').join('\n');
}
