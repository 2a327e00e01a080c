/** Every step that a workflow can call. Each becomes an activity of the same name. */
export { notify } from './notify.ts';
export { recall, recallAccepted } from './recall.ts';
export { logBypass } from './ship/bypass-log.ts';
export { flagsBeforeShip, markReady, openPull, planShip, previousShip, push, setStatus } from './ship/steps.ts';
export { planCheck, planVerify, runCheck } from './verify/plan.ts';
export { writeReports } from './verify/write-reports.ts';
export { enterCheckout, finishWorktree, leaveCheckout, prepareWorktree, runChore } from './workspace.ts';
