// A temporary file's name says which process made it, so that a later one can clear up after a `kill -9`.
import { createHash, randomBytes } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';

/** Containers may share a host's name and a folder, and still not see each other's processes. */
function processSpace(): string {
  try {
    return readlinkSync('/proc/self/ns/pid');
  } catch {
    return '';
  }
}

const PREFIX = `.gambol-${createHash('sha256').update(hostname()).update(processSpace()).digest('hex').slice(0, 8)}-`;

export const temporaryName = (): string => `${PREFIX}${process.pid}-${randomBytes(4).toString('hex')}.tmp`;

function hasEnded(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

/** Removes the temporary files of this machine's processes that have ended. It never fails. */
export async function sweep(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const pid = name.startsWith(PREFIX) && /^(\d+)-\w{8}\.tmp$/.exec(name.slice(PREFIX.length))?.[1];
    if (pid && hasEnded(Number(pid))) await rm(join(folder, name)).catch(() => {});
  }
}
