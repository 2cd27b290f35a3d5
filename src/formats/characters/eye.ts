import { addScaled, distance, subtract, unit, type Vec3 } from '../../core/vector.ts';
import { ball, type Field } from './clay.ts';
import { type Paint, type Piece, plain } from './design.ts';

/** The width of the dark line along a lid, as a share of the eye's radius. */
const LASHES = 0.16;

interface Eye {
  centre: Vec3;
  radius: number;
  gaze: Vec3;
  /** The ball's colour, and then rings from the widest in, each with its radius as a share of the ball's. */
  colour: number;
  rings: [size: number, colour: number][];
  /** An upper lid, down to this share of the radius above the centre. */
  lid?: { height: number; paint: Paint };
}

/** A pair of eyes on the bone `head`. Each has a painted glint, so that it looks alive in any light. */
export function eyes({ centre, radius, gaze, colour, rings, lid }: Eye): Piece {
  const spot = (direction: Vec3, size: number): Field => {
    const middle = addScaled(centre, unit(direction), radius);
    return (point) => distance(point, middle) - size * radius;
  };
  const markings: Piece['markings'] = rings.map(([size, hex]) => [spot(gaze, size), plain(hex)]);
  markings.push([spot(subtract(unit(gaze), [-0.14, -0.24, 0]), 0.15), plain(0xffffff)]);
  if (lid) {
    const below = (point: Vec3) => lid.height - (point[1] - centre[1]) / radius;
    markings.push([(point) => below(point) - LASHES, plain(0x2b1b14)], [below, lid.paint]);
  }
  const clay = ball(centre, radius);
  return { clay, cell: radius / 9, triangles: 760, paint: plain(colour), markings, bone: 'head', glossy: true };
}
