/** The search after one round. */
interface TracePoint {
  simulations: number;
  /** The least total miss so far. */
  closest: number;
  /** The total miss of each chain of the first ladder, the coldest first. */
  chains: number[];
}

const MOST_POINTS = 1000;

/** Evenly spaced rounds and the last one, in bounded memory. */
export class History {
  private kept: TracePoint[] = [];
  private last?: TracePoint;
  private stride = 1;
  private rounds = 0;

  add(point: TracePoint): void {
    this.last = point;
    if (this.rounds++ % this.stride === 0) this.kept.push(point);
    if (this.kept.length < MOST_POINTS) return;
    this.kept = this.kept.filter((_, index) => index % 2 === 0);
    this.stride *= 2;
  }

  get points(): TracePoint[] {
    return this.last && this.last !== this.kept.at(-1) ? [...this.kept, this.last] : this.kept;
  }
}
