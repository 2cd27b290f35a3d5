// What is set flush into the rail and the cloth: each pocket's number, and the sights that players aim by.

import { linearColor } from '../../../core/color.ts';
import { sum, times } from '../../../core/numbers.ts';
import type { ModelPart } from '../../../core/take.ts';
import { atan2, DEGREE, sinCosDegrees } from '../../../core/trigonometry.ts';
import type { Vec2 } from '../../../core/vector.ts';
import { numeral } from '../../../geometry/lettering/numeral.ts';
import { coverage, paint, textureOf } from '../../../geometry/lettering/texture.ts';
import { MeshBuilder } from '../../../geometry/mesh-builder.ts';
import { circle, type Region } from '../../../geometry/region.ts';
import { apart } from '../plane.ts';
import { addFlat } from './moulding.ts';
import {
  BEHIND_POCKET,
  CUSHION_WIDTH,
  type Disc,
  LINER_WIDTH,
  type Outline,
  segmentsFor,
  type TablePlan,
} from './outline.ts';

interface Plaque extends Disc {
  pocket: number;
  onRail: boolean;
  region: Region;
}

// In trims.
const PLAQUE_RADIUS = 1.15;
const CLEARANCE = 0.2;
const SIGHT_SPACING = 11.1;
const SIGHT_RADIUS = 0.36;

const DIRECTIONS = 48;
const CELL_PIXELS = 64;
const IVORY = linearColor('#f1e8d0');
const INK = linearColor('#1a1410');

function stepFrom([x, y]: Vec2, degrees: number, reach: number): Vec2 {
  const [sin, cos] = sinCosDegrees(degrees);
  return [x + reach * cos, y + reach * sin];
}

/** The way off the table from a pocket, in degrees. From one in the open, it is the way to the viewer. */
function wayOut({ position, radius }: Disc, { playing, trim }: Outline): number {
  const ways = times(DIRECTIONS, (k) => (360 * (k + 0.5)) / DIRECTIONS)
    .filter((degrees) => !playing.contains(stepFrom(position, degrees, radius + trim)))
    .map(sinCosDegrees);
  return ways.length === 0 ? -90 : atan2(sum(ways.map(([sin]) => sin)), sum(ways.map(([, cos]) => cos))) / DEGREE;
}

/** Puts each number behind its pocket, or as near there as it fits, smaller if need be. One that fits nowhere is left out. */
export function placePlaques({ pockets, bumpers }: TablePlan, outline: Outline): Plaque[] {
  const { trim, rail, playing, regionOf } = outline;
  const taken = [
    ...pockets.map(({ position, radius }) => ({ position, radius: radius + LINER_WIDTH * trim })),
    ...bumpers,
  ];
  const plaques = new Map<number, Plaque>();
  for (const radius of [1, 0.7, 0.4].map((share) => share * PLAQUE_RADIUS * trim)) {
    if (plaques.size === pockets.length) break;
    const room = radius + CLEARANCE * trim;
    const [wood, cloth] = [rail.grown(-room - CLEARANCE * trim), playing.grown(-room)];
    const fits = (place: Vec2): boolean =>
      taken.every((other) => apart(place, other.position) > other.radius + room) &&
      (wood.contains(place) || cloth.contains(place));
    for (const [pocket, disc] of pockets.entries()) {
      if (plaques.has(pocket)) continue;
      const way = wayOut(disc, outline);
      const reach = disc.radius + (LINER_WIDTH + BEHIND_POCKET / 2 - PLAQUE_RADIUS - 0.1) * trim + radius;
      const turns = times(DIRECTIONS, (k) => (Math.ceil(k / 2) * (k % 2 === 0 ? 360 : -360)) / DIRECTIONS);
      const position = [reach, reach + radius]
        .flatMap((out) => turns.map((turn) => stepFrom(disc.position, way + turn, out)))
        .find(fits);
      if (!position) continue;
      const region = regionOf([circle(position, radius, segmentsFor(2 * pockets.length))]);
      plaques.set(pocket, { pocket, position, radius, region, onRail: wood.contains(position) });
      taken.push({ position, radius });
    }
  }
  return [...plaques.values()];
}

/** The numbers, all upright to someone who looks along +y. */
export function plaquePart(plaques: Plaque[], railHeight: number): ModelPart {
  let columns = 1;
  while (columns * columns < plaques.length) columns *= 2;
  const figures = plaques.map(({ pocket }) => numeral(pocket, 0.64, 0.68));
  const shades = paint(columns * CELL_PIXELS, columns * CELL_PIXELS, (u, v) => {
    const [column, row] = [Math.floor(u * columns), Math.floor(v * columns)];
    const figure = figures[row * columns + column];
    return figure ? coverage(figure(u * columns - column - 0.5, row + 0.5 - v * columns), 1 / CELL_PIXELS) : 0;
  });
  const mesh = new MeshBuilder();
  for (const [cell, { position, radius, region, onRail }] of plaques.entries())
    addFlat(mesh, region, onRail ? railHeight : 0, 1, ([x, , z]) => [
      ((cell % columns) + 0.5 + (x - position[0]) / (2 * radius)) / columns,
      (Math.floor(cell / columns) + 0.5 + (z + position[1]) / (2 * radius)) / columns,
    ]);
  return mesh.part({
    name: 'pocket-numbers',
    color: [1, 1, 1, 1],
    roughness: 0.5,
    texture: textureOf(shades, [IVORY, INK]),
  });
}

/** A rim that would have more is so large beside its balls that none could be seen. */
const MOST_SIGHTS = 2000;

/** Diamonds at even steps along each straight side, wherever there is bare `wood` for them. */
export function sightsOf({ rim, trim, border, regionOf }: Outline, wood: Region): Region {
  const length = sum(rim.slice(1).map((to, k) => apart(rim[k], to)));
  if (length > MOST_SIGHTS * SIGHT_SPACING * trim) return regionOf([]);
  const room = wood.grown(-3 * SIGHT_RADIUS * trim);
  const diamonds = rim.slice(1).flatMap((to, k) => {
    const from = rim[k];
    const steps = Math.round(apart(from, to) / (SIGHT_SPACING * trim));
    const along = atan2(to[1] - from[1], to[0] - from[0]) / DEGREE;
    return times(steps - 1, (step) => stepFrom(from, along, (apart(from, to) * (step + 1)) / steps))
      .flatMap((place) => [90, -90].map((side) => stepFrom(place, along + side, (CUSHION_WIDTH * trim + border) / 2)))
      .filter((place) => room.contains(place))
      .map((place) => times(4, (tip) => stepFrom(place, along + 90 * tip, SIGHT_RADIUS * trim * (tip % 2 ? 1.5 : 1))));
  });
  return regionOf(diamonds);
}
