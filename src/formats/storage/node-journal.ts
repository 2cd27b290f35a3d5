import { type FileHandle, open, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { GambolError } from '../../core/errors.ts';
import { attempt, readRange, writeRange } from './node-storage.ts';
import type { Journal } from './storage.ts';

/** A journal stops growing before the room that it leaves on its disk is less than this many times its size. */
const ROOM_LEFT = 2;

export async function openJournal(path: string, mode: 'read' | 'extend' | 'create'): Promise<Journal> {
  const run = <Result>(action: () => Promise<Result>): Promise<Result> => attempt(path, 'failed', action);
  const handle: FileHandle = await attempt(path, 'bad-input', () =>
    open(path, { read: 'r', extend: 'r+', create: 'wx+' }[mode]),
  );
  let { size } = await handle.stat();
  return {
    get size() {
      return size;
    },
    read: (position, length) => run(() => readRange(handle, position, length)),
    async append(bytes) {
      const disk = await statfs(dirname(path)).catch(() => undefined);
      if (disk?.blocks && disk.bavail * disk.bsize < ROOM_LEFT * (size + bytes.length))
        throw new GambolError('failed', 'the disk has too little room left for it.', { file: path });
      await run(() => writeRange(handle, bytes, size));
      size += bytes.length;
    },
    async truncate(end) {
      await run(() => handle.truncate(end));
      size = end;
    },
    sync: () => run(() => handle.sync()),
    close: () => handle.close().catch(() => {}),
  };
}
