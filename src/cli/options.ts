import { InvalidArgumentError, Option } from 'commander';
import { TRANSPORTS } from '../domain/agent.ts';
import { DURATION_HINT, parseDuration } from '../domain/duration.ts';

export interface Waiting {
  detach?: boolean;
  /** In milliseconds. */
  wait?: number;
}

export function waitOption(): Option {
  return durationOption('--wait <duration>', 'stop waiting after this long, and leave the run going');
}

/** Its value is in milliseconds. */
export function durationOption(flags: string, description: string): Option {
  return new Option(flags, description).argParser((text) => {
    const ms = parseDuration(text);
    if (ms === undefined) throw new InvalidArgumentError(`It must be ${DURATION_HINT}.`);
    return ms;
  });
}

export function waitingOptions(): Option[] {
  return [new Option('--detach', 'start the run and return at once'), waitOption()];
}

/** One of some words, in any letter case. */
export function choice(flags: string, description: string, words: readonly string[]): Option {
  return new Option(flags, description).choices(words).argParser((text) => {
    if (!words.includes(text.toLowerCase())) throw new InvalidArgumentError(`It must be one of ${words.join(', ')}.`);
    return text.toLowerCase();
  });
}

export function agentOption(): Option {
  return choice('--agent <transport>', 'who plays every role', TRANSPORTS);
}
