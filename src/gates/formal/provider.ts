/** Who builds a spec before Plimsoll checks it. Nothing that a provider says or makes counts as evidence. */
import type { Files } from '../../domain/files.ts';
import { BACKENDS, type Backend } from './spec.ts';

export type Provider = { kind: 'policy' | 'built-in' } | { kind: 'skill'; path: string; commit: string };

export interface Skill {
  path: string;
  text: string;
  /** Those that its front matter claims. */
  backends: Backend[];
}

export async function skillsIn(files: Files): Promise<Skill[]> {
  const paths = (await files.list()).filter((path) => /^skills\/pipeline\/[^/]+\.md$/i.test(path));
  return Promise.all(
    paths.map(async (path) => {
      const text = (await files.read(path)) ?? '';
      const capability = fieldOf(text, 'capability');
      const backends = (Object.keys(BACKENDS) as Backend[]).filter((backend) =>
        capability.split(/[^\w-]+/).includes(`formal-${backend}`),
      );
      return { path, text, backends };
    }),
  );
}

/** Warnings of the skills that look like providers and will never be used as one. */
export async function untaggedSkills(files: Files): Promise<string[]> {
  const looksFormal = ({ path, text }: Skill): boolean => {
    const name = `${path.split('/').at(-1)} ${fieldOf(text, 'name')}`;
    // The pipeline's own phases speak of the tools, and provide none.
    return (
      !/\broster-/i.test(name) &&
      (/\bformal\b/i.test(name) || /\b(rocq|coq|quint)\b/i.test(`${name} ${fieldOf(text, 'description')}`))
    );
  };
  return (await skillsIn(files))
    .filter((skill) => skill.backends.length === 0 && looksFormal(skill))
    .map(
      ({ path }) =>
        `${path} looks like a formal skill, but the formal gate will not use it. Add "capability: formal-rocq" or "capability: formal-quint" to its front matter.`,
    );
}

/** The commands that a skill spells out: the lines and the whole of each code block, and each span of inline code. */
export function commandsIn(skill: string): string[] {
  const fence = /^[ \t]*(`{3,}|~{3,}).*\n([\s\S]*?)^[ \t]*\1/gm;
  const blocks = [...skill.matchAll(fence)].flatMap(([, , body = '']) => [
    body,
    ...body.replaceAll('\\\n', '').split('\n'),
  ]);
  const spans = [...skill.replace(fence, '').matchAll(/`([^`\n]+)`/g)].map(([, code = '']) => code);
  return [...new Set([...blocks, ...spans].map((command) => command.trim()))].filter((command) =>
    /^\s*[^#\s]/m.test(command),
  );
}

function fieldOf(text: string, key: string): string {
  const frontMatter = /^---[ \t]*\n([\s\S]*?)\n---/.exec(text)?.[1] ?? '';
  return new RegExp(`^${key}[ \\t]*:([^#\\n]*)`, 'im').exec(frontMatter)?.[1]?.toLowerCase() ?? '';
}
