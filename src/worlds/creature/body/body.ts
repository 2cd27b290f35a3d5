// The jointed body that is simulated. It is plain data, so that it can be sent to other threads.
//
// Every body is simulated at one size and weight, and its motion is then slowed or hastened to suit its real size, as
// gravity would. It stands on y = 0 and faces +Z, with its left at +X. Its legs are 1 long.
import type { Vec3 } from '../../../core/vector.ts';

export const MASS = 50;
export const GRAVITY = 9.81;
export const WEIGHT = MASS * GRAVITY;

/** The length of a body with no legs. */
export const LEGLESS_LENGTH = 3;

export type Part = 'trunk' | 'spine' | 'neck' | 'tail' | 'leg' | 'foot' | 'toes' | 'arm';

export interface Capsule {
  from: Vec3;
  to: Vec3;
  radius: number;
}

/** A rigid piece. All its points are given where they are in the relaxed pose. */
export interface Link {
  /** The label of its first bone. */
  bone: string | number;
  part: Part;
  /** An earlier link, or -1 for the first. */
  parent: number;
  pivot: Vec3;
  /** The hinges between it and its parent, from the parent's side on. */
  hinges: number[];
  mass: number;
  centre: Vec3;
  shape: Capsule;
  /** The point of its skin that is furthest from its pivot. */
  tip: Vec3;
  /** Points of the sole or the belly, which meet the ground in place of `shape`. */
  pads: Vec3[];
}

export interface Hinge {
  /** Unique in the body, such as `leg 1 left 2 pitch`. Genes are named after it. */
  name: string;
  link: number;
  /** Which of the body's axes it mostly turns about: X, Y or Z. A shrug raises a shoulder, on an arm that lies along Z. */
  motion: 'pitch' | 'yaw' | 'roll' | 'shrug';
  axis: Vec3;
  /** A point on the axis, if that is not the link's pivot. Only a link's first hinge may have one. */
  through?: Vec3;
  /** Its limits, in radians. */
  low: number;
  high: number;
  /** The muscle's torque for each radian that the hinge is off its target. */
  stiffness: number;
  /** The muscle's greatest torque. */
  strength: number;
}

/** What a leg's hinge does when more than one pose would put the foot in its place. */
export interface LegHinge {
  hinge: number;
  /** How hard it holds to its preferred angle. */
  reluctance: number;
  /** Its preferred angle in mid-swing. */
  fold: number;
  /** Its preferred angle for each unit of the leg's shortening, so that knee and hock close together. */
  spring: number;
}

export interface Leg {
  /** The label of its foot bone, as text. */
  name: string;
  /** 1 for left, and -1 for right. */
  side: number;
  /** Counts from 0 at the back. */
  pair: number;
  /** From the hip to the foot. */
  links: number[];
  hinges: LegHinge[];
  /** Whether the foot can be turned, as well as placed. */
  hasAnkle: boolean;
  /** The ends of the sole, over which the foot rolls. They are one point if it has no sole to speak of. */
  heel: Vec3;
  toe: Vec3;
  toeHinge?: number;
  /** How far from the hip the ankle can comfortably be. */
  reach: number;
}

/** How a body gets about. */
export type Build = 'biped' | 'upright legs' | 'sprawled legs' | 'slither' | 'inch';

export interface Body {
  build: Build;
  /** Whether a biped's trunk stands over its hips. */
  erect: boolean;
  heavyTail: boolean;
  /** The first is free to move. */
  links: Link[];
  hinges: Hinge[];
  /** Left before right, from the back. */
  legs: Leg[];
  /** Links, from the trunk outwards. */
  spine: number[];
  neck: number[];
  tail: number[];
  arms: { side: number; links: number[] }[];
  /** Of the whole character, as it was modelled. */
  height: number;
  /** The lowest point of the trunk and the head, and of the tail if it is heavy. */
  belly: number;
  /** Points on the outside of the first link and of the thighs, on which the body may sit. */
  rump: Vec3[];
  /** Real metres in one unit of length. Real seconds in one unit of time are its square root. */
  metres: number;
}
