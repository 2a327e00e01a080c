/** The workflows that the worker runs. A gate's workflow has the gate's name. */
export { adherence } from './adherence.ts';
export { check } from './check.ts';
export { claims } from './claims.ts';
export { evaluate as eval } from './evaluate.ts';
export { formal } from './formal.ts';
export { record } from './record.ts';
export { review } from './review.ts';
export { security } from './security.ts';
export { ready, ship } from './ship.ts';
export { verify } from './verify.ts';
