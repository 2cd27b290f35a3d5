// A pointer in a running world. Lengths are in the scene's units.
import { addScaled, dot, length, scale, subtract, type Vec3, vectorAt } from './vector.ts';

export type Tool = 'stir' | 'drag' | 'push';

/** What the pointer does during one frame. */
export interface Hand {
  tool: Tool;
  /** Counts presses, so that a new hold is told from the last. */
  press: number;
  /** Where it was pressed, where it was at the start of this frame, and where it is at the end. */
  anchor: Vec3;
  from: Vec3;
  to: Vec3;
  /** The unit vector along which it is seen. */
  sight: Vec3;
  radius: number;
  /** The particle or vertex that a drag took hold of. */
  held?: number;
}

/** The share of its difference from the rod's velocity that what lies on the rod's path loses in a frame. */
const DRAG_OF_ROD = 0.7;

const atMost = (vector: Vec3, limit: number): Vec3 => scale(vector, Math.min(1, limit / (length(vector) || limit)));

/** A stirring rod. It runs along the line of sight, so it reaches whatever is seen under the pointer. */
export interface Rod {
  velocity: Vec3;
  /** How much of the rod's velocity a point takes on in this frame: 0 beyond its path, and below 1. */
  gripAt(x: number, y: number, z: number): number;
}

export function rodOf({ from, to, sight, radius }: Hand, fps: number, topSpeed: number): Rod {
  const move = subtract(to, from);
  const across = addScaled(move, sight, -dot(move, sight));
  const squared = dot(across, across);
  return {
    velocity: atMost(scale(move, fps), topSpeed),
    gripAt(x, y, z) {
      const dx = x - from[0];
      const dy = y - from[1];
      const dz = z - from[2];
      const depth = dx * sight[0] + dy * sight[1] + dz * sight[2];
      const along = dx * across[0] + dy * across[1] + dz * across[2];
      const share = along <= 0 ? 0 : Math.min(1, along / squared);
      const away = dx * dx + dy * dy + dz * dz - depth * depth - share * (2 * along - share * squared);
      return DRAG_OF_ROD * Math.max(0, 1 - away / (radius * radius));
    },
  };
}

/** The points that a drag holds. Each is drawn toward where it was, moved as the hand has moved. */
export class Hold {
  readonly press: number;
  /** A weight is 1 in the middle, and 0 at the edge. */
  readonly points: { id: number; start: Vec3; weight: number }[] = [];

  constructor({ press, held = 0, radius }: Hand, positions: Float64Array, fixed: Uint8Array) {
    this.press = press;
    const at = (id: number): Vec3 => vectorAt(positions, id);
    const middle = at(held);
    for (let id = 0; id < fixed.length; id++) {
      const away = length(subtract(at(id), middle)) / radius;
      if (away < 1 && !fixed[id]) this.points.push({ id, start: at(id), weight: 1 - away * away });
    }
  }
}

/** The velocity that takes a held point to its goal in `seconds`. The limit bounds the force, so nothing tears. */
export const pullOn = ({ anchor, to }: Hand, start: Vec3, now: Vec3, seconds: number, topSpeed: number): Vec3 =>
  atMost(scale(subtract(subtract(to, anchor), subtract(now, start)), 1 / seconds), topSpeed);
