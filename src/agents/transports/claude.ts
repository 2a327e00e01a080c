import { Fault } from '../../domain/errors.ts';
import type { Environment } from '../../domain/files.ts';
import { clip } from '../../domain/text.ts';
import type { Consultation } from '../transport.ts';
import type { Answer, Driver, Seen } from './driver.ts';
import { followEvents } from './events.ts';
import { limitedUntil, nameOf, rejected } from './failures.ts';
import { describeExit } from './program.ts';
import { CUT_OFF, parseReply } from './reply.ts';
import { addressFor, namedKey, withoutVersion, wordFor } from './settings.ts';

const READ_ONLY = ['--restricted', '--tools=Read,Grep,Glob', '--permission-mode=dontAsk'];
const NOTHING_OF_THE_REPOSITORY = ['--safe-mode', '--strict-mcp-config', '--disable-slash-commands'];

const LOG_IN = 'Its settings files are not read. Run `claude auth login`, or put a valid key in ANTHROPIC_API_KEY.';

interface Result {
  type: 'result';
  subtype: string;
  is_error: boolean;
  result?: string;
  structured_output?: unknown;
  errors?: string[];
  api_error_status?: number;
  total_cost_usd?: number;
  usage?: {
    input_tokens: number;
    cache_creation_input_tokens?: number;
    cache_read_input_tokens?: number;
    output_tokens: number;
  };
}

type Event =
  | Result
  | { type: 'assistant'; message: { model: string }; error?: string }
  | { type: 'rate_limit_event'; rate_limit_info: { status: string; resetsAt?: number } };

interface Session {
  result?: Result;
  /** The kind of error that the last message stood for. */
  error?: string;
  /** Set while a subscription's limit is in force. */
  limit?: { resetsAt?: number };
}

/** Claude Code. */
export const claude: Driver = async (consultation, seen) => {
  const session: Session = {};
  const exit = await followEvents<Event>(consultation, {
    packageName: '@anthropic-ai/claude-code',
    argv: commandLine(consultation),
    cwd: consultation.workdir,
    env: environment(consultation),
    stdin: consultation.prompt,
    onEvent: (event) => note(event, session, seen),
  });
  seen.id = exit.pid?.toString();

  const { result } = session;
  if (result?.is_error) return failure(consultation, result, session);
  if (!result || exit.code !== 0) throw new Fault(`${nameOf(consultation)} ${describeExit(exit)}`);
  return parseReply(JSON.stringify(result.structured_output) ?? result.result ?? '');
};

function commandLine(consultation: Consultation): string[] {
  const model = wordFor(consultation, 'model');
  const effort = wordFor(consultation, 'effort');
  return [
    ...['claude', '--print', '--output-format=stream-json', '--verbose', '--no-session-persistence'],
    ...READ_ONLY,
    ...NOTHING_OF_THE_REPOSITORY,
    `--json-schema=${JSON.stringify(consultation.schema)}`,
    ...(model ? [`--model=${model}`] : []),
    ...(effort ? [`--effort=${effort}`] : []),
  ];
}

function environment(consultation: Consultation): Environment {
  const url = consultation.agent.url && addressFor(consultation, 'ANTHROPIC_BASE_URL');
  const key = namedKey(consultation);
  return {
    ...consultation.env,
    ...(url && { ANTHROPIC_BASE_URL: withoutVersion(url) }),
    ...(key && { ANTHROPIC_API_KEY: key, ANTHROPIC_AUTH_TOKEN: '' }),
    // Otherwise an `@path` in a diff attaches that file.
    CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
    // Otherwise the branch's commit messages enter the system prompt.
    CLAUDE_CODE_DISABLE_GIT_INSTRUCTIONS: '1',
    CLAUDE_CODE_MAX_RETRIES: '0',
  };
}

function note(event: Event, session: Session, seen: Seen): void {
  if (event.type === 'assistant') {
    session.error = event.error;
    // Only these messages name the model that answered; all other events name the one that was asked for.
    if (event.message.model !== '<synthetic>') seen.model = event.message.model;
  } else if (event.type === 'rate_limit_event') {
    session.limit = event.rate_limit_info.status === 'rejected' ? event.rate_limit_info : undefined;
  } else if (event.type === 'result') {
    const { usage } = event;
    const cached = (usage?.cache_creation_input_tokens ?? 0) + (usage?.cache_read_input_tokens ?? 0);
    session.result = event;
    seen.tokens = usage && { input: usage.input_tokens + cached, output: usage.output_tokens };
    seen.costUsd = event.total_cost_usd;
  }
}

function failure(consultation: Consultation, result: Result, { error, limit }: Session): Answer {
  const words = result.result ?? result.errors?.join('\n') ?? result.subtype;
  if (result.subtype === 'error_max_structured_output_retries') return { invalid: clip(words, 2000) };
  if (error === 'max_output_tokens') return CUT_OFF;
  if (error === 'rate_limit' && limit) return limitedUntil(limit.resetsAt && limit.resetsAt * 1000);

  const status = error === 'authentication_failed' ? 401 : result.api_error_status;
  const passing = error === 'server_error' || error === 'rate_limit';
  const { keyVariable } = consultation.agent;
  return rejected(consultation, { words, status, passing }, keyVariable ? `Check ${keyVariable}.` : LOG_IN);
}
