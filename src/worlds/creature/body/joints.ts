// Chooses the bones at which a body bends, and the hinges at each.
import { clamp, most } from '../../../core/numbers.ts';
import { add, cross, subtract, unit, type Vec3, X, Y, Z } from '../../../core/vector.ts';
import type { Anatomy } from './anatomy.ts';
import type { Build, Part } from './body.ts';
import { type Bone, centreOf, pointsOfBranch } from './figure.ts';
import { sideOf } from './find-legs.ts';
import { type HingeShape, type LegShape, shapeLeg } from './leg-joints.ts';
import { spanOf } from './relax.ts';

/** A bone at which the body bends. */
export interface Joint {
  name: string;
  part: Part;
  hinges: HingeShape[];
  /** Along the bone, for a limb. */
  span?: Vec3;
  pads?: Vec3[];
}

export interface ShapedLeg {
  bones: Bone[];
  side: number;
  pair: number;
  shape: LegShape;
}

const bend = (motion: 'pitch' | 'yaw' | 'roll', range: number): HingeShape => ({
  motion,
  axis: { pitch: X, yaw: Y, roll: Z }[motion],
  low: -range,
  high: range,
});

function trunkJoints({ spine, neck, tail, arms }: Anatomy, build: Build): Map<Bone, Joint> {
  const joints = new Map<Bone, Joint>();
  const chain = (part: Part, bones: Bone[], hinges: (at: number) => HingeShape[]): void => {
    for (const [at, bone] of bones.entries())
      joints.set(bone, {
        name: `${part} ${at + 1}`,
        part,
        hinges: hinges(at),
        span: bones[at + 1] && spanOf(bones, at),
      });
  };
  const twisting = (range: number) => (at: number) => [
    bend('yaw', range),
    bend('pitch', range),
    ...(at === 0 ? [bend('roll', range)] : []),
  ];
  if (build === 'slither') chain('spine', spine, () => [bend('yaw', 1.2), bend('pitch', 0.6)]);
  else if (build === 'inch') chain('spine', spine, () => [bend('yaw', 0.5), bend('pitch', 1.6)]);
  else chain('spine', spine, twisting(0.6));
  chain('neck', neck, twisting(1));
  // A tail wags from side to side whether it hangs, trails or stands up.
  chain('tail', tail, (at) => [
    { ...bend('yaw', 1.2), axis: unit(add(cross(X, spanOf(tail, at)), [0, 1e-6, 0])) },
    bend('pitch', 1.4),
  ]);
  for (const arm of arms)
    for (const [at, bone] of arm.entries()) {
      const span = spanOf(arm, at);
      const elbow = { ...bend('pitch', 2.4), high: 0.3, axis: unit(add(cross(Z, span), [1e-3, 0, 0])) };
      const hinges = at === 0 ? [bend('pitch', 2.6), bend('roll', 1.2)] : [elbow];
      joints.set(bone, { name: `arm ${sideOf(arm) > 0 ? 'left' : 'right'} ${at + 1}`, part: 'arm', hinges, span });
    }
  return joints;
}

function addLegJoints(joints: Map<Bone, Joint>, name: string, shape: LegShape): void {
  for (const [at, { bone, hinges }] of shape.joints.entries()) {
    const next = shape.joints[at + 1]?.bone.pivot;
    const span = subtract(next ?? shape.toe, bone.pivot);
    const part = next || !shape.hasAnkle ? 'leg' : 'foot';
    joints.set(bone, { name: `${name} ${at + 1}`, part, hinges, span, pads: next ? [] : shape.pads });
  }
  if (shape.toes) joints.set(shape.toes, { name: `${name} toes`, part: 'toes', hinges: [bend('pitch', 1.3)] });
}

/**
 * A foreleg swings from the top of its shoulder blade, about as high as the hip, and few rigs have a bone there. From
 * the shoulder joint itself the leg would be too short for the hind leg's stride, and would have to walk bent.
 */
function addShoulderBlade(shoulder: Bone, hipHeight: number): void {
  const [x, y, z] = shoulder.pivot;
  shoulder.pivot = [x, y + clamp(0.97 * hipHeight - y, 0, 0.25), z];
}

/** Left before right, from the back, each with the number of its pair. */
function orderLegs(legs: Bone[][]): Omit<ShapedLeg, 'shape'>[] {
  const place = (leg: Bone[]): number => leg[0].pivot[2] + 0.3 * centreOf(pointsOfBranch(leg[0]))[2];
  return [1, -1]
    .flatMap((side) =>
      legs
        .filter((leg) => sideOf(leg) === side)
        .sort((a, b) => place(a) - place(b))
        .map((bones, pair) => ({ bones, side, pair })),
    )
    .sort((a, b) => a.pair - b.pair);
}

/** `belly` is the height of the trunk's underside between the legs. */
export function chooseJoints(
  anatomy: Anatomy,
  build: Build,
  belly: number,
): { joints: Map<Bone, Joint>; legs: ShapedLeg[] } {
  const joints = trunkJoints(anatomy, build);
  const legs = orderLegs(anatomy.legs).map((leg) => {
    const fore = build === 'upright legs' && leg.pair === Math.ceil(anatomy.legs.length / 2) - 1;
    if (fore) addShoulderBlade(leg.bones[0], most(anatomy.legs.map(([hip]) => hip.pivot[1])));
    const shape = shapeLeg(leg.bones, build, fore, belly);
    addLegJoints(joints, `leg ${leg.pair + 1} ${leg.side > 0 ? 'left' : 'right'}`, shape);
    return { ...leg, shape };
  });
  return { joints, legs };
}
