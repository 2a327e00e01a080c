import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { need } from './needs.ts';

const MODULES = fileURLToPath(new URL('../tools/node_modules', import.meta.url));
const PLATFORM = `${process.platform}-${process.arch}`;

/**
 * A folder to put first on PATH, with the pinned `claude` and `codex` and nothing else.
 * npm's own `.bin/claude` is a placeholder until an install script has run, and none is allowed to.
 */
export function agentPrograms(context: Parameters<typeof need>[0]): string {
  const programs = {
    claude: [PLATFORM, `${PLATFORM}-musl`].map((platform) => `@anthropic-ai/claude-code-${platform}/claude`),
    codex: ['@openai/codex/bin/codex.js'],
  };
  const folder = join(MODULES, '.agents');
  for (const [name, places] of Object.entries(programs)) {
    const found = places.find((place) => existsSync(join(MODULES, place)));
    const program = need(context, found, `${name}, from \`npm ci --prefix test/tools\``);
    mkdirSync(folder, { recursive: true });
    try {
      symlinkSync(join('..', program), join(folder, name));
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
    }
  }
  return folder;
}
