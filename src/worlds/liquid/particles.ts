import type { Keeper } from '../../core/keeper.ts';
import type { Points } from '../../core/take.ts';
import type { Grid, LiquidTeam } from './grid.ts';

/** Two vectors of state, one to sort into, and a place. */
export const BYTES_PER_PARTICLE = 52;
export const PARTICLES_PER_CELL = 8;

const CHUNKS_PER_THREAD = 4;

/** The particles, kept sorted by row of cells. kernels/sort.ts describes them. */
export class Particles {
  count = 0;
  positions = 0;
  velocities = 0;
  /** One vector and one word for each particle, free between sorts. */
  spare = 0;
  places = 0;
  /** The place of the first particle in each row, and then their number. */
  readonly starts: number;
  private readonly team: LiquidTeam;
  private readonly grid: Grid;
  private readonly chunks: number;
  private readonly counts: number;
  private capacity = 0;
  private base?: number;

  constructor(team: LiquidTeam, grid: Grid) {
    this.team = team;
    this.grid = grid;
    this.chunks = team.threads > 1 ? CHUNKS_PER_THREAD * team.threads : 1;
    this.starts = team.heap.reserve(4 * (grid.ny * grid.nz + 1));
    this.counts = team.heap.reserve(4 * (grid.ny * grid.nz + 1) * this.chunks);
  }

  /** Makes room for `count` particles. The arrays are the last thing in the heap, so that they can grow in place. */
  makeRoom(count: number): void {
    if (this.base !== undefined && count <= this.capacity) return;
    const { heap } = this.team;
    const kept = [this.positions, this.velocities].map((array) => heap.u8(array, 16 * this.count).slice());
    this.capacity = Math.max(count, Math.ceil(1.25 * this.capacity));
    this.base ??= heap.size;
    heap.size = this.base;
    [this.positions, this.velocities, this.spare] = [0, 1, 2].map(() => heap.reserve(16 * this.capacity));
    this.places = heap.reserve(4 * this.capacity);
    heap.commit();
    heap.u8(this.positions, kept[0].length).set(kept[0]);
    heap.u8(this.velocities, kept[1].length).set(kept[1]);
  }

  /** Restores the order, drops the particles that were drained, and returns the mass of those. */
  sort(): number {
    const { chunks, count, places, counts, starts, positions, velocities, spare } = this;
    const { together, alone, heap } = this.team;
    const rows = this.grid.ny * this.grid.nz;
    together.countRows(chunks, chunks, count, positions, places, counts, this.grid.ny, rows);
    alone.startRows(rows + 1, chunks, counts, starts);
    together.placeRows(chunks, chunks, count, positions, spare, places, counts, rows);
    together.followPlaces(count, velocities, positions, places);
    [this.positions, this.velocities, this.spare] = [spare, positions, velocities];
    this.count = heap.u32(starts, rows + 1)[rows];
    return this.massOf(this.count, count);
  }

  /** Sorts so that the result does not depend on the order in which the particles were. */
  sortFromAnyOrder(): void {
    const { count, positions, velocities, spare, places } = this;
    const { together, heap } = this.team;
    const ranks = heap.u32(places, count);
    orderById(heap.u32(positions, 4 * count)).forEach((n, rank) => {
      ranks[n] = rank;
    });
    together.followPlaces(count, positions, spare, places);
    together.followPlaces(count, velocities, positions, places);
    [this.positions, this.velocities, this.spare] = [spare, positions, velocities];
    this.sort();
  }

  keepState(keeper: Keeper): void {
    const { heap } = this.team;
    const count = keeper.count(this.count);
    this.makeRoom(count);
    this.count = count;
    for (const vectors of [this.positions, this.velocities]) keeper.array(heap.u32(vectors, 4 * count));
    keeper.array(heap.u32(this.starts, this.grid.ny * this.grid.nz + 1));
  }

  massOf(from: number, to: number): number {
    const motions = this.team.heap.f32(this.velocities, 4 * to);
    let mass = 0;
    for (let n = from; n < to; n++) mass += motions[4 * n + 3];
    return mass;
  }

  /** A copy in ascending order of id, with lengths multiplied by `metres`. */
  points(metres: number): Points {
    const { count } = this;
    const { heap } = this.team;
    const [words, floats] = [heap.u32(this.positions, 4 * count), heap.f32(this.positions, 4 * count)];
    const motions = heap.f32(this.velocities, 4 * count);
    const points = {
      ids: new Uint32Array(count),
      positions: new Float32Array(3 * count),
      velocities: new Float32Array(3 * count),
    };
    orderById(words).forEach((n, rank) => {
      points.ids[rank] = words[4 * n + 3];
      for (let axis = 0; axis < 3; axis++) {
        points.positions[3 * rank + axis] = floats[4 * n + axis] * metres;
        points.velocities[3 * rank + axis] = motions[4 * n + axis] * metres;
      }
    });
    return points;
  }
}

/** A radix sort, sixteen bits at a time. */
function orderById(words: Uint32Array): Uint32Array {
  let order = new Uint32Array(words.length / 4).map((_, n) => n);
  for (const shift of [0, 16]) {
    const next = new Uint32Array(2 ** 16 + 1);
    const sorted = new Uint32Array(order.length);
    for (const n of order) next[((words[4 * n + 3] >>> shift) & 0xffff) + 1]++;
    for (let digit = 1; digit < next.length; digit++) next[digit] += next[digit - 1];
    for (const n of order) sorted[next[(words[4 * n + 3] >>> shift) & 0xffff]++] = n;
    order = sorted;
  }
  return order;
}
