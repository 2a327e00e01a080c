import { posix } from 'node:path';
import { matcher, upwards } from '../services/recipes/paths.ts';
import type { Project } from './project.ts';

const SAMPLES = ['.env.example', '.env.sample', '.env.template', '.env.dist'];

/** Each `.env` that git ignores and that the project ships a sample of, for every developer to fill in. */
export async function proposeCopy(project: Project): Promise<string[]> {
  const files = project.foldersWith(...SAMPLES).map((folder) => posix.join(folder, '.env'));
  const wanted: string[] = [];
  for (const file of files) {
    if (/^[\w@./-]+$/.test(file) && !project.has(file) && (await isIgnored(project, file))) wanted.push(file);
  }
  return wanted;
}

/** The last pattern that matches decides, and a deeper .gitignore comes later. */
async function isIgnored(project: Project, file: string): Promise<boolean> {
  let ignored = false;
  for (const folder of upwards(posix.dirname(file)).reverse()) {
    for (const line of ((await project.read(posix.join(folder, '.gitignore'))) ?? '').split('\n')) {
      const pattern = line.trim().replace(/^!/, '');
      if (!pattern.includes('env') || pattern.startsWith('#')) continue;
      const subject = pattern.includes('/') ? posix.relative(folder, file) : posix.basename(file);
      if (matcher(pattern.replace(/^\//, ''))(subject)) ignored = !line.startsWith('!');
    }
  }
  return ignored;
}
