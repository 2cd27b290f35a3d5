// A bake's checkpoint is two files: the world's state, which is replaced whole, and beside it the frames so far, which
// only grow. A resume gives the frames to new writers, so no writer has a state to save.
import { badInput, GambolError } from '../../core/errors.ts';
import { Keeper } from '../../core/keeper.ts';
import type { Frame, FramePart } from '../../core/take.ts';
import type { Simulation } from '../../core/world.ts';
import { batches, FrameSpool } from '../../formats/storage/frame-spool.ts';
import type { Mark } from '../../formats/storage/parcel.ts';
import type { Journal, Storage } from '../../formats/storage/storage.ts';
import { checkWritable } from '../../formats/storage/storage.ts';
import type { Disk, Host } from '../host.ts';
import type { OpenScene } from '../open-scene.ts';
import { AFRESH, changedSince, fromLaterRelease } from '../outputs/checkpoint-file.ts';
import { diskOf } from '../outputs/destination.ts';
import { choosePaths } from '../outputs/plan.ts';
import type { BakeOptions } from '../types.ts';
import { changeSince, type Identity, identityOf, simulatesAlike } from './identity.ts';
import { type BakeState, damaged, headerOf, packState, readState } from './state.ts';

/** The least time between saves. Someone who names the checkpoint expects to need it. */
const SAVE_EVERY_MS = { named: 500, unnamed: 5000 };
/** After a save the bake runs for at least this many times as long as the save took. */
const WORK_PER_SAVE = 50;

/** Takes one of a checkpoint's frames, of which there are `total`. */
type Replay = (frame: Frame, total: number) => Promise<void>;

const framesOf = (path: string): string => `${path}.frames`;

/** Opens the checkpoint of a bake that will write `paths`, if it is to have one. Fails now where saving would harm. */
export async function openBakeCheckpoint(
  host: Host,
  opened: OpenScene,
  world: Simulation,
  paths: readonly string[],
  options: BakeOptions,
): Promise<BakeCheckpoint | undefined> {
  const { checkpoint: named, resume } = options;
  const disk = diskOf(host, options);
  const path = named ?? paths[0]?.replace(/\.[^.]*$/, '.checkpoint');
  if (!disk || path === undefined || !world.keepState) {
    const cause = !disk ? 'A bake in memory' : !world.keepState ? 'This kind of bake' : 'A bake with no output';
    if (resume || named !== undefined) opened.warn(`${cause} has no checkpoint, and so runs from the start.`);
    return undefined;
  }
  await choosePaths([...paths, path, framesOf(path)], opened, disk);
  const identity = await identityOf(host, opened, world);
  const checkpoint = new BakeCheckpoint(identity, disk, opened, world, path, named !== undefined);
  await checkpoint.open(resume);
  return checkpoint;
}

export class BakeCheckpoint {
  /** The path, while the files there hold this bake. */
  savedAt?: string;
  /** What must be captured of each frame. */
  parts: ReadonlySet<FramePart> = new Set();
  /** The report of a take that was finished when it was saved. The world is then left at its start. */
  facts?: BakeState['facts'];
  private readonly identity: () => Promise<Identity>;
  private readonly disk: Disk;
  private readonly storage: Storage;
  private readonly opened: OpenScene;
  private readonly world: Simulation;
  private readonly path: string;
  private readonly isNamed: boolean;
  private readonly spool: FrameSpool;
  /** Where the frames of the saved state end. */
  private savedTo?: Mark;
  private frames = 0;
  private earlierWarnings = 0;
  private dueAt = Infinity;
  /** The disk takes a save in while the simulation goes on. */
  private committing = Promise.resolve();
  private hasFailed = false;

  constructor(
    identity: () => Promise<Identity>,
    disk: Disk,
    opened: OpenScene,
    world: Simulation,
    path: string,
    isNamed: boolean,
  ) {
    this.identity = identity;
    this.disk = disk;
    this.storage = disk.openStorage();
    this.opened = opened;
    this.world = world;
    this.path = path;
    this.isNamed = isNamed;
    this.spool = new FrameSpool(async () => {
      await this.remove();
      return disk.openJournal(framesOf(path), 'create');
    });
  }

  async open(resume = false): Promise<void> {
    const { disk, path } = this;
    const { warn } = this.opened;
    for (const file of [path, framesOf(path)]) await checkWritable(this.storage, file);
    const exists = await disk.hasFile(path);
    if (resume && exists) {
      this.savedAt = path;
      return;
    }
    const isOurs = async (journal: Journal) => journal.size === 0 || (await headerOf(journal)).kind !== undefined;
    for (const file of [path, framesOf(path)])
      if ((await disk.hasFile(file)) && !(await this.read(file, isOurs)))
        throw badInput("is not a bake's checkpoint, and would be overwritten by one. Give --checkpoint another name.", {
          file,
        });
    if (resume) warn(`There is no checkpoint at ${path}, so the bake starts afresh.`);
    else if (exists) warn(`${path} will be replaced. Add --resume to go on from a checkpoint.`);
  }

  /**
   * Starts to keep a take of which the outputs need these parts. On a resume it first restores the world, and gives
   * `replay` each frame so far.
   */
  async start(needs: Iterable<FramePart>, replay: Replay): Promise<void> {
    this.parts = new Set(needs);
    this.earlierWarnings = this.opened.warnings.length;
    if (this.savedAt !== undefined) await this.restore(replay);
    this.rest(0);
  }

  async add(frame: Frame): Promise<void> {
    this.frames++;
    await this.attempt(() => this.spool.add({ frame, bounds: this.world.stage.bounds }));
  }

  get isDue(): boolean {
    return performance.now() >= this.dueAt;
  }

  /** Whether the state after the last step is worth a save, since outputs and pictures may yet fail or be stopped. */
  get wantsEnd(): boolean {
    return this.isNamed || this.savedTo !== undefined;
  }

  /** `facts` are the world's report, once the take is finished. */
  async save(facts?: BakeState['facts']): Promise<void> {
    await this.committing;
    await this.attempt(async () => {
      const { opened, spool, path, frames } = this;
      const journal = await spool.flush();
      const started = performance.now();
      const keeper = new Keeper();
      if (!facts) await this.world.keepState?.(keeper);
      const warnings = opened.warnings.slice(this.earlierWarnings);
      const state = { frames, parts: [...this.parts], spooled: spool.end, warnings, world: keeper.state, facts };
      const chunks = packState(await this.identity(), state);
      const file = await this.storage.create(path);
      const discard = (error: unknown): Promise<never> => file.discard().then(() => Promise.reject(error));
      for (const batch of batches(chunks)) await file.write(batch).catch(discard);
      this.rest(performance.now() - started);
      this.committing = this.attempt(async () => {
        await journal.sync().catch(discard);
        await file.commit();
        [this.savedAt, this.savedTo] = [path, state.spooled];
      });
    });
  }

  /** Leaves the last save, unless the bake `isDone` and nobody named it. It may be called twice. */
  async close(isDone: boolean): Promise<void> {
    await this.committing;
    await this.release();
    if (isDone && !this.isNamed) await this.remove().catch(() => {});
  }

  /** Frees the room of the frames that no saved state accounts for. */
  private async release(): Promise<void> {
    await this.spool.close(this.savedTo);
    if (!(await this.disk.hasFile(this.path))) await this.storage.remove(framesOf(this.path)).catch(() => {});
  }

  private async restore(replay: Replay): Promise<void> {
    const { disk, opened, world, path } = this;
    const now = await this.identity();
    const { identity: before, state } = await this.read(path, (file) => readState(file, path));
    const { frames, parts, spooled, warnings, facts } = state;
    const change = changeSince(before, opened);
    if (change) throw changedSince(change, { file: path });
    if (!facts && before.stateVersion > now.stateVersion) throw fromLaterRelease({ file: path });
    const lacking = [...this.parts].find((part) => !parts.includes(part));
    if (!simulatesAlike(before, now) && !(facts && !lacking && before.cast === now.cast)) {
      opened.warn(
        `${path} is from Gambol ${before.release}, which simulated this scene differently, so the bake runs again from the start.`,
      );
      [this.savedAt, this.earlierWarnings] = [undefined, opened.warnings.length];
      return;
    }
    if (lacking)
      throw badInput(
        `cannot be resumed, as its frames hold no ${lacking}, which a new output needs. Give the outputs that it had, ${AFRESH}`,
        { file: path },
      );
    const file = framesOf(path);
    if (!(await disk.hasFile(file)))
      throw badInput(`is missing, and ${path} cannot be resumed without it. Put it back, ${AFRESH}`, { file });
    this.parts = new Set(parts);
    if (!facts) await this.restoreWorld(state.world.splice(0));
    const journal = await disk.openJournal(file, 'extend');
    for await (const { frame, bounds } of this.spool.adopt(journal, spooled, damaged(file))) {
      world.stage.bounds = bounds;
      await replay(frame, frames);
      this.frames++;
    }
    if (this.frames !== (facts ? world.stage.frames : frames)) throw damaged(path);
    [this.savedTo, this.facts] = [spooled, facts];
    for (const warning of warnings) if (!opened.warnings.includes(warning)) opened.warn(warning);
  }

  private async restoreWorld(saved: unknown[]): Promise<void> {
    const keeper = new Keeper(saved);
    try {
      await this.world.keepState?.(keeper);
      keeper.finish();
    } catch (error) {
      throw error instanceof GambolError ? error : damaged(this.path);
    }
  }

  private async read<Result>(file: string, use: (journal: Journal) => Promise<Result>): Promise<Result> {
    const journal = await this.disk.openJournal(file, 'read');
    return use(journal).finally(() => journal.close());
  }

  /** The state goes first, so that no crash leaves one without its frames. */
  private async remove(): Promise<void> {
    for (const file of [this.path, framesOf(this.path)]) await this.storage.remove(file);
    this.savedAt = undefined;
  }

  private rest(lastSaveMs: number): void {
    const least = SAVE_EVERY_MS[this.isNamed ? 'named' : 'unnamed'];
    this.dueAt = performance.now() + Math.max(least, WORK_PER_SAVE * lastSaveMs);
  }

  /** A bake is worth more than its checkpoint, so after a failure to write it goes on with no further saves. */
  private async attempt(action: () => Promise<void>): Promise<void> {
    if (this.hasFailed) return;
    try {
      await action();
    } catch (error) {
      if (!(error instanceof GambolError)) throw error;
      if (this.hasFailed) return;
      this.hasFailed = true;
      this.dueAt = Infinity;
      this.opened.warn(`${error.message} The bake goes on, and saves no more checkpoints.`);
      // Not awaited, since this may itself be the commit.
      this.committing = this.committing.then(() => this.release());
    }
  }
}
