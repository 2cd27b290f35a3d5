import { mean, most, sum } from '../../core/numbers.ts';
import type { Quantity } from '../../core/probe.ts';
import { longestSide } from '../../geometry/mesh-measure.ts';
import type { Difference } from './difference.ts';
import { roundUp } from './scale.ts';
import type { Moment } from './types.ts';

const MOST = { bytes: 256 * 2 ** 20, frames: 1200 };
/** In frames: how long a colour scale remembers a peak, and over how many the frame time is averaged. */
const MEMORY = { scale: 90, time: 30 };

/** One frame of every pane. */
export interface Entry {
  frame: number;
  moments: Moment[];
  difference?: Difference;
}

/** As a share: of a liquid's cells, or of the longest side of a scene of particles. */
export const errorIn = ({ difference, moments }: Entry): number =>
  difference?.misplaced ?? (difference?.distance ?? 0) / longestSide(moments[0].bounds);

const bytesOf = ({ moments }: Entry): number => sum(moments.map(({ bytes }) => bytes));

function release({ moments }: Entry): void {
  for (const { volume } of moments) volume?.image.close();
}

/** The latest frames of a run. It always holds one at least. */
export class History {
  readonly entries: Entry[];

  constructor(first: Entry) {
    this.entries = [first];
  }

  get oldest(): Entry {
    return this.entries[0];
  }

  get newest(): Entry {
    return this.entries[this.entries.length - 1];
  }

  add(entry: Entry): void {
    const { entries } = this;
    entries.push(entry);
    while (entries.length > MOST.frames || (entries.length > 1 && sum(entries.map(bytesOf)) > MOST.bytes))
      release(entries.shift() as Entry);
  }

  /** Frees what the GPU holds. Nothing can be drawn afterwards. */
  dispose(): void {
    this.entries.forEach(release);
  }

  /** The nearest that is kept. */
  at(frame: number): Entry {
    return this.entries[Math.max(0, frame - this.oldest.frame)] ?? this.newest;
  }

  /** The top of a colour scale that suits every pane, and holds still from frame to frame. */
  topAt(frame: number, quantity: Quantity): number {
    const moments = this.upTo(frame, MEMORY.scale).flatMap((entry) => entry.moments);
    return roundUp(most(moments.map(({ tops }) => tops?.[quantity] ?? 0)));
  }

  /** Nothing, until a frame has been simulated. */
  millisecondsAt(frame: number, pane: number): number | undefined {
    const simulated = this.upTo(frame, MEMORY.time).filter((entry) => entry.frame > 0);
    return simulated.length > 0 ? mean(simulated.map(({ moments }) => moments[pane].milliseconds)) : undefined;
  }

  private upTo(frame: number, count: number): Entry[] {
    const end = Math.max(0, frame - this.oldest.frame) + 1;
    return this.entries.slice(Math.max(0, end - count), end);
  }
}
