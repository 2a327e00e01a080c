import { Refusal } from '../domain/errors.ts';
import { normaliseText } from '../domain/text.ts';
import { type Draft, located, refusalAt } from './draft.ts';
import { readMethodConfig } from './method-config.ts';
import { normalise } from './normalise.ts';
import type { Policy } from './policy.ts';
import { policySchema } from './schema.ts';
import { validate } from './validate.ts';
import { readYaml } from './yaml.ts';

const MAX_BYTES = 1024 * 1024;

/** The sections of the gates that run alone. A policy with one needs no checks until something would run them. */
const STANDALONE = ['adherence', 'claims', 'formal', 'review', 'security', 'agents'];

/** Reads the text of one of the POLICY_FILES, or throws a Refusal that gives the line, the cause and the cure. */
export function parsePolicy(file: string, text: string): Policy {
  if (Buffer.byteLength(text) > MAX_BYTES) {
    throw new Refusal(located(file, 1, 'the policy is over the limit of 1 MB. Move long commands into scripts.'));
  }
  const source = normaliseText(text);
  const draft = /\.md$/i.test(file) ? readMethodConfig(file, source) : readYaml(file, source, policySchema);
  if (onlyConfiguresGates(draft))
    return normalise({ checks: [], ...validate(draft, policySchema.omit({ checks: true })) }, draft);
  if (lacksChecks(draft)) throw refusalAt(draft, ['checks'], `no checks configured. ${draft.howToAddChecks}`);
  return normalise(validate(draft, policySchema), draft);
}

function onlyConfiguresGates({ value }: Draft): boolean {
  const keys = Object.keys(value ?? {});
  return !keys.includes('checks') && STANDALONE.some((key) => keys.includes(key));
}

function lacksChecks({ value }: Draft): boolean {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return false;
  return !('checks' in value) || (Array.isArray(value.checks) && value.checks.every((check) => check === null));
}
