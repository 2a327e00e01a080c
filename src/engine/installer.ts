/** The process behind `installDetached`: `installer.js CACHE`. */
import { messageOf } from '../domain/errors.ts';
import { findTemporal } from './binary.ts';
import type { InstallerMessage } from './install/detached.ts';

/** The callback takes the error of a command that has left. */
const tell = (message: InstallerMessage): unknown => process.send?.(message, () => {});

try {
  const cache = String(process.argv[2]);
  tell({ binary: await findTemporal({ env: process.env, cache, progress: (progress) => tell({ progress }) }) });
} catch (error) {
  tell({ failure: messageOf(error) });
}
