import { fork } from 'node:child_process';
import { Fault } from '../../domain/errors.ts';
import type { FindOptions } from '../binary.ts';
import { builtFile } from '../build.ts';

export type InstallerMessage = { progress: string } | { binary: string } | { failure: string };

/** Installs in a process of its own. A command that stops waiting loses nothing, and the next one joins in. */
export function installDetached({ env, cache, progress }: FindOptions): Promise<string> {
  return new Promise((resolve, reject) => {
    fork(builtFile('installer.js'), [cache], { cwd: '/', env, execArgv: [], detached: true, stdio: 'ignore' })
      .on('message', (message: InstallerMessage) => {
        if ('progress' in message) progress(message.progress);
        else if ('binary' in message) resolve(message.binary);
        else reject(new Fault(message.failure));
      })
      .on('error', reject)
      .on('disconnect', () => reject(new Fault('The installation of the Temporal CLI was killed. Try again.')));
  });
}
