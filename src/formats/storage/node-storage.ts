import { access, constants, type FileHandle, mkdir, open, realpath, rename, rm, stat, unlink } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { badInput, type ErrorCode, GambolError } from '../../core/errors.ts';
import { sweep, temporaryName } from './node-temporaries.ts';
import type { PendingFile, ScratchFile, Storage } from './storage.ts';

const DENIED = 'there is no permission to write here. Choose another path, or change its permissions.';
const NOT_A_FOLDER = 'part of this path is a file, not a folder. Choose another path.';
const A_FOLDER = 'this is a folder. Name a file to write.';

/** The cause and the fix for each of the system's error codes. */
const FAULTS: Record<string, string> = {
  EACCES: DENIED,
  EPERM: DENIED,
  EEXIST: NOT_A_FOLDER,
  ENOTDIR: NOT_A_FOLDER,
  EISDIR: A_FOLDER,
  ENOENT: 'its folder does not exist and cannot be made. Choose another path.',
  EROFS: 'this disk is read-only. Choose a path on another disk.',
  ENOSPC: 'the disk is full. Free some space, or write to another disk.',
  EDQUOT: 'your disk quota is used up. Free some space, or write to another disk.',
  EFBIG: 'the file has reached the largest size allowed here. Write a shorter take, or write to another disk.',
  ENAMETOOLONG: 'the name is too long. Choose a shorter one.',
  ELOOP: 'the path is a loop of symbolic links. Choose another path.',
  EBUSY: 'another program holds this file. Close it there, or choose another name.',
};

/** These are no fault of the path that was given. */
const NO_ROOM = ['ENOSPC', 'EDQUOT', 'EFBIG'];
/** Node reads and writes less than 2 GiB at a time. */
const MOST_BYTES = 2 ** 30;

const systemCode = (error: unknown) => (error as NodeJS.ErrnoException).code;

/** Runs file operations for `file`, and turns the system's errors into ours. */
export async function attempt<Result>(file: string, code: ErrorCode, action: () => Promise<Result>): Promise<Result> {
  try {
    return await action();
  } catch (error) {
    if (error instanceof GambolError) throw error;
    const fault = FAULTS[systemCode(error) ?? ''];
    const detail = fault ?? `it cannot be written (${(error as Error).message}). Try another path.`;
    throw new GambolError(NO_ROOM.includes(systemCode(error) ?? '') ? 'failed' : code, detail, { file });
  }
}

export async function writeRange(handle: FileHandle, bytes: Uint8Array, position: number): Promise<void> {
  for (let done = 0; done < bytes.length; )
    done += (await handle.write(bytes, done, Math.min(MOST_BYTES, bytes.length - done), position + done)).bytesWritten;
}

export async function readRange(handle: FileHandle, position: number, length: number): Promise<Uint8Array> {
  const bytes = new Uint8Array(length);
  for (let done = 0; done < length; ) {
    const { bytesRead } = await handle.read(bytes, done, Math.min(MOST_BYTES, length - done), position + done);
    if (bytesRead === 0) throw new Error('a file that it needs ends early');
    done += bytesRead;
  }
  return bytes;
}

/** For `catch`: a missing file is an answer, and any other fault is still one. */
function ifMissing(error: unknown): undefined {
  if (systemCode(error) !== 'ENOENT') throw error;
}

/** Makes a folder and its parents. Node's own recursive `mkdir` never returns on file systems such as /proc. */
export async function makeFolder(path: string): Promise<void> {
  if (await stat(path).catch(ifMissing)) return;
  if (dirname(path) !== path) await makeFolder(dirname(path));
  await mkdir(path).catch((error) => {
    if (systemCode(error) !== 'EEXIST') throw error;
  });
}

/** The path to replace: a symbolic link is followed, so that it stays a link. */
async function checkTarget(name: string, path: string): Promise<string> {
  const existing = await stat(path).catch(ifMissing);
  if (!existing) {
    await makeFolder(dirname(path));
    return path;
  }
  if (existing.isDirectory()) throw badInput(A_FOLDER, { file: name });
  if (!existing.isFile()) throw badInput('this is a device or a pipe. Name an ordinary file to write.', { file: name });
  await access(path, constants.W_OK);
  return realpath(path);
}

/** A hidden file in the target's folder, and so on its disk, where a rename is atomic. */
class DiskFile implements PendingFile, ScratchFile {
  private readonly name: string;
  private readonly folder: string;
  private readonly target: string;
  private readonly temporary: string;
  private readonly handle: FileHandle;
  private size = 0;
  private isParked = false;

  constructor(name: string, folder: string, target: string, temporary: string, handle: FileHandle) {
    this.name = name;
    this.folder = folder;
    this.target = target;
    this.temporary = temporary;
    this.handle = handle;
  }

  /** An empty file can be made on a full disk, so this writes a byte and takes it back. */
  checkRoom(): Promise<void> {
    return this.orDiscard(async () => {
      await writeRange(this.handle, new Uint8Array(1), 0);
      await this.handle.truncate(0);
    });
  }

  write(bytes: Uint8Array, position = this.size): Promise<void> {
    this.size = Math.max(this.size, position + bytes.length);
    return attempt(this.name, 'failed', () => writeRange(this.handle, bytes, position));
  }

  read(position: number, length: number): Promise<Uint8Array> {
    return attempt(this.name, 'failed', () => readRange(this.handle, position, length));
  }

  park(): Promise<void> {
    return this.orDiscard(async () => {
      if (this.isParked) return;
      await this.handle.sync();
      await this.handle.close();
      this.isParked = true;
    });
  }

  async commit(name?: string): Promise<void> {
    await this.park();
    await this.orDiscard(() => rename(this.temporary, name === undefined ? this.target : resolve(this.folder, name)));
  }

  /** Never fails, because it runs while another error is on its way up. */
  async discard(): Promise<void> {
    await this.handle.close().catch(() => {});
    await this.unname();
  }

  /** Takes the file out of its folder. An open file lives on without a name, and goes when the process does. */
  async unname(): Promise<void> {
    await rm(this.temporary, { force: true }).catch(() => {});
  }

  private async orDiscard(action: () => Promise<void>): Promise<void> {
    try {
      await attempt(this.name, 'failed', action);
    } catch (error) {
      await this.discard();
      throw error;
    }
  }
}

/**
 * Writes to disk. A file is built under a temporary name, synced, and renamed, so a crash never leaves half of one.
 * Missing folders are made, and the temporary files that killed processes left in a folder are removed.
 *
 * @example
 * const writer = await createWriter('out/splash.glb', stage, new DiskStorage(), { warn: console.warn });
 */
export class DiskStorage implements Storage {
  private readonly folder: string;
  private readonly swept = new Set<string>();

  /** Relative names start from `folder`. */
  constructor(folder = '.') {
    this.folder = folder;
  }

  async create(name: string): Promise<PendingFile> {
    const file = await this.open(name);
    await file.checkRoom();
    return file;
  }

  /** Beside the target, because the system's temporary folder is often held in memory. */
  async scratch(name: string): Promise<ScratchFile> {
    const file = await this.open(name);
    await file.unname();
    return file;
  }

  has(name: string): Promise<boolean> {
    return stat(resolve(this.folder, name)).then(Boolean, () => false);
  }

  remove(name: string): Promise<boolean> {
    return attempt(name, 'failed', async () => {
      const path = resolve(this.folder, name);
      if (!(await stat(path).catch(ifMissing))?.isFile()) return false;
      await unlink(path);
      return true;
    });
  }

  private open(name: string): Promise<DiskFile> {
    return attempt(name, 'bad-input', async () => {
      const target = await checkTarget(name, resolve(this.folder, name));
      const folder = dirname(target);
      if (!this.swept.has(folder)) await sweep(folder);
      this.swept.add(folder);
      const temporary = join(folder, temporaryName());
      return new DiskFile(name, this.folder, target, temporary, await open(temporary, 'wx+'));
    });
  }
}
