// Where writers put their bytes. They know only these interfaces, so they run in a browser as they do in Node.

/** A file that appears under its name only when it is committed. Until then an older file of that name is intact. */
export interface PendingFile {
  /** Appends, or writes at `position`. The caller may reuse `bytes` once the promise settles. */
  write(bytes: Uint8Array, position?: number): Promise<void>;
  /** Ends the writing, so that any number of files can wait for their commits. */
  park(): Promise<void>;
  /** `name` is another than the one that it was made for, in the same folder. */
  commit(name?: string): Promise<void>;
  /** Gives the file up. Safe to call twice, and does nothing after `commit`. */
  discard(): Promise<void>;
}

/** Nameless room for bytes that are read back later. */
export interface ScratchFile {
  /** Appends, or writes at `position`. */
  write(bytes: Uint8Array, position?: number): Promise<void>;
  /** The range must have been written. */
  read(position: number, length: number): Promise<Uint8Array>;
  /** Frees the room. Safe to call twice. */
  discard(): Promise<void>;
}

/** A file that grows under its own name, and so outlives a crash. Its reader must know how far to trust it. */
export interface Journal {
  readonly size: number;
  /** The bytes start a buffer of their own. */
  read(position: number, length: number): Promise<Uint8Array>;
  /** Fails before it would take the room that other files may need. */
  append(bytes: Uint8Array): Promise<void>;
  truncate(size: number): Promise<void>;
  /** Resolves once all so far would survive a power cut. */
  sync(): Promise<void>;
  /** Never fails. */
  close(): Promise<void>;
}

export interface Storage {
  /** Fails at once if `name` cannot be written. */
  create(name: string): Promise<PendingFile>;
  /** Scratch room for the making of the file `name`. */
  scratch(name: string): Promise<ScratchFile>;
  /** Whether anything has this name. */
  has(name: string): Promise<boolean>;
  /** Removes a file, and says whether there was one. */
  remove(name: string): Promise<boolean>;
}

/** Fails now if a later write under this name would, and leaves no file. */
export async function checkWritable(storage: Storage, name: string): Promise<void> {
  await (await storage.create(name)).discard();
}

/** Writes all of a file, or else none of it. */
export async function writeWhole(storage: Storage, name: string, bytes: Uint8Array): Promise<void> {
  const file = await storage.create(name);
  try {
    await file.write(bytes);
    await file.commit();
  } finally {
    await file.discard();
  }
}

/** The bytes that `fill` writes, in any order, to a file in memory. */
export async function collectBytes(fill: (write: PendingFile['write']) => Promise<unknown>): Promise<Uint8Array> {
  const file = new MemoryFile();
  await fill((bytes, position) => file.write(bytes, position));
  return file.read(0, file.size);
}

class MemoryFile implements ScratchFile {
  private bytes = new Uint8Array(0);
  size = 0;

  async write(bytes: Uint8Array, position = this.size): Promise<void> {
    const end = position + bytes.length;
    if (end > this.bytes.length) {
      const grown = new Uint8Array(Math.max(end, Math.ceil(1.5 * this.bytes.length)));
      grown.set(this.bytes);
      this.bytes = grown;
    }
    this.bytes.set(bytes, position);
    this.size = Math.max(this.size, end);
  }

  async read(position: number, length: number): Promise<Uint8Array> {
    return this.bytes.slice(position, position + length);
  }

  async discard(): Promise<void> {
    this.bytes = new Uint8Array(0);
    this.size = 0;
  }
}

/**
 * Keeps files in a map, for browsers and tests.
 *
 * @example
 * const storage = new MemoryStorage();
 * const writer = await createWriter('splash.glb', stage, storage, { warn: console.warn });
 * for (const frame of frames) await writer.write(frame);
 * await writer.finish();
 * const glb = storage.files.get('splash.glb');
 */
export class MemoryStorage implements Storage {
  /** The committed files, by name. */
  readonly files = new Map<string, Uint8Array>();

  async create(name: string): Promise<PendingFile> {
    const file = new MemoryFile();
    return {
      write: (bytes, position) => file.write(bytes, position),
      park: async () => {},
      commit: async (final = name) => {
        this.files.set(final, await file.read(0, file.size));
        await file.discard();
      },
      discard: () => file.discard(),
    };
  }

  async scratch(): Promise<ScratchFile> {
    return new MemoryFile();
  }

  async has(name: string): Promise<boolean> {
    return this.files.has(name);
  }

  async remove(name: string): Promise<boolean> {
    return this.files.delete(name);
  }
}
