import { hasToolCall, jsonSchema, type StepResult, stepCountIs, streamText, type ToolSet, tool } from 'ai';
import type { Consultation } from '../transport.ts';
import { type Endpoint, endpointFor } from './api/endpoint.ts';
import { observed } from './api/observed.ts';
import { rejectionIn } from './api/rejection.ts';
import { readingTools } from './api/tools.ts';
import { openWire } from './api/wire.ts';
import type { Answer, Driver, Seen } from './driver.ts';
import { rejected, timedOut } from './failures.ts';
import { CUT_OFF, PROSE, parseReply } from './reply.ts';

const MAX_STEPS = 50;

const INSTRUCTIONS = `You can look at the repository with the tools read, list and search. You have ${MAX_STEPS} turns.
End by calling the tool reply, once, with your whole answer. Nothing else that you write is read.`;

const OUT_OF_TURNS = { invalid: `There was no reply within ${MAX_STEPS} turns. Read less, and reply.` };

/** Every turn sends the prompt again. */
const CACHED = { anthropic: { cacheControl: { type: 'ephemeral' } } };

type Step = StepResult<ToolSet>;

/** A model's own API, with our tools. */
export const api: Driver = async (consultation, seen) => {
  const deadline = AbortSignal.timeout(consultation.agent.timeoutMs);
  const wire = openWire([consultation.signal, deadline]);
  const endpoint = endpointFor(consultation, wire.fetch);
  try {
    return answerIn(await converse(consultation, endpoint, wire.signal, seen));
  } catch (error) {
    if (deadline.aborted) throw timedOut(consultation);
    wire.signal.throwIfAborted();
    return rejected(consultation, rejectionIn(error), `Check ${endpoint.keyVariable}.`);
  } finally {
    wire.close();
  }
};

/** Streams, although only the end matters: `fetch` gives up on a server that is silent for five minutes. */
async function converse(
  consultation: Consultation,
  endpoint: Endpoint,
  signal: AbortSignal,
  seen: Seen,
): Promise<Step[]> {
  const { prompt, schema, workdir } = consultation;
  // The reply is a tool because a server that forces its output into a schema can no longer call the others.
  const reply = tool({ description: 'Give your answer.', inputSchema: jsonSchema(schema) });
  const result = streamText({
    model: observed(endpoint.model, seen),
    providerOptions: endpoint.options,
    system: INSTRUCTIONS,
    messages: [{ role: 'user', content: prompt, providerOptions: CACHED }],
    tools: { ...readingTools(workdir, signal), reply } as ToolSet,
    stopWhen: [hasToolCall('reply'), stepCountIs(MAX_STEPS)],
    maxRetries: 0,
    abortSignal: signal,
    // Errors also come in the stream. The default handler would log them, with the prompt.
    onError() {},
  });
  for await (const part of result.fullStream) {
    if (part.type === 'error') throw part.error;
  }
  signal.throwIfAborted();
  return result.steps;
}

function answerIn(steps: Step[]): Answer {
  const last = steps.at(-1);
  if (!last?.rawFinishReason) throw new Error('the answer broke off');
  if (last.finishReason === 'length') return CUT_OFF;
  if (last.finishReason === 'content-filter') return { invalid: "The reply was stopped by the provider's filter." };

  const [reply, another] = last.toolCalls.filter(({ toolName }) => toolName === 'reply');
  if (another) return { invalid: 'There was more than one reply. Send one, with the whole answer.' };
  if (reply) return reply.invalid ? PROSE : parseReply(JSON.stringify(reply.input));
  return last.toolCalls.length > 0 ? OUT_OF_TURNS : parseReply(last.text);
}
