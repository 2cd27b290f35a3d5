import { GambolError, locate } from '../../core/errors.ts';
import { SparingStorage } from '../../formats/storage/sparing-storage.ts';
import type { PendingFile, Storage } from '../../formats/storage/storage.ts';
import type { Renderer } from '../host.ts';
import { drawOptionsOf, isWorthWaitingFor, PictureFile, type PictureOptions } from './pictures.ts';
import { isPicture } from './plan.ts';

/** Files that are opened before a job's work and filled after it. One that fails costs the others nothing. */
export class WholeOutputs {
  readonly written: { path: string; bytes: number }[] = [];
  readonly failures: GambolError[] = [];
  private readonly pending = new Map<string, PendingFile>();
  private storage?: SparingStorage;

  async open(storage: Storage, paths: readonly string[]): Promise<void> {
    this.storage = new SparingStorage(storage);
    for (const path of paths) this.pending.set(path, await this.storage.create(path));
  }

  /** From now on no output replaces a file. */
  cutShort(): void {
    if (this.storage) this.storage.cutShort = true;
  }

  /** The name under which an output is written. */
  nameOf(path: string): string {
    return this.storage?.nameOf(path) ?? path;
  }

  /** Writes every output but the pictures. */
  async write(contentsOf: (path: string) => Promise<Uint8Array | string>): Promise<void> {
    for (const [path, file] of this.pending) {
      if (isPicture(path)) continue;
      await this.attempt(path, async () => {
        const contents = await contentsOf(path);
        const bytes = typeof contents === 'string' ? new TextEncoder().encode(contents) : contents;
        await file.write(bytes);
        await file.commit();
        this.written.push({ path: this.nameOf(path), bytes: bytes.length });
      });
    }
  }

  /** Draws the pictures, from a GLB that is made only if there are any. */
  async draw(render: Renderer | GambolError, glb: () => Promise<Uint8Array>, options: PictureOptions): Promise<void> {
    if (render instanceof GambolError) return void this.failures.push(render);
    const pictures = [...this.pending]
      .filter(([path]) => isPicture(path) && isWorthWaitingFor(path, options.signal))
      .map(([path, file]) => new PictureFile(path, file));
    if (pictures.length === 0) return;
    const drawing = drawOptionsOf(options);
    await this.attempt(pictures[0].path, async () => {
      try {
        await render(await glb(), pictures, drawing);
      } catch (error) {
        if (drawing.signal?.aborted) return;
        throw error;
      }
      for (const { path, file, bytes } of pictures) {
        await file.commit();
        this.written.push({ path: this.nameOf(path), bytes });
      }
    });
  }

  /** Removes every trace of what is not committed. */
  async discardRest(): Promise<void> {
    await Promise.allSettled([...this.pending.values()].map((file) => file.discard()));
  }

  private async attempt(path: string, action: () => Promise<void>): Promise<void> {
    try {
      await action();
    } catch (error) {
      if (!(error instanceof GambolError)) throw error;
      this.failures.push(error.file === undefined ? (locate(error, { file: path }) as GambolError) : error);
    }
  }
}
