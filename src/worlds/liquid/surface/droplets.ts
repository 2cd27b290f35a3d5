import type { Heap } from '../../../compute/heap.ts';
import { scramble } from '../../../core/random.ts';
import type { TriangleMesh } from '../../../core/take.ts';
import { PARTICLES_PER_CELL, type Particles } from '../particles.ts';
import type { Tank } from '../tank.ts';

const MOST_DROPLETS = 50_000;

/** From the centre to a corner, in cells, of an octahedron with a particle's volume. */
const RADIUS = 0.4543;
/** Sizes differ by up to this share, as those of real spray do. */
const VARIETY = 0.35;
/** The corners are +x, −x, +y, −y, +z and −z. */
const OCTAHEDRON = [0, 2, 4, 2, 1, 4, 1, 3, 4, 3, 0, 4, 2, 0, 5, 1, 2, 5, 3, 1, 5, 0, 3, 5];

/** An octahedron for each particle that has a 1 in `marks`, in an order set by their ids, and their volume in cells. */
export function dropletMesh(
  heap: Heap,
  particles: Particles,
  marks: Uint8Array,
  { extent, cell }: Tank,
): TriangleMesh & { volume: number } {
  const floats = 4 * particles.count;
  const [points, words] = [heap.f32(particles.positions, floats), heap.u32(particles.positions, floats)];
  const motions = heap.f32(particles.velocities, floats);
  const found: { n: number; lot: number }[] = [];
  for (let n = marks.indexOf(1); n >= 0; n = marks.indexOf(1, n + 1))
    if (motions[4 * n + 3] > 0.5 / PARTICLES_PER_CELL) found.push({ n, lot: scramble(words[4 * n + 3]) });
  const shown = found.sort((a, b) => a.lot - b.lot).slice(0, MOST_DROPLETS);

  const positions = new Float32Array(18 * shown.length);
  const indices = new Uint32Array(24 * shown.length);
  let volume = 0;
  shown.forEach(({ n, lot }, drop) => {
    const radius = RADIUS * (1 - (VARIETY * (lot & 255)) / 255);
    volume += (4 / 3) * radius * radius * radius;
    for (let axis = 0; axis < 3; axis++) {
      const centre = Math.max(radius, Math.min(extent[axis] - radius, points[4 * n + axis]));
      for (let corner = 0; corner < 6; corner++) {
        const offset = corner >> 1 === axis ? (corner & 1 ? -radius : radius) : 0;
        positions[18 * drop + 3 * corner + axis] = (centre + offset) * cell;
      }
    }
    for (let corner = 0; corner < 24; corner++) indices[24 * drop + corner] = 6 * drop + OCTAHEDRON[corner];
  });
  return { positions, indices, volume };
}
