/** The gate's steps, for the registry. */
export { briefProber, tryProposals } from './agent/steps.ts';
export * from './fix/steps.ts';
export { orientClaims } from './orient.ts';
export { concludeClaims, writeClaimsReport } from './report.ts';
export * from './steps.ts';
