import { length, type Vec3 } from '../../core/vector.ts';
import { areaVector, cellAt, markedCorners, nodeCount, type Triangles } from './lattice.ts';

/** Triangles are taken this far apart, so that distances fall early and most later triangles are ruled out cheaply. */
const SHUFFLE_STRIDE = 61;

/**
 * The distance from each node to the nearest triangle, or `band` if that is less.
 * Given `inside`, the nodes marked there ignore surface that is buried in the body, as where two parts overlap.
 */
export function nearestDistances(triangles: Triangles, counts: Vec3, band: number, inside?: Uint8Array): Float32Array {
  const distances = new Float32Array(nodeCount(counts)).fill(band);
  for (let first = 0; first < SHUFFLE_STRIDE; first++)
    for (let at = 9 * first; at < triangles.length; at += 9 * SHUFFLE_STRIDE)
      lowerDistances(distances, counts, band, triangles, at, inside);
  return distances;
}

/** Takes in one triangle. Its closest point is found as in Ericson, "Real-Time Collision Detection" (2005), 5.1.5. */
function lowerDistances(
  distances: Float32Array,
  counts: Vec3,
  band: number,
  triangles: Triangles,
  at: number,
  inside?: Uint8Array,
): void {
  const ax = triangles[at];
  const ay = triangles[at + 1];
  const az = triangles[at + 2];
  const ux = triangles[at + 3] - ax;
  const uy = triangles[at + 4] - ay;
  const uz = triangles[at + 5] - az;
  const vx = triangles[at + 6] - ax;
  const vy = triangles[at + 7] - ay;
  const vz = triangles[at + 8] - az;
  const normal = areaVector(triangles, at, at + 3, at + 6);
  const area = length(normal);
  if (!(area > 1e-14)) return;
  const nx = normal[0] / area;
  const ny = normal[1] / area;
  const nz = normal[2] / area;
  const uu = ux * ux + uy * uy + uz * uz;
  const uv = ux * vx + uy * vy + uz * vz;
  const vv = vx * vx + vy * vy + vz * vz;
  const lowX = ax + Math.min(0, ux, vx);
  const lowY = ay + Math.min(0, uy, vy);
  const lowZ = az + Math.min(0, uz, vz);
  const highX = ax + Math.max(0, ux, vx);
  const highY = ay + Math.max(0, uy, vy);
  const highZ = az + Math.max(0, uz, vz);
  if (Math.min(highX, highY, highZ) < -band || lowX > counts[0] + band) return;
  if (lowY > counts[1] + band || lowZ > counts[2] + band) return;

  const lastK = Math.min(counts[2] - 1, Math.floor(highZ + band)) | 0;
  const lastJ = Math.min(counts[1] - 1, Math.floor(highY + band)) | 0;
  for (let k = Math.max(0, Math.ceil(lowZ - band)) | 0; k <= lastK; k++) {
    const gapZ = k < lowZ ? lowZ - k : k > highZ ? k - highZ : 0;
    const pz = k - az;
    for (let j = Math.max(0, Math.ceil(lowY - band)) | 0; j <= lastJ; j++) {
      const gapY = j < lowY ? lowY - j : j > highY ? j - highY : 0;
      const rowGap = gapY * gapY + gapZ * gapZ;
      if (rowGap >= band * band) continue;
      const py = j - ay;
      const rowHeight = ny * py + nz * pz;
      const reach = Math.sqrt(band * band - rowGap);
      const row = counts[0] * (j + counts[1] * k);
      const lastI = Math.min(counts[0] - 1, Math.floor(highX + reach)) | 0;
      for (let i = Math.max(0, Math.ceil(lowX - reach)) | 0; i <= lastI; i++) {
        // The triangle is no nearer than its bounding box, nor than its plane.
        const best = distances[row + i] * distances[row + i];
        const gapX = i < lowX ? lowX - i : i > highX ? i - highX : 0;
        if (rowGap + gapX * gapX >= best) continue;
        const px = i - ax;
        const height = rowHeight + nx * px;
        if (height * height >= best) continue;

        // The closest point is a + s·u + t·v. Outside the face, it is on the edge that the node lies beyond.
        const pu = px * ux + py * uy + pz * uz;
        const pv = px * vx + py * vy + pz * vz;
        let s = (vv * pu - uv * pv) / (4 * area * area);
        let t = (uu * pv - uv * pu) / (4 * area * area);
        if (t < 0 && (s >= 0 ? s + t <= 1 || pu < uu : pu > 0)) {
          s = Math.min(1, Math.max(0, pu / uu));
          t = 0;
        } else if (s < 0 && (s + t <= 1 || pv < vv)) {
          s = 0;
          t = Math.min(1, Math.max(0, pv / vv));
        } else if (s + t > 1) {
          t = Math.min(1, Math.max(0, (pv - pu + uu - uv) / (uu - 2 * uv + vv)));
          s = 1 - t;
        }
        const dx = px - s * ux - t * vx;
        const dy = py - s * uy - t * vy;
        const dz = pz - s * uz - t * vz;
        const squared = dx * dx + dy * dy + dz * dz;
        if (!(squared < best)) continue;
        const distance = Math.sqrt(squared);
        if (inside?.[row + i]) {
          // A little past the closest point, so that a face which lies on the nodes counts as exposed.
          const past = 1 + 1e-3 / (distance || 1);
          const cell = cellAt(counts, i - past * dx, j - past * dy, k - past * dz);
          if (distance > 1e-3 && cell >= 0 && markedCorners(inside, counts, cell) === 8) continue;
          if (distance <= 1e-3 && isSurrounded(inside, counts, row + i)) continue;
        }
        distances[row + i] = distance;
      }
    }
  }
}

function isSurrounded(inside: Uint8Array, counts: Vec3, node: number): boolean {
  const row = counts[0];
  const layer = row * counts[1];
  const sum = inside[node - 1] + inside[node + 1] + inside[node - row] + inside[node + row];
  return sum + inside[node - layer] + inside[node + layer] === 6;
}
