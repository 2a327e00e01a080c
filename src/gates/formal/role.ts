import * as z from 'zod';
import { prose } from '../../agents/anchors.ts';
import type { Role } from '../../agents/role.ts';
import instructions from './prompt.md';

const reply = z.strictObject({ commands: z.array(z.int().min(1)).max(20), reasoning: prose });

/** The agent picks from the skill's own commands by number, so no word of its own reaches a shell. */
export const builder: Role<z.output<typeof reply>, { commands: number }> = {
  instructions,
  reply,
  async validate({ commands }, facts) {
    return commands.filter((number) => number > facts.commands).map((number) => `There is no command ${number}.`);
  },
};
