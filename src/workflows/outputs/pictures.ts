// How every job gets its pictures and video drawn.
import { GambolError } from '../../core/errors.ts';
import type { PendingFile } from '../../formats/storage/storage.ts';
import type { DrawOptions, Host, PictureTarget, Renderer } from '../host.ts';
import { trackProgress } from '../progress.ts';
import { extensionOf } from '../sources.ts';
import type { BakeOptions } from '../types.ts';
import { isPicture } from './plan.ts';

/** If any output is a picture: the renderer, or why there is none. Without one the other outputs go ahead. */
export async function findRenderer(
  host: Host,
  paths: readonly string[],
  warn: (message: string) => void,
): Promise<Renderer | GambolError | undefined> {
  if (!paths.some(isPicture)) return undefined;
  try {
    return await host.openRenderer();
  } catch (error) {
    if (!(error instanceof GambolError)) throw error;
    const missing = new GambolError('failed', error.detail, error);
    if (paths.every(isPicture)) throw missing;
    warn(`${paths.filter(isPicture).join(', ')} will not be written: ${error.message}`);
    return missing;
  }
}

/** Leaves out the pictures if nothing can draw them. */
export const writablePaths = (paths: readonly string[], renderer?: Renderer | GambolError): string[] =>
  paths.filter((path) => !(renderer instanceof GambolError && isPicture(path)));

/** Someone who has interrupted will wait for a sheet of what was kept, but not for a video. */
export const isWorthWaitingFor = (path: string, signal?: AbortSignal): boolean =>
  !signal?.aborted || !isPicture(path) || extensionOf(path) === 'png';

export type PictureOptions = Pick<BakeOptions, 'pictureSize' | 'signal' | 'onProgress'>;

/** An interrupt that has already come does not stop the drawing. */
export const drawOptionsOf = ({ pictureSize, signal, onProgress }: PictureOptions): DrawOptions => ({
  size: pictureSize,
  signal: signal?.aborted ? undefined : signal,
  onProgress: trackProgress('rendering', onProgress),
});

/** A file that the renderer fills, in any order. */
export class PictureFile implements PictureTarget {
  readonly path: string;
  readonly format: string;
  readonly file: PendingFile;
  bytes = 0;

  constructor(path: string, file: PendingFile) {
    this.path = path;
    this.format = extensionOf(path);
    this.file = file;
  }

  write = async (bytes: Uint8Array, position: number): Promise<void> => {
    await this.file.write(bytes, position);
    this.bytes = Math.max(this.bytes, position + bytes.length);
  };
}
