import { wrapLanguageModel } from 'ai';
import type { Seen } from '../driver.ts';
import type { Model } from './endpoint.ts';

/** Notes what the server says of itself. The SDK's own results fill the gaps with what was asked for, or made up. */
export function observed(model: Model, seen: Seen): Model {
  return wrapLanguageModel({
    model,
    middleware: {
      specificationVersion: 'v3',
      async wrapStream({ doStream }) {
        const result = await doStream();
        const stream: typeof result.stream = result.stream.pipeThrough(
          new TransformStream({
            transform(part, onward) {
              if (part.type === 'response-metadata') Object.assign(seen, { id: part.id, model: part.modelId });
              if (part.type === 'finish') count(seen, part.usage.inputTokens.total, part.usage.outputTokens.total);
              onward.enqueue(part);
            },
          }),
        );
        return { ...result, stream };
      },
    },
  });
}

function count(seen: Seen, input = 0, output = 0): void {
  const before = seen.tokens ?? { input: 0, output: 0 };
  if (input > 0) seen.tokens = { input: before.input + input, output: before.output + output };
}
