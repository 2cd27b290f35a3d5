// The path of a foot through its stance and its swing.
import { ease, mean, square } from '../../../core/numbers.ts';
import { aboutAxis } from '../../../core/rotation.ts';
import { sin } from '../../../core/trigonometry.ts';
import { add, applyPose, mix, multiply, type Pose, subtract, type Vec3, X } from '../../../core/vector.ts';
import type { Body, Leg } from '../body/body.ts';
import { type FootGoal, footOf } from '../body/reach.ts';
import type { Support } from './dynamics.ts';

/** All that a plan says of one foot at one phase. */
export interface FootMove extends FootGoal, Support {
  /** From 0 on the ground to 1 where the leg is most folded. */
  folding: number;
  /** The angle of the toes against the foot. */
  toes: number;
}

interface StepStyle {
  lift: number;
  /** The pitch of the foot as it lands, heel first, and as it leaves, from the toes. */
  heelStrike: number;
  toeOff: number;
  /** How much further it pitches as it swings. */
  curl: number;
  /** The share of the swing, at each end, in which the foot only rises or falls. */
  dwell: number;
}

export const isForeleg = ({ build, legs }: Body, leg: Leg): boolean => build !== 'biped' && leg.pair >= legs.length / 4;

/** Where the middle of a sole is at mid-stance. `width` scales the track, and `shift` moves the foot forward. */
export function homeOf(body: Body, leg: Leg, width: number, shift: number): Vec3 {
  const pair = body.legs.filter((other) => other.pair === leg.pair);
  const hip = body.links[leg.links[0]].pivot;
  const x = mean(pair.map(({ toe }) => Math.abs(toe[0])));
  const z = mean(pair.map(({ heel, toe }) => (heel[2] + toe[2]) / 2));
  if (body.build === 'sprawled legs') return [leg.side * x * width, 0, hip[2] + (z - hip[2]) * width + shift];
  const { pads, shape } = body.links[footOf(leg)];
  const thickest = Math.max(shape.radius, body.links[leg.links[Math.max(0, leg.links.length - 2)]].shape.radius);
  const clear = 0.012 + Math.max(1.1 * thickest, Math.abs(pads[0][0] - leg.toe[0]));
  const track = Math.max(clear, Math.min(x, 1.2 * Math.abs(hip[0])) * width);
  return [leg.side * track, 0, z + 0.6 * (hip[2] - z) + shift];
}

/** A foot at `home`, moved over the ground by `carried`, raised, and pitched about its toe or its heel. */
export function footAt(leg: Leg, home: Vec3, carried: Pose, raised: number, pitch: number): FootGoal {
  const point = pitch > 0 ? leg.toe : leg.heel;
  const position = add(subtract(point, mix(leg.heel, leg.toe, 0.5)), [home[0], raised, home[2]]);
  const rotation = multiply(carried.rotation, aboutAxis(X, leg.hasAnkle ? pitch : 0));
  return { point, position: applyPose(carried, position), rotation, firmness: 0.3 };
}

/** A planted foot, which rolls from heel to toe as `progress` goes from 0 to 1. */
export function standing(
  leg: Leg,
  home: Vec3,
  carried: Pose,
  style: StepStyle,
  progress: number,
  load: number,
): FootMove {
  const pitch =
    style.toeOff * square(Math.max(0, progress - 0.55) / 0.45) - style.heelStrike * (1 - ease(progress / 0.2));
  // Pressure kept in the middle of the sole leaves room to catch a fall either way, so it stays there as long as it can.
  const fromHeel = style.heelStrike > 0.1 ? ease(progress / 0.3) - 1 : 0;
  const along = 0.5 * (fromHeel + ease((progress - 0.4) / 0.35)) * (leg.toe[2] - leg.heel[2]);
  const pressure = applyPose(carried, [home[0], 0, home[2] + along]);
  return { ...footAt(leg, home, carried, 0, pitch), pressure, load, folding: 0, toes: -Math.max(0, pitch) };
}

/** The share of its stride that a swinging foot has covered. */
export const strideAt = ({ dwell }: StepStyle, progress: number): number => ease((progress - dwell) / (1 - 2 * dwell));

export function swinging(leg: Leg, home: Vec3, carried: Pose, style: StepStyle, progress: number): FootMove {
  // The foot is highest a little before mid-swing, and comes down gently.
  const arc = sin(Math.PI * progress * (1.25 - 0.25 * progress));
  const pitch =
    style.toeOff -
    (style.heelStrike + style.toeOff) * ease((progress - 0.1) / 0.85) +
    (style.curl + 0.35 * style.toeOff) * sin(Math.PI * Math.min(1, 1.15 * progress));
  const goal = footAt(leg, home, carried, style.lift * arc * Math.sqrt(Math.sqrt(Math.abs(arc))), pitch);
  const toes = -style.toeOff * (1 - ease(progress / 0.5));
  return { ...goal, firmness: 0.12, pressure: goal.position, load: 0, folding: square(arc), toes };
}
