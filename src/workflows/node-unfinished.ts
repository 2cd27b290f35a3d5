// Keeps track of the files that are being written, so that a process which quits early can take them with it.
import type { PendingFile, Storage } from '../formats/storage/storage.ts';

const unfinished = new Set<Promise<PendingFile>>();
let quitting = false;

/** While the process quits, writers are left waiting: they must neither start a file nor report a lost one. */
const unlessQuitting = <Result>(action: () => Promise<Result>): Promise<Result> => {
  const never = new Promise<Result>(() => {});
  return quitting ? never : action().finally(() => (quitting ? never : undefined));
};

export function tracked(storage: Storage): Storage {
  const create = async (name: string): Promise<PendingFile> => {
    const opening = storage.create(name);
    const forget = (): boolean => unfinished.delete(opening);
    unfinished.add(opening);
    opening.catch(forget);
    const file = await opening;
    return {
      write: (bytes, position) => unlessQuitting(() => file.write(bytes, position)),
      park: () => unlessQuitting(() => file.park()),
      commit: (final) => unlessQuitting(() => file.commit(final).finally(forget)),
      discard: () => file.discard().finally(forget),
    };
  };
  return {
    create: (name) => unlessQuitting(() => create(name)),
    scratch: (name) => unlessQuitting(() => storage.scratch(name)),
    has: (name) => storage.has(name),
    remove: (name) => unlessQuitting(() => storage.remove(name)),
  };
}

/** Removes every file that is not committed, and stalls all writing for good. Only `process.exit` may follow. */
export async function abandonUnfinishedFiles(): Promise<void> {
  quitting = true;
  await Promise.allSettled([...unfinished].map(async (opening) => (await opening).discard()));
}
