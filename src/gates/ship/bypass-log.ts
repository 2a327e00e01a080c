import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { messageOf } from '../../domain/errors.ts';
import { reportFolders } from '../../policy/paths.ts';
import { confined, unlessMissing, writeWhole } from '../../services/disk.ts';
import type { Context } from '../context.ts';

/** Appends `<time> <ISSUE>`, once. Where the checkout takes no reports the line goes to the state folder. */
export async function logBypass(context: Context, { gate, at }: { gate: string; at: string }): Promise<string> {
  const line = `${at.slice(0, 19)}Z ${context.issue}\n`;
  const fallback = join(context.home.dir, `${gate}-bypass.log`);
  const folder = reportFolders(context.policy)[gate === 'security' ? 'securityLogs' : 'verify'];
  if (folder === null) return append(fallback, line);
  try {
    await append(await confined(context.checkout, `${folder}/bypass.log`), line);
    return `${folder}/bypass.log`;
  } catch (error) {
    return `${await append(fallback, line)} (${messageOf(error)})`;
  }
}

async function append(file: string, line: string): Promise<string> {
  const log = (await unlessMissing(readFile(file, 'utf8'))) ?? '';
  if (!log.endsWith(line)) await writeWhole(file, log.replace(/[^\n]$/, '$&\n') + line, { mode: 0o666 });
  return file;
}
