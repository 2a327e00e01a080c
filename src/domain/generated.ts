/** The folders in a checkout where Plimsoll writes. Null where it writes nothing. */
export interface ReportFolders {
  verify: string | null;
}

const VERIFY_FILE =
  /^(bypass\.log|\d{8}\/[^/]+\/(evidence\.txt|(reality-check|verify-complete|qa-verdict|adversarial|migration-review)\.md))$/;

/** Whether a path is one that Plimsoll writes. Any other file in the same folder is the user's. */
export function isGenerated(path: string, folders: ReportFolders): boolean {
  return isIn(path, folders.verify, VERIFY_FILE);
}

function isIn(path: string, folder: string | null, name: RegExp): boolean {
  return folder !== null && path.startsWith(`${folder}/`) && name.test(path.slice(folder.length + 1));
}

/** The commit that a report says it is about. */
export function commitNamedIn(report: string): string | undefined {
  return /^(?:[#-] )?sha: ([0-9a-f]{40,64})$/m.exec(report)?.[1];
}
