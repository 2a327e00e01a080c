import { expect, test } from 'vitest';
import { familyOf } from '../../../src/agents/transports/index.ts';

test.for([
  ['claude-sonnet-4-5-20250929', 'claude'],
  ['us.anthropic.claude-opus-4-1-20250805-v1:0', 'claude'],
  ['arn:aws:bedrock:us-east-1:1:inference-profile/global.anthropic.claude-haiku-4-5-20251001-v1:0', 'claude'],
  ['claude-3-5-sonnet-v2@20241022', 'claude'],
  ['gpt-5.1-codex', 'gpt'],
  ['openai/o3-mini', 'gpt'],
  ['gpt-oss:20b', 'gpt'],
  ['publishers/google/models/gemini-2.5-pro', 'gemini'],
  ['gemma3:27b', 'gemini'],
  ['meta.llama3-1-70b-instruct-v1:0', 'llama'],
  ['meta-llama/Meta-Llama-3.1-8B', 'llama'],
  ['ollama/qwen2.5-coder:7b', 'qwen'],
  ['llama.cpp/Qwen3-32B', 'qwen'],
  ['DeepSeek-R1-Distill-Llama-70B', 'deepseek'],
  ['devstral:24b', 'mistral'],
  ['dolphin-mixtral', 'mistral'],
  ['phi4', 'phi'],
  ['octopus-v2', 'unavailable'],
  ['my-deployment-o1', 'unavailable'],
  ['unavailable', 'unavailable'],
  ['', 'unavailable'],
] as const)('the family of %s is %s', ([model, family]) => {
  expect(familyOf(model)).toBe(family);
});
