import { type Dialect, type Json, type Move, textOf, USAGE } from './dialect.ts';

/** OpenAI's /v1/responses. */
export const responses: Dialect = {
  read(body) {
    const input: Json[] = body.input;
    const offered: Json[] = [...(body.tools ?? []), ...input.flatMap((item) => item.tools ?? [])];
    return {
      prompt: input
        .filter(({ role }) => role === 'user')
        .map(({ content }) => textOf(content))
        .join('\n'),
      tools: offered.flatMap((tool) => tool.tools ?? [tool]).map(({ name, type }) => name ?? type),
      toolResults: input.filter(({ type }) => type?.endsWith('_call_output')).map(({ output }) => textOf(output)),
    };
  },

  whole(move, { id, model }) {
    const cutOff = 'text' in move && move.cutOff;
    return {
      id: `resp_${id}`,
      object: 'response',
      model,
      status: cutOff ? 'incomplete' : 'completed',
      incomplete_details: cutOff ? { reason: 'max_output_tokens' } : null,
      output: [itemOf(move, id)],
      usage: {
        input_tokens: USAGE.input,
        input_tokens_details: { cached_tokens: USAGE.cached },
        output_tokens: USAGE.output,
        total_tokens: USAGE.input + USAGE.output,
      },
    };
  },

  events(move, turn) {
    const response = this.whole(move, turn);
    const [item] = response.output;
    const deltas = 'text' in move ? [{ type: 'response.output_text.delta', item_id: item.id, delta: move.text }] : [];
    return [
      { type: 'response.created', response: { id: response.id, model: response.model } },
      { type: 'response.output_item.added', item: { ...item, ...('text' in move && { content: [] }) } },
      ...deltas,
      { type: 'response.output_item.done', item },
      { type: `response.${response.status}`, response },
    ];
  },
};

function itemOf(move: Move, id: string): Json {
  if ('text' in move) {
    return { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text: move.text }] };
  }
  const call = { call_id: `call_${id}`, name: move.tool };
  return typeof move.input === 'string'
    ? { type: 'custom_tool_call', ...call, input: move.input }
    : { type: 'function_call', ...call, arguments: JSON.stringify(move.input) };
}
