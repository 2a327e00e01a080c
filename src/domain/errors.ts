/**
 * The ways in which work stops short of a verdict. Anything else that is thrown is a bug or a surprise.
 * A message says what happened and where; `next` is the command that cures it.
 */
export abstract class Stop extends Error {
  abstract override readonly name: StopKind;

  constructor(
    message: string,
    readonly next?: string,
  ) {
    super(message);
  }
}

export type StopKind = 'Refusal' | 'Fault' | 'Blocked' | 'Transient';

/** Wrong usage, a bad policy or an unmet precondition. Ends in `refused`. */
export class Refusal extends Stop {
  override readonly name = 'Refusal';
}

/** The work could not be done, and trying again as it is would not help. Ends in `error`. */
export class Fault extends Stop {
  override readonly name = 'Fault';
}

/** The outside said no to a write, in the words of `message`. A person fixes the cause and resumes. */
export class Blocked extends Stop {
  override readonly name = 'Blocked';
}

/** A rate limit, a 5xx answer or a dropped connection. Retried with back-off, or after `retryAfterMs`. */
export class Transient extends Stop {
  override readonly name = 'Transient';

  constructor(
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}
