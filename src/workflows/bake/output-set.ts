import { locate } from '../../core/errors.ts';
import type { Frame, FramePart, Stage } from '../../core/take.ts';
import { SparingStorage } from '../../formats/storage/sparing-storage.ts';
import { MemoryStorage, type Storage } from '../../formats/storage/storage.ts';
import { createWriter, holdsSeveralTakes, type TakeWriter, type WriterOptions } from '../../formats/writers.ts';
import type { Renderer } from '../host.ts';
import { drawOptionsOf, isWorthWaitingFor, PictureFile, type PictureOptions } from '../outputs/pictures.ts';
import { isPicture } from '../outputs/plan.ts';
import { extensionOf } from '../sources.ts';
import type { BakeReport } from '../types.ts';

/** The GLB that pictures are drawn from when the user asked for none. It stays in memory. */
const PREVIEW = 'preview.glb';

/** For a format that holds one take: the file of each take, from the path that was asked for. */
type PathsOfTakes = (path: string) => Promise<string[]>;

/** The outputs of a bake, from opening to commit. One that fails is dropped, and costs the others nothing. */
export class OutputSet {
  /** The files that are finished, by the path that was asked for. */
  readonly written = new Map<string, BakeReport['outputs']>();
  /** Whether a writer has failed. */
  hasFailed = false;
  private readonly storage: SparingStorage;
  private readonly memory?: MemoryStorage;
  private readonly writers = new Map<TakeWriter, string>();
  private readonly scratch = new MemoryStorage();
  private pictures: PictureFile[] = [];
  private preview?: TakeWriter;
  /** What opens the next take's file, for each path that has a file a take. */
  private readonly sequels = new Map<string, (stage: Stage) => Promise<TakeWriter>>();
  private take = 0;
  private warn: WriterOptions['warn'] = () => {};

  constructor(storage: Storage) {
    this.storage = new SparingStorage(storage);
    if (storage instanceof MemoryStorage) this.memory = storage;
  }

  /** From now on no output replaces a file. */
  cutShort(): void {
    this.storage.cutShort = true;
  }

  /** Opens every output, so that one that cannot be written is found before the simulation starts. */
  async open(paths: readonly string[], stage: Stage, options: WriterOptions, pathsOf?: PathsOfTakes): Promise<void> {
    this.warn = options.warn;
    for (const path of paths) {
      if (isPicture(path)) this.pictures.push(new PictureFile(path, await this.storage.create(path)));
      else {
        const files = pathsOf && !holdsSeveralTakes(path) ? await pathsOf(path) : [path];
        const openFile = (on: Stage) => createWriter(files[this.take], on, this.storage, options);
        if (files.length > 1) this.sequels.set(path, openFile);
        this.writers.set(await openFile(stage), path);
      }
    }
    if (this.pictures.length > 0 && !paths.some((path) => extensionOf(path) === 'glb')) {
      this.preview = await createWriter(PREVIEW, stage, this.scratch, options);
      this.writers.set(this.preview, this.pictures[0].path);
    }
  }

  /** What must be captured of each frame, or `undefined` if nothing is written. */
  get needs(): ReadonlySet<FramePart> | undefined {
    return this.writers.size > 0 ? new Set([...this.writers.keys()].flatMap((writer) => writer.needs)) : undefined;
  }

  /** Gives the frame to every writer, and then throws the first failure. */
  write(frame: Frame): Promise<void> {
    return this.forEachWriter((writer) => writer.write(frame));
  }

  /** Ends a take and begins the next, and then throws the first failure. */
  startTake(stage: Stage): Promise<void> {
    this.take++;
    return this.forEachWriter(async (writer, path) => {
      if (writer.takes) return writer.takes.start(stage);
      await this.commit(writer, path);
      const sequel = await this.sequels.get(path)?.(stage);
      if (sequel) this.writers.set(sequel, path);
    });
  }

  /** Forgets a take after the first, if it was begun. Only `finish` may follow. */
  async dropTake(take: number): Promise<void> {
    if (take !== this.take) return;
    for (const writer of [...this.writers.keys()]) {
      if (writer.takes) writer.takes.drop();
      else {
        this.writers.delete(writer);
        await writer.abort();
      }
    }
  }

  /** Commits every output but the pictures, and then throws the first failure. */
  finish(): Promise<void> {
    return this.forEachWriter((writer, path) => this.commit(writer, path));
  }

  /** After `finish`, draws and commits the pictures. */
  async draw(render: Renderer, options: PictureOptions): Promise<void> {
    const pictures = this.pictures.filter(({ path }) => isWorthWaitingFor(path, options.signal));
    const glb = this.finishedGlb();
    if (pictures.length === 0 || glb === undefined) return;
    const onOmission = (target: number, message: string): void => this.warn(`${pictures[target].path}: ${message}`);
    await render(glb, pictures, { ...drawOptionsOf(options), onOmission });
    for (const picture of pictures) {
      await picture.file.commit();
      this.pictures = this.pictures.filter((other) => other !== picture);
      this.written.set(picture.path, [{ path: this.storage.nameOf(picture.path), bytes: picture.bytes }]);
    }
  }

  /** Removes every trace of what is not committed. */
  async discardRest(): Promise<void> {
    await Promise.allSettled([
      ...[...this.writers.keys()].map(async (writer) => writer.abort()),
      ...this.pictures.map(async ({ file }) => file.discard()),
    ]);
    this.writers.clear();
    this.pictures = [];
  }

  private async commit(writer: TakeWriter, path: string): Promise<void> {
    const finished = await writer.finish(this.storage.cutShort);
    const output = { ...finished, path: this.storage.nameOf(finished.path) };
    this.writers.delete(writer);
    if (writer !== this.preview) this.written.set(path, [...(this.written.get(path) ?? []), output]);
  }

  private finishedGlb(): string | Uint8Array | undefined {
    const path = [...this.written.keys()].find((name) => extensionOf(name) === 'glb');
    if (path === undefined) return this.scratch.files.get(PREVIEW);
    return this.memory ? this.memory.files.get(path) : this.storage.nameOf(path);
  }

  private async forEachWriter(action: (writer: TakeWriter, path: string) => void | Promise<void>): Promise<void> {
    const failures: unknown[] = [];
    for (const [writer, path] of [...this.writers]) {
      try {
        await action(writer, path);
      } catch (error) {
        failures.push((error as { file?: string }).file === undefined ? locate(error, { file: path }) : error);
        this.hasFailed = true;
        this.writers.delete(writer);
        await Promise.allSettled([writer.abort()]);
      }
    }
    if (failures.length > 0) throw failures[0];
  }
}
