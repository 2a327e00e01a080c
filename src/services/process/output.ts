import { type Ending, type Launch, supervise } from './supervise.ts';

const KEPT_CHARACTERS = 16_000;

/** Supervises a command whose output matters only at its end, and returns that end. */
export async function outputOf(launch: Omit<Launch, 'read' | 'merge'>): Promise<{ ending: Ending; output: string }> {
  let output = '';
  const { ending } = await supervise({
    ...launch,
    merge: true,
    async read(stdout, unused) {
      unused.resume();
      for await (const chunk of stdout.setEncoding('utf8')) output = (output + chunk).slice(-KEPT_CHARACTERS);
    },
  });
  return { ending, output };
}
