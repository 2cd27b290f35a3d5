import { badInput } from '../../../core/errors.ts';
import { between, chain, NO_MOVE } from '../../../core/rotation.ts';
import {
  applyPose,
  cross,
  dot,
  inverseOf,
  length,
  type Pose,
  scale,
  subtract,
  type Vec3,
  Y,
  Z,
} from '../../../core/vector.ts';
import type { BodySettings } from '../schema.ts';
import { findBackbone, forwardEvidence } from './facing.ts';
import { type Bone, centreOf, changeFrame, type Figure, lowest, pathLength } from './figure.ts';
import { findLegs } from './find-legs.ts';
import { findMirror, levelDirection, meanPivot } from './mirror.ts';
import { bonesNamed } from './settings.ts';

/** Stands a figure on y = 0, facing +Z, and gives its legs and the way back to the file's coordinates. */
export function stand(figure: Figure, settings: BodySettings): { placement: Pose; legs: Bone[][]; backbone: Bone[] } {
  let placement = NO_MOVE;
  const adopt = (forward: Vec3, [x, , z]: Vec3): void => {
    const frame: Pose = { position: [x, lowest(figure.points), z], rotation: between(Z, forward) };
    const inverse = inverseOf(frame);
    changeFrame(figure, (position) => applyPose(inverse, position));
    placement = chain(placement, frame);
  };
  const given = settings.forward && levelDirection(settings.forward);
  if (given && length(given) === 0)
    throw badInput('points straight up or down, or nowhere. Give a level direction, such as [0, 0, 1].', {
      place: 'body.forward',
    });
  const { across, middle } = findMirror(figure);
  const guess = cross(across, Y);
  const forward = given ?? scale(guess, guess[2] < 0 ? -1 : 1);
  adopt(forward, middle);
  const legs = settings.legs?.map((leg, at) => bonesNamed(figure, leg, `legs[${at}]`)) ?? findLegs(figure);
  if (legs.length > 0) {
    const backwards = !given && forwardEvidence(figure, legs) + 0.25 * forward[2] < 0;
    adopt([0, 0, backwards ? -1 : 1], meanPivot(legs.map(([hip]) => hip)));
    return { placement, legs, backbone: [] };
  }
  const backbone = settings.spine?.length ? bonesNamed(figure, settings.spine, 'spine') : findBackbone(figure);
  const chord = subtract(backbone[0].pivot, backbone[backbone.length - 1].pivot);
  const coiled = length(chord) < 0.8 * pathLength(backbone);
  const heading = levelDirection(coiled ? subtract(backbone[0].pivot, backbone[2].pivot) : chord);
  adopt(given || dot(heading, heading) === 0 ? Z : heading, coiled ? backbone[0].pivot : centreOf(figure.points));
  return { placement, legs, backbone };
}
