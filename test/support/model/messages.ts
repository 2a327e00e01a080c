import { type Dialect, type Json, textOf, USAGE } from './dialect.ts';

/** Anthropic's /v1/messages. */
export const messages: Dialect = {
  read(body) {
    const said: Json[] = body.messages.filter(({ role }: Json) => role === 'user').map(({ content }: Json) => content);
    const results = said.flat().filter(({ type }) => type === 'tool_result');
    return {
      prompt: said.map(textOf).filter(Boolean).join('\n'),
      tools: (body.tools ?? []).map(({ name }: Json) => name),
      toolResults: results.map(({ content }) => textOf(content)),
    };
  },

  whole(move, { id, model }) {
    const calling = 'tool' in move;
    return {
      id: `msg_${id}`,
      type: 'message',
      role: 'assistant',
      model,
      content: [
        calling
          ? { type: 'tool_use', id: `toolu_${id}`, name: move.tool, input: move.input }
          : { type: 'text', text: move.text },
      ],
      stop_reason: calling ? 'tool_use' : move.cutOff ? 'max_tokens' : 'end_turn',
      stop_sequence: null,
      usage: {
        input_tokens: USAGE.input - USAGE.cached,
        cache_read_input_tokens: USAGE.cached,
        output_tokens: USAGE.output,
      },
    };
  },

  events(move, turn) {
    const { content, stop_reason, usage, ...message } = this.whole(move, turn);
    const [opening, delta] =
      'tool' in move
        ? [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(move.input) }]
        : [{ text: '' }, { type: 'text_delta', text: move.text }];
    return [
      {
        type: 'message_start',
        message: { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 1 } },
      },
      { type: 'content_block_start', index: 0, content_block: { ...content[0], ...opening } },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason, stop_sequence: null }, usage },
      { type: 'message_stop' },
    ];
  },
};
