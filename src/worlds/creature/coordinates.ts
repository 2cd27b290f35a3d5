// From the body's coordinates, in which every creature is of one size, back to the file's and to real units.
import { applyPose, rotate, scale, type Vec3, Z } from '../../core/vector.ts';
import type { Creature } from './body/creature.ts';

export const metersPerUnit = ({ body, unit }: Creature): number => body.metres / unit;

/** The way the character faces in its file. */
export const facingOf = ({ placement }: Creature): Vec3 => rotate(placement.rotation, Z);

export const inFile = ({ placement, unit }: Creature, point: Vec3): Vec3 => applyPose(placement, scale(point, unit));

/** In the file's axes. */
export const inMetres = (creature: Creature, point: Vec3): Vec3 =>
  scale(inFile(creature, point), metersPerUnit(creature));

/** A unit vector without the dust of rounding. */
export const briefDirection = (direction: Vec3): Vec3 => direction.map((part) => Number(part.toFixed(6)) + 0) as Vec3;
