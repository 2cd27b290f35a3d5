import { badInput } from '../../core/errors.ts';
import { faultAt } from '../text.ts';
import { inFull } from '../words.ts';

const LONGEST_LINE = 2e6;
const MOST_PARTICLES = 10e6;
const MOST_FRAMES = 2e6;

export function checkLineLength(length: number, line: number): void {
  if (length > LONGEST_LINE)
    throw faultAt(line, `has over ${inFull(LONGEST_LINE)} characters, the limit for a line. Is this the right file?`);
}

export function checkParticleCount(count: number, line: number): void {
  if (count > MOST_PARTICLES)
    throw faultAt(line, `makes over ${inFull(MOST_PARTICLES)} particles, the limit for a frame. Use fewer.`);
}

export function checkFrameCount(count: number, line: number): void {
  if (count > MOST_FRAMES)
    throw faultAt(line, `makes over ${inFull(MOST_FRAMES)} frames, the limit for a file. Keep those that you need.`);
}

/** Walks through a text without splitting it, since a trajectory may have millions of lines. */
export class Lines {
  readonly text: string;
  /** Where the next line starts. */
  offset: number;
  /** Of the line last read, from 1. */
  number: number;

  constructor(text: string, offset = 0, number = 0) {
    this.text = text;
    this.offset = offset;
    this.number = number;
  }

  next(): string | undefined {
    if (this.offset >= this.text.length) return undefined;
    const found = this.text.indexOf('\n', this.offset);
    const end = found < 0 ? this.text.length : found;
    checkLineLength(end - this.offset, this.number + 1);
    const line = this.text.slice(this.offset, end);
    this.offset = end + 1;
    this.number++;
    return line;
  }

  /** The next line that is neither blank nor a `#` comment, trimmed. */
  nextFilled(): string | undefined {
    for (;;) {
      const line = this.next()?.trim();
      if (line !== '' && !line?.startsWith('#')) return line;
    }
  }

  copy(): Lines {
    return new Lines(this.text, this.offset, this.number);
  }
}

/** The index of the frame that is wanted. */
export function chooseFrame(wanted: number, frames: number): number {
  const frame = wanted < 0 ? frames + wanted : wanted;
  if (Number.isInteger(frame) && frame >= 0 && frame < frames) return frame;
  throw badInput(
    frames === 1
      ? `has one frame, and so no frame ${wanted}. Leave "frame" out.`
      : `has ${frames} frames, and so no frame ${wanted}. Give 0 to ${frames - 1}, or -1 for the last.`,
  );
}
