import type { Boundary, Soonest } from './boundary.ts';
import type { Spheres } from './spheres.ts';

/** Ends a list. */
export const NONE = -1;

/** More cells than this for each sphere cost more in crossings than they save in pairs. */
const CELLS_PER_SPHERE = 2;

/** A grid with a linked list of spheres in each cell. Only spheres in neighbouring cells can touch. */
export class Cells {
  /** For each axis. */
  readonly counts = Int32Array.of(1, 1, 1);
  /** The first sphere of each cell, with x running fastest. */
  readonly head: Int32Array;
  readonly next: Int32Array;
  /** The x, y and z of each sphere's cell. */
  readonly home: Int32Array;
  private readonly previous: Int32Array;
  private readonly origin: Float64Array;
  private readonly width = new Float64Array(3);
  private readonly spheres: Spheres;

  constructor(spheres: Spheres, { bounds }: Boundary) {
    const lengths = bounds.max.map((end, axis) => end - bounds.min[axis]);
    const diameter = 2 * spheres.radius.reduce((a, b) => Math.max(a, b), 0);
    const countsFor = (side: number): number[] => lengths.map((length) => Math.max(1, Math.floor(length / side)));
    const cellsFor = (side: number): number => countsFor(side).reduce((a, b) => a * b);
    let side = Math.max(diameter, Math.max(...lengths) / (CELLS_PER_SPHERE * spheres.count + 1));
    while (cellsFor(side) > CELLS_PER_SPHERE * spheres.count + 1) side *= 1.05;
    this.counts.set(countsFor(side));
    this.width.set(lengths.map((length, axis) => length / this.counts[axis]));
    this.origin = Float64Array.from(bounds.min);
    this.head = new Int32Array(cellsFor(side));
    this.next = new Int32Array(spheres.count);
    this.previous = new Int32Array(spheres.count);
    this.home = new Int32Array(3 * spheres.count);
    this.spheres = spheres;
  }

  /** Sorts every sphere into its cell. */
  fill(): void {
    const { position, gone, count } = this.spheres;
    this.head.fill(NONE);
    for (let ball = 0; ball < count; ball++) {
      if (gone[ball]) continue;
      for (let axis = 0, at = 3 * ball; axis < 3; axis++, at++) {
        const cell = Math.floor((position[at] - this.origin[axis]) / (this.width[axis] || 1));
        this.home[at] = Math.max(0, Math.min(this.counts[axis] - 1, cell));
      }
      this.link(ball);
    }
  }

  /** Offers the wait until a sphere leaves its cell, as the feature `first` plus the axis. */
  predict(ball: number, soonest: Soonest, first: number): void {
    const { position, velocity } = this.spheres;
    for (let axis = 0, at = 3 * ball; axis < 3; axis++, at++) {
      if (velocity[at] === 0) continue;
      const face = this.home[at] + (velocity[at] > 0 ? 1 : 0);
      if (face === 0 || face === this.counts[axis]) continue;
      soonest.offer((this.origin[axis] + face * this.width[axis] - position[at]) / velocity[at], first + axis);
    }
  }

  /** Moves a sphere to the next cell on its way along an axis. */
  cross(ball: number, axis: number): void {
    const at = 3 * ball + axis;
    this.unlink(ball);
    this.home[at] += this.spheres.velocity[at] > 0 ? 1 : -1;
    this.link(ball);
  }

  unlink(ball: number): void {
    const { next, previous } = this;
    if (previous[ball] === NONE) this.head[this.cellOf(ball)] = next[ball];
    else next[previous[ball]] = next[ball];
    if (next[ball] !== NONE) previous[next[ball]] = previous[ball];
  }

  private link(ball: number): void {
    const cell = this.cellOf(ball);
    const first = this.head[cell];
    if (first !== NONE) this.previous[first] = ball;
    this.next[ball] = first;
    this.previous[ball] = NONE;
    this.head[cell] = ball;
  }

  private cellOf(ball: number): number {
    const { home, counts } = this;
    return home[3 * ball] + counts[0] * (home[3 * ball + 1] + counts[1] * home[3 * ball + 2]);
  }
}
