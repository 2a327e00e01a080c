import { type ToolSet, tool } from 'ai';
import * as z from 'zod';
import { clip } from '../../../domain/text.ts';
import { filesUnder, linesOf, TooLarge } from './tree.ts';

const PAGE_CHARACTERS = 50_000;
const MATCH_CHARACTERS = 300;

const path = z.string().describe("Relative to the repository's root.");
const from = z
  .number()
  .int()
  .min(1)
  .nullish()
  .describe('The line of the output to start at, to go on where it was cut.');

/** What a tool throws goes back to the model as its result. */
export function readingTools(root: string, signal: AbortSignal): ToolSet {
  return {
    read: tool({
      description: 'Read a text file, with line numbers.',
      inputSchema: z.object({ path, from }),
      execute: async (input) => page(numbered(await linesOf(root, input.path)), input.from),
    }),
    list: tool({
      description: 'List the files in a folder and below it.',
      inputSchema: z.object({ path: path.nullish(), from }),
      execute: (input) => page(filesUnder(root, input.path ?? '.', signal), input.from),
    }),
    search: tool({
      description: 'Find the lines that contain a text, in any case. The text is literal, not a pattern.',
      inputSchema: z.object({ text: z.string().min(1), path: path.nullish(), from }),
      execute: (input) => page(matches(root, filesUnder(root, input.path ?? '.', signal), input.text), input.from),
    }),
  };
}

function numbered(lines: string[]): string[] {
  return lines.map((line, index) => `${index + 1}\t${line}`);
}

async function* matches(root: string, files: AsyncIterable<string>, text: string): AsyncGenerator<string> {
  const wanted = text.toLowerCase();
  for await (const file of files) {
    const lines = await linesOf(root, file).catch((error: unknown) => error);
    if (lines instanceof TooLarge) yield `${file}: too large to search`;
    if (!Array.isArray(lines)) continue;
    for (const [index, line] of lines.entries()) {
      if (line.toLowerCase().includes(wanted)) yield `${file}:${index + 1}: ${clip(line, MATCH_CHARACTERS)}`;
    }
  }
}

/** As many lines as fit. A cut is always announced, or the model would take a part for the whole. */
async function page(lines: AsyncIterable<string> | string[], from?: number | null): Promise<string> {
  let text = '';
  let number = 0;
  for await (const line of lines) {
    if (++number < (from ?? 1)) continue;
    if (text && text.length + line.length > PAGE_CHARACTERS)
      return `${text}[There is more: go on with from=${number}.]`;
    text += `${clip(line, PAGE_CHARACTERS)}\n`;
  }
  return text || '[Nothing.]';
}
