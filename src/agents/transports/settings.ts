import { Fault } from '../../domain/errors.ts';
import type { Consultation } from '../transport.ts';
import { nameOf } from './failures.ts';

/** Wide enough for `sonnet[1m]`, `qwen3:8b` and a Bedrock ARN, and never an option or a piece of TOML. */
const WORD = /^[a-z\d][\w.:@/[\]+-]*$/i;

export function wordFor(consultation: Consultation, setting: 'model' | 'effort'): string | undefined {
  const word = consultation.agent[setting];
  if (word === undefined || WORD.test(word)) return word;
  throw new Fault(`${nameOf(consultation)} has the ${setting} ${JSON.stringify(word)}, which is not a single word.`);
}

/** The key in the variable that the policy names. If that is empty, no other key may stand in for it. */
export function namedKey(consultation: Consultation): string | undefined {
  const { keyVariable } = consultation.agent;
  return keyVariable && requiredKey(consultation, keyVariable);
}

export function requiredKey(consultation: Consultation, variable: string): string {
  const key = consultation.env[variable]?.trim();
  if (key) return key;
  throw new Fault(`${nameOf(consultation)} needs a key. Set ${variable}.`);
}

/** The policy's address, or else the one in the caller's variable. */
export function addressFor(consultation: Consultation, variable: string): string | undefined {
  const url = consultation.agent.url || consultation.env[variable] || undefined;
  if (url === undefined || (/^https?:\/\//i.test(url) && URL.canParse(url))) return url;
  throw new Fault(`${nameOf(consultation)} has the address ${url}, which is not an http:// or https:// URL.`);
}

/** People write Anthropic's address both with and without its `/v1`. */
export function withoutVersion(url: string): string {
  return url.replace(/(\/v1)?\/?$/, '');
}
