/** The folders in a checkout where Plimsoll writes. Null where it writes nothing. */
export interface ReportFolders {
  verify: string | null;
  /** The security gate's sentinels, and its reports. */
  securityLogs: string | null;
  security: string | null;
}

const VERIFY_FILE =
  /^(bypass\.log|\d{8}\/[^/]+\/(evidence\.txt|(reality-check|verify-complete|qa-verdict|adversarial|migration-review)\.md))$/;

const SECURITY_LOG = /^(bypass\.log|\d{8}\/[^/]+\/secgate-complete\.md)$/;
const SECURITY_REPORT = /^Security_Gate_[^/]*\d{4}-\d\d-\d\d\.md$/;

const FORMAL_REPORT = /^briefs\/[^/]+-formal-verify\.md$/;
export const FRICTION_LOG = 'skills-meta/friction.jsonl';

export function formalReportPath(slug: string): string {
  return `briefs/${slug}-formal-verify.md`;
}

/** Whether a path is one that Plimsoll writes. Any other file in the same folder is the user's. */
export function isGenerated(path: string, folders: ReportFolders): boolean {
  return (
    isIn(path, folders.verify, VERIFY_FILE) ||
    isIn(path, folders.securityLogs, SECURITY_LOG) ||
    isIn(path, folders.security, SECURITY_REPORT) ||
    (folders.verify !== null && (FORMAL_REPORT.test(path) || path === FRICTION_LOG))
  );
}

function isIn(path: string, folder: string | null, name: RegExp): boolean {
  if (folder === '.') return name.test(path);
  return folder !== null && path.startsWith(`${folder}/`) && name.test(path.slice(folder.length + 1));
}

/** The commit that a report says it is about. */
export function commitNamedIn(report: string): string | undefined {
  return /^(?:[#-] )?sha: ([0-9a-f]{40,64})$/m.exec(report)?.[1];
}
