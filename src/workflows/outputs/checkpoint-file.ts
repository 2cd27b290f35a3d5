import { badInput, type ErrorSite, GambolError } from '../../core/errors.ts';
import type { Storage } from '../../formats/storage/storage.ts';
import { checkWritable, writeWhole } from '../../formats/storage/storage.ts';
import type { Host, Source } from '../host.ts';
import { isSupplied, withSuppliedFiles } from '../sources.ts';
import type { BakeOptions } from '../types.ts';
import { diskOf } from './destination.ts';

export const AFRESH = 'or leave out --resume to start afresh.';

export const fromLaterRelease = (site?: ErrorSite): GambolError =>
  badInput(`is from a later release. Upgrade Gambol, ${AFRESH}`, site);

/** `change` is a clause, such as "the seed has changed". */
export const changedSince = (change: string, site?: ErrorSite): GambolError =>
  badInput(`cannot be resumed, as ${change}. Put it back, ${AFRESH}`, site);

/** Whether a file is a checkpoint, of any version, and so may be replaced by another. */
function isCheckpoint(bytes: Uint8Array): boolean {
  const head = new TextDecoder().decode(bytes.subarray(0, 200));
  return bytes.length === 0 || /"kind"\s*:\s*"(training-)?checkpoint"/.test(head);
}

/** Where a long job keeps its state. With no path nothing is kept. */
export class CheckpointFile {
  /** The path, once the file there holds this job. */
  savedAt?: string;
  private readonly path?: string;
  private readonly storage: Storage;
  private readonly work: string;
  private readonly warn: (message: string) => void;
  private hasFailed = false;

  /** `work` is what messages call the job, such as "search". */
  constructor(path: string | undefined, storage: Storage, work: string, warn: (message: string) => void) {
    this.path = path;
    this.storage = storage;
    this.work = work;
    this.warn = warn;
  }

  /** Gives the file if the job is to go on from it. If the job `willSave`, fails now where saving would, or would harm. */
  async open(host: Host, options: BakeOptions, willSave = true): Promise<Source | undefined> {
    const { path } = this;
    const disk = diskOf(host, options);
    if (willSave && path !== undefined) await checkWritable(this.storage, path);
    const exists = path !== undefined && (disk ? await disk.hasFile(path) : isSupplied(options.files, path));
    if (options.resume && exists) {
      this.savedAt = path;
      return withSuppliedFiles(disk ? {} : options.files, host.source)(path);
    }
    if (options.resume)
      this.warn(`There is no checkpoint${path ? ` at ${path}` : ''}, so the ${this.work} starts afresh.`);
    else if (exists && willSave) {
      if (disk && !isCheckpoint(await host.source(path).read()))
        throw badInput('is not a checkpoint, and would be overwritten by one. Give --checkpoint another name.', {
          file: path,
        });
      this.warn(`${path} will be replaced. Add --resume to go on from a checkpoint.`);
    }
    return undefined;
  }

  /** A job is worth more than its checkpoint, so a failure to write is only a warning. */
  async save(state: () => object): Promise<void> {
    if (this.path === undefined) return;
    try {
      await writeWhole(this.storage, this.path, new TextEncoder().encode(`${JSON.stringify(state())}\n`));
      this.savedAt = this.path;
    } catch (error) {
      if (!(error instanceof GambolError)) throw error;
      if (!this.hasFailed) this.warn(`${error.message} The ${this.work} goes on, though it could not be saved.`);
      this.hasFailed = true;
    }
  }

  async remove(): Promise<void> {
    if (this.savedAt !== undefined) await this.storage.remove(this.savedAt);
    this.savedAt = undefined;
  }
}
