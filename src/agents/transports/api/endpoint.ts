import { createAnthropic } from '@ai-sdk/anthropic';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { wrapLanguageModel } from 'ai';
import { Fault } from '../../../domain/errors.ts';
import type { Consultation } from '../../transport.ts';
import { nameOf } from '../failures.ts';
import { addressFor, namedKey, requiredKey, withoutVersion } from '../settings.ts';

export type Model = ReturnType<typeof wrapLanguageModel>;

export interface Endpoint {
  model: Model;
  options: Record<string, Record<string, string | undefined>>;
  keyVariable: string;
}

/** Claude Code's short names, which the API does not know. Its variables for pinning them work here too. */
const ALIASES = new Map([
  ['haiku', 'claude-haiku-5-5'],
  ['sonnet', 'claude-sonnet-5-5'],
  ['opus', 'claude-opus-5-5'],
]);

export function endpointFor(consultation: Consultation, fetch: typeof globalThis.fetch): Endpoint {
  const { url, provider = url ? 'openai-compatible' : 'anthropic' } = consultation.agent;
  return (provider === 'anthropic' ? anthropic : compatible)(consultation, fetch);
}

/** Address and key are always given: the SDK would fall back on this process's, which are not the caller's. */
function anthropic(consultation: Consultation, fetch: typeof globalThis.fetch): Endpoint {
  const { env } = consultation;
  const { model = 'sonnet', effort, keyVariable = 'ANTHROPIC_API_KEY' } = consultation.agent;
  const baseURL = `${withoutVersion(addressFor(consultation, 'ANTHROPIC_BASE_URL') ?? 'https://api.anthropic.com')}/v1`;
  const id = ALIASES.has(model) && (env[`ANTHROPIC_DEFAULT_${model.toUpperCase()}_MODEL`] || ALIASES.get(model));
  const provider = createAnthropic({ baseURL, apiKey: requiredKey(consultation, keyVariable), fetch });
  return { model: provider(id || model), options: { anthropic: { effort } }, keyVariable };
}

function compatible(consultation: Consultation, fetch: typeof globalThis.fetch): Endpoint {
  const { env } = consultation;
  const { model, effort, keyVariable = 'OPENAI_API_KEY' } = consultation.agent;
  if (!model) throw new Fault(`${nameOf(consultation)} needs a \`model\` in the policy: one that its server has.`);
  const provider = createOpenAICompatible({
    name: 'compatible',
    baseURL: addressFor(consultation, 'OPENAI_BASE_URL') ?? 'https://api.openai.com/v1',
    apiKey: namedKey(consultation) ?? env.OPENAI_API_KEY,
    includeUsage: true,
    fetch,
  });
  return { model: provider(model), options: { compatible: { reasoningEffort: effort } }, keyVariable };
}
