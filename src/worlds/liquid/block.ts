import type { Heap } from '../../compute/heap.ts';
import { type Bounds, byAxis, type Vec3 } from '../../core/vector.ts';

/** Ghost planes before the first. As many follow the last. */
const GHOST_PLANES = 2;
/** Fields start this far apart within a 4 kB page, so that they do not compete for the same lines of the cache. */
const STAGGER = 320;

/** Entries from (i0, j0, k0) up to i1 and j1, in `planes` planes: the parameters of a kernel that works on a part. */
type Part = { planes: number; corners: [i0: number, j0: number, k0: number, i1: number, j1: number] };

/** The layout of fields that kernels/structs.ts describes. Strides are in bytes. */
export class Block {
  readonly row: number;
  readonly slab: number;
  readonly field: number;
  readonly counts: Vec3;
  private readonly heap: Heap;

  constructor(heap: Heap, counts: Vec3) {
    this.heap = heap;
    this.counts = counts;
    this.row = 16 * Math.ceil((counts[0] + 2) / 4);
    this.slab = this.row * (counts[1] + 2);
    this.field = 4096 * Math.ceil((this.slab * (counts[2] + 2 * GHOST_PLANES)) / 4096) + STAGGER;
  }

  /** Reserves `fields` fields with entries of `bytes` bytes, and returns the address of entry (0, 0, 0) of the first. */
  reserve(fields = 1, bytes = 4): number {
    return this.heap.reserve((fields * this.field * bytes) / 4) + (GHOST_PLANES * this.slab * bytes) / 4;
  }

  /** Reserves four doubles for each plane of faces. */
  reserveTallies(): number {
    return this.heap.reserve(32 * (this.counts[2] + 1));
  }

  /** Sets a whole field of floats, ghosts and all. */
  fill(field: number, value: number): void {
    this.heap.f32(field - GHOST_PLANES * this.slab, this.field / 4).fill(value);
  }

  /** The floats of a field, from entry (0, 0, 0). */
  view(field: number): Float32Array {
    return this.heap.f32(field, (this.slab * (this.counts[2] + 1)) / 4);
  }

  /** Adds up a slot of the tallies. The order is fixed, so the sum is the same at any number of threads. */
  sum(tallies: number, slot = 0): number {
    const values = this.heap.f64(tallies, 4 * this.counts[2]);
    let sum = 0;
    for (let at = slot; at < values.length; at += 4) sum += values[at];
    return sum;
  }

  /** The largest value in a slot of the tallies, or NaN if there is one. */
  highest(tallies: number, slot = 0): number {
    const values = this.heap.f64(tallies, 4 * this.counts[2]);
    let highest = 0;
    for (let at = slot; at < values.length; at += 4) highest = Math.max(highest, values[at]);
    return highest;
  }
}

/** The entries below `limits` that lie within bounds given in entries, or all of them. */
export function partOf(limits: Vec3, bounds?: Bounds): Part {
  const low = byAxis((axis) => Math.min(limits[axis], Math.max(0, Math.floor(bounds?.min[axis] ?? 0))));
  const high = byAxis((axis) => Math.min(limits[axis], Math.ceil(bounds?.max[axis] ?? Infinity) + 1));
  return { planes: Math.max(0, high[2] - low[2]), corners: [...low, high[0], high[1]] };
}
