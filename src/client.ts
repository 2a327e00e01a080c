/** The typed API. The command line reaches Temporal only through what is exported here. */
export { type AdherenceAsked, draftAdherence, rulesNeedingModel } from './client/adherence.ts';
export { draftClaims } from './client/claims.ts';
export { cancel, resume } from './client/control.ts';
export { type Choice, decide, signalsFor } from './client/decide.ts';
export { diagnose, installedAgents } from './client/doctor.ts';
export { type Asked, draftCheck, draftGate, draftShip, draftVerify } from './client/drafts.ts';
export { type FollowOptions, follow, look } from './client/follow.ts';
export { draftFormal } from './client/formal.ts';
export { proposeFor } from './client/init.ts';
export { storeInput, withRequest } from './client/inputs.ts';
export { hasLog, logsOf } from './client/logs.ts';
export { draftEval, draftReview } from './client/review.ts';
export { defaultRun, flakyChecks, openRuns, runsOf, view } from './client/runs.ts';
export { Session } from './client/session.ts';
export { type Draft, type Started, start } from './client/start.ts';
