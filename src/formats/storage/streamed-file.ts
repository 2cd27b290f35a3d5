import type { WrittenOutput } from '../take-writer.ts';
import type { Storage } from './storage.ts';

/** A file that is written from start to end, in chunks. */
interface StreamedFile {
  append(chunk: Uint8Array): Promise<void>;
  /** Commits the file once `flush` has appended the rest. If either fails, no file is left. */
  finish(flush: () => Promise<void>): Promise<WrittenOutput>;
  abort(): Promise<void>;
}

export async function openStreamedFile(path: string, storage: Storage): Promise<StreamedFile> {
  const file = await storage.create(path);
  let bytes = 0;
  return {
    append(chunk) {
      bytes += chunk.length;
      return file.write(chunk);
    },
    async finish(flush) {
      try {
        await flush();
        await file.commit();
        return { path, bytes };
      } finally {
        await file.discard();
      }
    },
    abort: () => file.discard(),
  };
}
