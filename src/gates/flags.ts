import type { Flag } from '../domain/result.ts';
import { clip, oneLine } from '../domain/text.ts';
import { keyOf } from '../services/digest.ts';
import type { Context } from './context.ts';

/** `content` is whatever raised the flag. Include the commit where an acceptance must not outlive it. */
export function flag(kind: string, message: string, ...content: unknown[]): Flag {
  return { kind, message: clip(oneLine(message), 1000), key: keyOf(kind, content) };
}

export function checkoutPolicyFlags({ subject: { policy } }: Context): Flag[] {
  if (policy?.commit !== null) return [];
  const message = `The trunk has no policy yet, so the checkout's ${policy.file} was used.`;
  return [flag('policy-from-checkout', message, policy.digest)];
}

export function missingCategories({ subject, policy }: Context): Flag {
  const message = `The security gate did not run: the policy names ${policy.security.categories}, and ${subject.trunk} has no such file.`;
  return flag('security', message, subject.commit);
}
