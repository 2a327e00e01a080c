import { type Dialect, type Json, textOf, USAGE } from './dialect.ts';

/** OpenAI's /v1/chat/completions, as Ollama and vLLM speak it too. */
export const chat: Dialect = {
  read(body) {
    const saidBy = (who: string): string[] =>
      body.messages.filter(({ role }: Json) => role === who).map(({ content }: Json) => textOf(content));
    return {
      prompt: saidBy('user').join('\n'),
      tools: (body.tools ?? []).map((tool: Json) => tool.function.name),
      toolResults: saidBy('tool'),
    };
  },

  whole(move, { id, model }) {
    const call = 'tool' in move && { name: move.tool, arguments: JSON.stringify(move.input) };
    const said =
      'text' in move
        ? { content: move.text }
        : { content: null, tool_calls: [{ index: 0, id: `call_${id}`, type: 'function', function: call }] };
    const finish_reason = 'tool' in move ? 'tool_calls' : move.cutOff ? 'length' : 'stop';
    return {
      id: `chatcmpl-${id}`,
      model,
      choices: [{ index: 0, message: { role: 'assistant', ...said }, finish_reason }],
      usage: {
        prompt_tokens: USAGE.input,
        prompt_tokens_details: { cached_tokens: USAGE.cached },
        completion_tokens: USAGE.output,
      },
    };
  },

  events(move, turn) {
    const { choices, usage, ...chunk } = this.whole(move, turn);
    const [{ message, finish_reason }] = choices;
    return [
      { ...chunk, choices: [{ index: 0, delta: message }] },
      { ...chunk, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    ];
  },
};
