// Numerals as a round pen draws them. The pen's path is 1 high and centred on the origin, with y up.

import { times } from '../../core/numbers.ts';
import { sinCosDegrees } from '../../core/trigonometry.ts';
import type { Vec2 } from '../../core/vector.ts';
import { distanceToPath } from '../path.ts';

/** The distance from a point to the edge of some ink: negative inside it. Far from the ink it need only be large. */
export type Figure = (x: number, y: number) => number;

const PEN = 0.09;
/** Between the paths of two digits. */
const GAP = 0.29;

/** Part of an ellipse, in degrees anticlockwise from +x. */
function arc(x: number, y: number, wide: number, high: number, from: number, to: number): Vec2[] {
  const steps = Math.ceil(Math.abs(to - from) / 15);
  return times(steps + 1, (step) => {
    const [sin, cos] = sinCosDegrees(from + ((to - from) * step) / steps);
    return [x + wide * cos, y + high * sin];
  });
}

const line = (...xy: number[]): Vec2[] => times(xy.length / 2, (k) => [xy[2 * k], xy[2 * k + 1]]);

const SIX = [arc(0, -0.205, 0.285, 0.295, 0, 360), arc(0.2, -0.18, 0.485, 0.68, 182, 95)];

/** Alone and at any angle, a 1 without a foot is easily taken for a 7. */
const LONE_ONE = [line(-0.2, 0.33, 0.02, 0.5, 0.02, -0.5), line(-0.21, -0.5, 0.23, -0.5)];

const DIGITS: Vec2[][][] = [
  [[...arc(0, 0.16, 0.27, 0.34, 0, 180), ...arc(0, -0.16, 0.27, 0.34, 180, 360), [0.27, 0.16]]],
  [line(-0.14, 0.34, 0.08, 0.5, 0.08, -0.5)],
  [[...arc(0, 0.24, 0.26, 0.26, 165, -38), ...line(-0.27, -0.5, 0.28, -0.5)]],
  [[...arc(-0.01, 0.265, 0.245, 0.235, 155, -90), [-0.06, 0.03]], arc(-0.01, -0.235, 0.28, 0.265, 90, -158)],
  [line(0.15, -0.5, 0.15, 0.5, -0.32, -0.23, 0.31, -0.23)],
  [[...line(0.23, 0.5, -0.18, 0.5), ...arc(-0.02, -0.185, 0.295, 0.315, 132, -148)]],
  SIX,
  [line(-0.27, 0.5, 0.27, 0.5, -0.1, -0.5)],
  [arc(0, 0.27, 0.24, 0.23, 0, 360), arc(0, -0.23, 0.285, 0.27, 0, 360)],
  SIX.map((stroke) => stroke.map(([x, y]): Vec2 => [-x, -y])),
];

const moved = (strokes: Vec2[][], right: number, up: number, factor: number): Vec2[][] =>
  strokes.map((stroke) => stroke.map(([x, y]) => [(x + right) * factor, (y + up) * factor]));

/**
 * A whole number, `height` high unless it must shrink to be at most `width` wide. A lone 6 or 9 is underlined, since
 * each is the other upside down.
 */
export function numeral(value: number, height: number, width = Infinity): Figure {
  let strokes: Vec2[][] = [];
  let end = -GAP;
  for (const digit of String(value)) {
    const glyph = value === 1 ? LONE_ONE : DIGITS[Number(digit)];
    const xs = glyph.flat().map(([x]) => x);
    const shift = end + GAP - Math.min(...xs);
    strokes.push(...moved(glyph, shift, 0, 1));
    end = shift + Math.max(...xs);
  }
  strokes = moved(strokes, -end / 2, 0, 1);
  if (value === 6 || value === 9) strokes = [...moved(strokes, 0, 0.16, 0.9), line(-0.23, -0.6, 0.23, -0.6)];
  const size = Math.min(height / (1 + 2 * PEN), width / (end + 2 * PEN));
  return (x, y) => {
    const point: Vec2 = [x / size, y / size];
    if (Math.abs(point[0]) > end / 2 + 2 * PEN || Math.abs(point[1]) > 0.6 + 2 * PEN) return Infinity;
    let nearest = Infinity;
    for (const stroke of strokes) nearest = Math.min(nearest, distanceToPath(point, stroke));
    return size * (nearest - PEN);
  };
}

export const spot =
  ([atX, atY]: Vec2, radius: number): Figure =>
  (x, y) =>
    Math.sqrt((x - atX) * (x - atX) + (y - atY) * (y - atY)) - radius;

export const together =
  (figures: Figure[]): Figure =>
  (x, y) =>
    figures.reduce((nearest, figure) => Math.min(nearest, figure(x, y)), Infinity);
