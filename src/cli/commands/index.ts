import type { Command, LocalCommand } from '../command.ts';
import { adherence } from './adherence.ts';
import { answer } from './answer.ts';
import { cancel } from './cancel.ts';
import { check } from './check.ts';
import { claims } from './claims.ts';
import { approve, reject } from './decide.ts';
import { doctor } from './doctor.ts';
import { engine } from './engine.ts';
import { evaluate } from './eval.ts';
import { formal } from './formal.ts';
import { init } from './init.ts';
import { logs } from './logs.ts';
import { ready } from './ready.ts';
import { refs } from './refs.ts';
import { resume } from './resume.ts';
import { review } from './review.ts';
import { runs } from './runs.ts';
import { security } from './security.ts';
import { ship } from './ship.ts';
import { show } from './show.ts';
import { ui } from './ui.ts';
import { verify } from './verify.ts';

/** In the order and groups of `--help`. */
export const COMMANDS: Record<string, (Command | LocalCommand)[]> = {
  'Every day:': [check, verify, ship, ready],
  'Other gates:': [adherence, claims, formal, refs, review, security],
  'Runs:': [runs, show, logs, resume, cancel, approve, reject, answer, ui],
  'Setting up:': [init, doctor, evaluate, engine],
};
