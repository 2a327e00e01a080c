import { type Observed, UNAVAILABLE } from '../../domain/agent.ts';

/** Each family, and the words that name it in a model's id. */
const FAMILIES: Record<string, string> = {
  claude: 'claude|haiku|sonnet|opus',
  gpt: '(chat)?gpt|codex|^o[1-9]',
  gemini: 'gemini|(code)?gemma',
  llama: '(code|tiny)?llama',
  qwen: '(code)?qwen|qwq',
  deepseek: 'deepseek',
  mistral: '(mis|mix|codes|devs|magis|minis|pix)tral',
  grok: 'grok',
  kimi: 'kimi',
  glm: '(chat)?glm',
  minimax: 'minimax',
  phi: 'phi',
  granite: 'granite',
  nova: 'nova',
  command: 'command-[ar]',
};

/**
 * The family of a model id in any host's spelling: `us.anthropic.claude-…-v1:0`, `publishers/google/models/gemini-…`,
 * `qwen3:8b`. What stands before a slash names the host or the owner. Of two families, as in a distilled model, the
 * first one counts.
 */
export function familyOf(model: string): Observed<string> {
  const name = model.toLowerCase().slice(model.lastIndexOf('/') + 1);
  const [first] = Object.entries(FAMILIES)
    .map(([family, words]) => ({ family, at: name.search(new RegExp(`(?<![a-z])(${words})(?![a-z])`)) }))
    .filter(({ at }) => at >= 0)
    .sort((a, b) => a.at - b.at);
  return first?.family ?? UNAVAILABLE;
}
