// What is printed on each face of a die.
import { best } from '../../../core/numbers.ts';
import { cross, dot, length, mix, scale, subtract, unit, type Vec2, type Vec3 } from '../../../core/vector.ts';
import { type Figure, numeral, spot, together } from '../../../geometry/lettering/numeral.ts';
import { distanceToPath } from '../../../geometry/path.ts';
import type { Facet } from '../../../geometry/polyhedron.ts';
import { type DieShape, valueToward } from './shape.ts';

/** A face as seen from outside, about the middle of the largest circle in it. Lengths are in that circle's radii. */
interface MarkedFace {
  /** Where a point of the die lies on the face. */
  flatten(point: Vec3): Vec2;
  /** Half the side of a square that holds the face. */
  reach: number;
  marks: Figure;
}

/** The largest numeral that sits well on a face, and how far above the middle. */
const NUMERALS: Record<number, { height: number; width: number; raise: number }> = {
  8: { height: 1.3, width: 1.3, raise: 0.08 },
  10: { height: 1.3, width: 1.35, raise: 0.06 },
  12: { height: 1.05, width: 1.3, raise: 0 },
  20: { height: 1.02, width: 1.36, raise: -0.02 },
};

/** In reading order, on a grid of three by three. */
const PIPS = ['4', '26', '246', '0268', '02468', '023568'];
const PIP_SPACING = 0.49;

function pips(value: number): Figure {
  const places = [...PIPS[value - 1]].map(Number);
  const at = (place: number): Vec2 => [((place % 3) - 1) * PIP_SPACING, (1 - Math.floor(place / 3)) * PIP_SPACING];
  return together(places.map((place) => spot(at(place), value === 1 ? 0.24 : 0.18)));
}

/** A d4's numeral, which stands upright when its corner is at the top. */
function cornerNumeral(value: number, corner: Vec2): Figure {
  const figure = numeral(value, 0.72);
  const [upX, upY] = unit([...corner, 0]);
  return (x, y) => figure(x * upY - y * upX, x * upX + y * upY - 0.72);
}

export function markFace(shape: DieShape, { normal, corners }: Facet): MarkedFace {
  const sides = shape.faces.length;
  const points = corners.map((corner) => shape.vertices[corner]);
  const middle = scale(normal, dot(normal, points[0]));
  // A numeral points to the sharpest corner. Rounding makes equal corners tie, so that the first wins.
  const top =
    sides === 6
      ? mix(points[0], points[1], 0.5)
      : best(points, (point) => Math.round((1e6 * length(point)) / length(middle)));
  const up = unit(subtract(top, middle));
  const right = cross(up, normal);
  const outline = [...points, points[0]].map((point): Vec2 => [dot(point, right), dot(point, up)]);
  const radius = distanceToPath([0, 0], outline);
  const flatten = (point: Vec3): Vec2 => [dot(point, right) / radius, dot(point, up) / radius];
  const reach = Math.max(...points.flatMap(flatten).map(Math.abs));

  if (sides === 4) {
    const numerals = points.map((point) => cornerNumeral(valueToward(shape, point), flatten(point)));
    return { flatten, reach, marks: together(numerals) };
  }
  const value = valueToward(shape, normal);
  if (sides === 6) return { flatten, reach, marks: pips(value) };
  const { height, width, raise } = NUMERALS[sides];
  const figure = numeral(value, height, width);
  return { flatten, reach, marks: (x, y) => figure(x, y - raise) };
}
