// A scene as plain JSON, with its files read, its copies made and its defaults filled in. Units are SI.
import type { Bounds, Pose, Vec3 } from '../../core/vector.ts';

/** A convex shape that collides, placed in the frame of its owner. Capsules and cylinders lie along Y. */
export type Solid = { pose: Pose } & (
  | { type: 'box'; half: Vec3 }
  | { type: 'sphere'; radius: number }
  | { type: 'capsule' | 'cylinder'; radius: number; half: number }
  | { type: 'hull'; points: Vec3[] }
);

export const VARIED = ['velocity', 'spin', 'position', 'rotation'] as const;

/** How a body starts. `rotation` is XYZ Euler angles in degrees. */
export type Launch = Record<(typeof VARIED)[number], Vec3>;

export interface Body {
  name: string;
  /** The field of the scene that it came from. */
  place: string;
  groups: string[];
  solids: Solid[];
  /** Its thickness, but no less than an eighth of its length. Tolerances are shares of this. */
  size: number;
  die?: { sides: number; size: number };
  up: Vec3;
  density: number;
  mass?: number;
  friction: number;
  restitution: number;
  /** The lever of rolling resistance: the torque is this times the normal force. */
  rolling: number;
  release: number;
  launch: Launch;
  /** The σ of each part of the launch. */
  vary: Launch;
}

/** A piece of scenery or the floor. Its solids are placed in the world. */
export interface Fixture {
  /** Its index in `Setup.names`. */
  id: number;
  solids: Solid[];
  bounds: Bounds;
  friction?: number;
  restitution?: number;
}

/** A box with rounded corners, which may be all box or all sphere. */
export interface Region {
  name: string;
  pose: Pose;
  half: Vec3;
  radius: number;
}

export interface Setup {
  bodies: Body[];
  /** The floor is the first, and has no solids. */
  fixtures: Fixture[];
  /** Of all that can be hit: the bodies, the floor, and then the scenery. */
  names: string[];
  regions: Region[];
  gravity: Vec3;
  /** In seconds. */
  step: number;
  /** How many steps the take has. */
  steps: number;
}
