import { add, byAxis, dot, length, scale, type Vec3 } from '../../core/vector.ts';
import { areaVector, nodeCount, type Triangles } from './lattice.ts';
import { cutUp, highest, lowest, type Piece } from './pieces.ts';

const BIN_SIZE = 2;

export interface Hit {
  /** The triangle's offset among the coordinates. */
  at: number;
  distance: number;
  /** Between the ray and the triangle's normal: positive where the ray leaves a body. */
  cosine: number;
}

/** Casts short rays at the triangles near the lattice, which it keeps in cubic bins. */
export class RayCaster {
  private readonly bins: Vec3;
  /** Each bin is a linked list: its newest entry here, and in `entries` a triangle's offset and the entry before. */
  private readonly newest: Int32Array;
  private readonly entries: number[] = [];
  private readonly lastRay: Int32Array;
  private rays = 0;
  private readonly triangles: Triangles;
  private readonly margin: number;

  constructor(triangles: Triangles, counts: Vec3, margin: number) {
    this.triangles = triangles;
    this.margin = margin;
    this.bins = byAxis((axis) => Math.ceil((counts[axis] + 2 * margin) / BIN_SIZE));
    this.newest = new Int32Array(nodeCount(this.bins)).fill(-1);
    this.lastRay = new Int32Array(triangles.length / 9);
    for (let at = 0; at < triangles.length; at += 9)
      for (const piece of cutUp(triangles, at, counts, margin))
        this.forEachBin(piece, (bin) => {
          if (this.newest[bin] >= 0 && this.entries[this.newest[bin]] === at) return;
          this.newest[bin] = this.entries.push(at, this.newest[bin]) - 2;
        });
  }

  /** The triangles that a ray meets within `reach`, in no order. `direction` is a unit vector. */
  cast(start: Vec3, direction: Vec3, reach: number): Hit[] {
    const { triangles, entries, lastRay } = this;
    const ray = ++this.rays;
    const end = add(start, scale(direction, reach));
    const hits: Hit[] = [];
    this.forEachBin([start, start, end, end], (bin) => {
      for (let entry = this.newest[bin]; entry >= 0; entry = entries[entry + 1]) {
        const at = entries[entry];
        if (lastRay[at / 9] === ray) continue;
        lastRay[at / 9] = ray;
        const distance = rayDistance(triangles, at, start, direction);
        if (!(distance > 0 && distance < reach)) continue;
        const normal = areaVector(triangles, at, at + 3, at + 6);
        hits.push({ at, distance, cosine: dot(normal, direction) / length(normal) });
      }
    });
    return hits;
  }

  private binOf(coordinate: number, axis: number): number {
    return Math.min(this.bins[axis] - 1, Math.max(0, Math.floor((coordinate + this.margin) / BIN_SIZE)));
  }

  private forEachBin(piece: Piece, visit: (bin: number) => void): void {
    const low = byAxis((axis) => this.binOf(lowest(piece, axis) - 1e-6, axis));
    const high = byAxis((axis) => this.binOf(highest(piece, axis) + 1e-6, axis));
    for (let k = low[2]; k <= high[2]; k++)
      for (let j = low[1]; j <= high[1]; j++)
        for (let i = low[0]; i <= high[0]; i++) visit(i + this.bins[0] * (j + this.bins[1] * k));
  }
}

/** Where a line meets a triangle, or NaN: Möller and Trumbore, "Fast, Minimum Storage Ray/Triangle Intersection". */
function rayDistance(triangles: Triangles, at: number, start: Vec3, direction: Vec3): number {
  const ux = triangles[at + 3] - triangles[at];
  const uy = triangles[at + 4] - triangles[at + 1];
  const uz = triangles[at + 5] - triangles[at + 2];
  const vx = triangles[at + 6] - triangles[at];
  const vy = triangles[at + 7] - triangles[at + 1];
  const vz = triangles[at + 8] - triangles[at + 2];
  const px = direction[1] * vz - direction[2] * vy;
  const py = direction[2] * vx - direction[0] * vz;
  const pz = direction[0] * vy - direction[1] * vx;
  const determinant = ux * px + uy * py + uz * pz;
  const ox = start[0] - triangles[at];
  const oy = start[1] - triangles[at + 1];
  const oz = start[2] - triangles[at + 2];
  const s = (ox * px + oy * py + oz * pz) / determinant;
  if (!(s >= 0 && s <= 1) || Math.abs(determinant) < 1e-14) return Number.NaN;
  const qx = oy * uz - oz * uy;
  const qy = oz * ux - ox * uz;
  const qz = ox * uy - oy * ux;
  const t = (direction[0] * qx + direction[1] * qy + direction[2] * qz) / determinant;
  return t >= 0 && s + t <= 1 ? (vx * qx + vy * qy + vz * qz) / determinant : Number.NaN;
}
