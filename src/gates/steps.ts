/** Every step that a workflow can call. Each becomes an activity of the same name. */
export * from './adherence/steps.ts';
export * from './claims/index.ts';
export { cast, launchAgent, prepareHandoff, receiveHandoff, vouchFor } from './consult.ts';
export { notify } from './notify.ts';
export { recall, recallAccepted } from './recall.ts';
export { briefChallenge, concludeSecurity, planSecurity } from './security/steps.ts';
export { writeSecurityReports } from './security/write-reports.ts';
export { logBypass } from './ship/bypass-log.ts';
export { clearanceToShip, markReady, openPull, planShip, previousShip, push, setStatus } from './ship/steps.ts';
export { updateTracker } from './ship/tracker.ts';
export { fetchTicket } from './ticket.ts';
export { briefAdversary, concludeAdversary } from './verify/adversary/steps.ts';
export { briefMigration, concludeMigration } from './verify/migration/steps.ts';
export { planCheck, planVerify, runCheck } from './verify/plan.ts';
export { briefQa, concludeQa } from './verify/qa/steps.ts';
export { dueReviews, reviewCoverage } from './verify/reviews.ts';
export { writeVerifyReports } from './verify/write-reports.ts';
export { enterCheckout, finishWorktree, leaveCheckout, prepareWorktree, runChore } from './workspace.ts';
