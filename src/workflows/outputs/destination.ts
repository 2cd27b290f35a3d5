import { MemoryStorage, type Storage } from '../../formats/storage/storage.ts';
import type { Disk, Host } from '../host.ts';
import type { BakeOptions } from '../types.ts';

/** Where a job's files go: to the disk, or into memory. */
export interface Destination {
  disk?: Disk;
  storage: Storage;
  /** What is committed, by name. It stays empty if there is a disk. */
  files: Map<string, Uint8Array>;
}

export const diskOf = (host: Host, { inMemory }: Pick<BakeOptions, 'inMemory'>): Disk | undefined =>
  inMemory ? undefined : host.disk;

export function openDestination(host: Host, options: Pick<BakeOptions, 'inMemory'>): Destination {
  const disk = diskOf(host, options);
  const memory = new MemoryStorage();
  return { disk, storage: disk?.openStorage() ?? memory, files: memory.files };
}
