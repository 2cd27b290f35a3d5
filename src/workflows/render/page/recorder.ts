import type { PictureFormat } from '../job.ts';

/** The frames of a film that go into one file, in rising order. */
interface Cut {
  frames: number[];
  fps: number;
  /** What the user should know is left out. */
  omission?: string;
}

/** Numbered pictures, of which each format takes its own cut. One that two formats share is drawn once. */
export interface Film {
  cutFor(format: PictureFormat): Cut;
  draw(frame: number): OffscreenCanvas;
}

/** The frames that there are to record. Frame k shows time k / `fps`. */
export interface Reel {
  frames: number;
  fps: number;
  width: number;
  height: number;
  /** A frame's label, if it is not its time in seconds. */
  stamp?(frame: number): string;
}

export type Write = (bytes: Uint8Array<ArrayBuffer>, position: number) => Promise<void>;

/** Turns pictures into one file. */
export interface Recorder {
  /** The frames that it needs. */
  readonly frames: ReadonlySet<number>;
  /** Called for each of `frames`, in order. */
  add(picture: OffscreenCanvas, frame: number): Promise<void>;
  finish(): Promise<void>;
}

/** Up to `most` frames, evenly spaced, with the first and the last among them. */
export function spreadFrames(frames: number, most: number): number[] {
  const count = Math.min(frames, most);
  return Array.from({ length: count }, (_, i) => Math.round((i * (frames - 1)) / Math.max(count - 1, 1)));
}

/** The frames that keep a take at its true speed in a format that holds at most `limit` a second, and their rate. */
export function resample({ frames, fps }: Reel, limit: number): { frames: Set<number>; fps: number } {
  const rate = Math.min(fps, limit);
  const count = Math.min(frames, Math.round(((frames - 1) * rate) / fps) + 1);
  return { frames: new Set(spreadFrames(frames, count)), fps: rate };
}

/** A canvas in main memory: pictures are read back from it, and a software renderer is slow at that. */
export function createSurface(width: number, height: number): OffscreenCanvasRenderingContext2D {
  const context = new OffscreenCanvas(width, height).getContext('2d', { alpha: false, willReadFrequently: true });
  if (!context) throw new Error(`the browser cannot make a picture of ${width} × ${height}. Try a smaller one.`);
  context.imageSmoothingQuality = 'high';
  return context;
}
