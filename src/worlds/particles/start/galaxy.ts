import { log } from '../../../core/exponential.ts';
import { square, times } from '../../../core/numbers.ts';
import type { Random } from '../../../core/random.ts';
import { cos, sin, TURN } from '../../../core/trigonometry.ts';
import { addScaled, type Vec3 } from '../../../core/vector.ts';
import { massMean, shift } from '../arrays.ts';
import type { GravitySpec } from '../gravity/schema.ts';
import { type Members, normalVector } from './group.ts';
import type { Item } from './schema.ts';

/** Where the disc starts and ends, in scale lengths. Stars nearer the centre would need very short steps. */
const [INNER, OUTER] = [0.25, 5];
const [RINGS, SPOKES, TABLE_ROWS] = [256, 32, 64];

/** A radius in an exponential disc, in scale lengths. */
function drawRadius(random: Random): number {
  for (;;) {
    const radius = -log((1 - random.uniform()) * (1 - random.uniform()));
    if (radius >= INNER && radius <= OUTER) return radius;
  }
}

/** The pull of a unit mass, divided by its distance. `blur` spreads the mass out. */
function pullOf({ constant, softening, cutoff }: GravitySpec, squareDistance: number, blur = 0): number {
  const softened = squareDistance + Math.max(softening * softening, blur * blur);
  return squareDistance < cutoff * cutoff ? 0 : constant / (softened * Math.sqrt(softened));
}

/** The inward acceleration that a disc of unit mass gives, by radius. It sums rings, as a disc does not pull as a ball does. */
function discPull(radii: number[], gravity: GravitySpec, scale: number, blur: number): (radius: number) => number {
  const rings = times(RINGS, (ring) => radii[Math.floor(((ring + 0.5) * radii.length) / RINGS)]);
  const cosines = times(SPOKES, (spoke) => cos((Math.PI * (spoke + 0.5)) / SPOKES));
  const rowHeight = (OUTER * scale) / TABLE_ROWS;
  const table = times(TABLE_ROWS + 2, (row) => {
    const radius = row * rowHeight;
    let total = 0;
    for (const ring of rings)
      for (const cosine of cosines)
        total +=
          (radius - ring * cosine) * pullOf(gravity, square(radius) + square(ring) - 2 * radius * ring * cosine, blur);
    return total / (RINGS * SPOKES);
  });
  return (radius) => {
    const row = Math.floor(radius / rowHeight);
    return table[row] + (table[row + 1] - table[row]) * (radius / rowHeight - row);
  };
}

/**
 * An exponential disc on circular orbits round its first particle. It turns anticlockwise about +Y, or about +Z in two
 * dimensions.
 */
export function makeGalaxy(members: Members, item: Item, gravity: GravitySpec, random: Random): void {
  const { count, dimensions, positions, velocities, masses } = members;
  const { scale = 1, thickness = 0.05 * scale, dispersion = 0.03 } = item;
  const first = item.centralMass === 0 ? 0 : 1;
  const stars = count - first;
  const discMass = item.mass ? item.mass * stars : (item.totalMass ?? 1);
  const centralMass = item.centralMass ?? 3 * (discMass || 1);
  masses.fill(centralMass).fill(discMass / stars, first);
  if (stars === 0) return;

  const radii = times(stars, () => scale * drawRadius(random));
  const sorted = [...radii].sort((a, b) => a - b);
  const pullOfDisc = discPull(sorted, gravity, scale, Math.max(thickness, 0.1 * scale));
  const orient = (x: number, y: number, height: number): Vec3 => (dimensions === 2 ? [x, y, 0] : [x, height, -y]);
  let angle = 0;
  for (const [star, drawn] of radii.entries()) {
    // Stars come in opposite pairs, so that the disc's centre of mass is the central particle.
    const radius = star % 2 ? radii[star - 1] : drawn;
    angle = star % 2 ? angle + Math.PI : TURN * random.uniform();
    const height = thickness * random.normal();
    const central = centralMass * radius * pullOf(gravity, square(radius) + (dimensions === 3 ? square(height) : 0));
    const others = (discMass * (stars - 1)) / stars;
    const speed = Math.sqrt(Math.max(0, radius * (central + others * pullOfDisc(radius))));
    const circling = orient(-speed * sin(angle), speed * cos(angle), 0);
    positions.set(orient(radius * cos(angle), radius * sin(angle), height), 3 * (first + star));
    velocities.set(addScaled(circling, normalVector(random, dimensions), dispersion * speed), 3 * (first + star));
  }
  shift(velocities, massMean(velocities, masses), -1);
}
