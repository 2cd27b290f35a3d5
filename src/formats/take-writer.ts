import type { Frame, FramePart, Stage } from '../core/take.ts';
import type { Storage } from './storage/storage.ts';

/** Turns a stream of frames into one output. Await each call before making the next. */
export interface TakeWriter {
  /** The parts that each frame must hold. */
  readonly needs: FramePart[];
  /** Takes frames in order, from frame 0, and leaves their arrays unchanged. */
  write(frame: Frame): Promise<void>;
  /** Present if the format holds several takes in one file. */
  readonly takes?: {
    /** Ends the take so far. The frames that follow start from 0 again, on a stage with the same props. */
    start(stage: Stage): Promise<void>;
    /** Forgets the take that `start` began. Only `finish` or `abort` may follow. */
    drop(): void;
  };
  /**
   * Completes the output with the frames so far, which may be fewer than the stage promised. A writer of
   * several files must leave an earlier take's alone if the job was `cutShort`.
   */
  finish(cutShort?: boolean): Promise<WrittenOutput>;
  /** Gives up, and leaves no partial file. Safe to call at any time. */
  abort(): Promise<void>;
}

export interface WrittenOutput {
  /** For a sequence, `#` stands for each digit of the frame number. */
  path: string;
  bytes: number;
  /** How many files a sequence has. */
  files?: number;
}

export interface WriterOptions {
  /** The most bytes that a GLB may take. `Infinity` keeps every triangle. The default grows with the take. */
  maxBytes?: number;
  /** Tells the user of something that does not stop the run. */
  warn(message: string): void;
}

export type OpenWriter = (path: string, stage: Stage, storage: Storage, options: WriterOptions) => Promise<TakeWriter>;
