/** The same deed, done with whichever tools a transport offers. */
import { shellWord } from '../../../src/domain/text.ts';
import type { Conversation, Move, ToolCall } from './dialect.ts';

export function reading(file: string, conversation: Conversation): ToolCall {
  const { tools, prompt } = conversation;
  if (tools.includes('Read')) return { tool: 'Read', input: { file_path: file } };
  if (tools.includes('read')) return { tool: 'read', input: { path: file } };
  // Codex starts elsewhere, so this works only if the prompt says where the commit is.
  const workdir = JSON.parse(/is in the folder (".*")/.exec(prompt)?.[1] ?? '"."');
  return running(`cat ${shellWord(`${workdir}/${file}`)}`, conversation);
}

/** Codex gives its newer models a JavaScript sandbox, from which they call the shell. */
export function running(cmd: string, { tools }: Conversation, options: object = {}): ToolCall {
  const input = { cmd, ...options };
  if (!tools.includes('exec')) return { tool: 'exec_command', input };
  return { tool: 'exec', input: `text(await tools.exec_command(${JSON.stringify(input)}))` };
}

export function replying(reply: unknown, { tools }: Conversation): Move {
  const tool = ['StructuredOutput', 'reply'].find((name) => tools.includes(name));
  return tool ? { tool, input: reply } : { text: JSON.stringify(reply) };
}
