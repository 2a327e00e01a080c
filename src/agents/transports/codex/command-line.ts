import type { Consultation } from '../../transport.ts';
import { addressFor, namedKey, wordFor } from '../settings.ts';

type Settings = Record<string, string | number | boolean | [] | undefined>;

const READ_ONLY: Settings = {
  approval_policy: 'never',
  web_search: 'disabled',
  'agents.enabled': false,
  'features.apps': false,
  // The model's shell gets no keys: not from the environment, and not from the user's profile.
  'shell_environment_policy.inherit': 'core',
  allow_login_shell: false,
  'features.shell_snapshot': false,
};

const NOTHING_OF_THE_REPOSITORY: Settings = {
  project_doc_max_bytes: 0,
  // Otherwise a repository above the empty folder would count as the project.
  project_root_markers: [],
  'skills.include_instructions': false,
  'features.hooks': false,
  'features.plugins': false,
};

const NO_OTHER_TRAFFIC: Settings = {
  'analytics.enabled': false,
  check_for_update_on_startup: false,
  'features.unbounded_connection_retries': false,
};

export function commandLine(consultation: Consultation, schemaFile: string): string[] {
  const settings: Settings = {
    ...READ_ONLY,
    ...NOTHING_OF_THE_REPOSITORY,
    ...NO_OTHER_TRAFFIC,
    ...endpoint(consultation),
    model: wordFor(consultation, 'model'),
    model_reasoning_effort: wordFor(consultation, 'effort'),
  };
  // These JSON values are also TOML, which is what Codex reads.
  const overrides = Object.entries(settings)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `--config=${key}=${JSON.stringify(value)}`);
  return [
    ...['codex', 'exec', '--json', '--color=never', '--ephemeral', '--skip-git-repo-check', '--sandbox=read-only'],
    ...['--ignore-user-config', '--ignore-rules', `--output-schema=${schemaFile}`, ...overrides, '-'],
  ];
}

/** The variable that has the key, unless Codex is left to its own login. */
export function keyVariableOf({ agent, env }: Consultation): string | undefined {
  const usual = agent.url || env.OPENAI_BASE_URL ? ['CODEX_API_KEY', 'OPENAI_API_KEY'] : ['CODEX_API_KEY'];
  return agent.keyVariable ?? usual.find((name) => env[name]);
}

/** The built-in provider's address and key cannot be changed, so any other takes a provider of our own. */
function endpoint(consultation: Consultation): Settings {
  const url = addressFor(consultation, 'OPENAI_BASE_URL');
  if (!namedKey(consultation) && !url) return {};
  const keyVariable = keyVariableOf(consultation);
  const provider: Settings = {
    name: 'plimsoll',
    base_url: url ?? 'https://api.openai.com/v1',
    env_key: keyVariable,
    // The user's login goes to an address that the user chose, and not to one that a policy names.
    requires_openai_auth: !keyVariable && !consultation.agent.url,
    request_max_retries: 0,
    stream_max_retries: 0,
  };
  return {
    model_provider: 'plimsoll',
    ...Object.fromEntries(Object.entries(provider).map(([key, value]) => [`model_providers.plimsoll.${key}`, value])),
  };
}
