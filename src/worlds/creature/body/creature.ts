import { badInput } from '../../../core/errors.ts';
import { most, sum, toFigures } from '../../../core/numbers.ts';
import type { Rig } from '../../../core/rig.ts';
import { between, chain, NO_MOVE } from '../../../core/rotation.ts';
import {
  applyPose,
  byAxis,
  cross,
  dot,
  inverseOf,
  length,
  type Pose,
  scale,
  subtract,
  type Vec3,
} from '../../../core/vector.ts';
import type { BodySettings } from '../schema.ts';
import { type Anatomy, findAnatomy, legLength, leglessAnatomy, rootAtPelvis } from './anatomy.ts';
import { assemble } from './assemble.ts';
import { type Body, type Build, LEGLESS_LENGTH, MASS, Y, Z } from './body.ts';
import { findBackbone, forwardEvidence } from './facing.ts';
import {
  areaOf,
  type Bone,
  branchOf,
  centreOf,
  changeFrame,
  type Figure,
  lowest,
  pathLength,
  sizeOf,
} from './figure.ts';
import { findLegs, isSprawled } from './find-legs.ts';
import { limbLength, sideOf } from './limbs.ts';
import { findMirror, levelDirection, meanPivot } from './mirror.ts';
import { addMuscles } from './muscles.ts';
import { noSkeleton, readFigure } from './read-figure.ts';
import { relax } from './relax.ts';
import { applyAttachments, applyLinkSettings, bonesNamed, checkChain, checkSize } from './settings.ts';

/** A rig, the body that was made for it, and all that ties the two together. */
export interface Creature {
  rig: Rig;
  /** Relaxed, in the body's coordinates. */
  figure: Figure;
  anatomy: Anatomy;
  body: Body;
  linkOf: Map<Bone, number>;
  /** A point of the body, multiplied by `unit` and then given this pose, is in the file's coordinates. */
  placement: Pose;
  unit: number;
  kilograms: number;
  /** The bones that were joined to other bones than their parents in the file. */
  attached: { bone: Bone; to: Bone }[];
}

const WATER_DENSITY = 1000;
/** The real metres that a body's unit may stand for. The smaller it is, the more steps a second takes. */
const SIZE = { least: 0.001, most: 1000 };
/** A body with no legs slithers if it is this many times as long as it is thick. */
const SLENDER = 15;

/** glTF is in metres, but a creature 30 m across is more likely in centimetres, and one of 3 cm scaled down by mistake. */
function guessMetresPerUnit(size: number): number {
  if (size > 900) return 0.001;
  if (size > 30) return 0.01;
  return size < 0.03 ? 100 : 1;
}

/** Whether a transform scales some directions more than others. */
function isStretched(matrix: ArrayLike<number> | undefined): boolean {
  if (!matrix) return false;
  const [x, y, z] = [0, 1, 2].map((column) => byAxis((row) => matrix[4 * column + row]));
  const uneven = [dot(x, x) - dot(y, y), dot(y, y) - dot(z, z), dot(x, y), dot(y, z), dot(z, x)];
  return most(uneven.map(Math.abs)) > 0.06 * dot(x, x);
}

/** Stands a figure on y = 0, facing +Z, and gives its legs and the way back to the file's coordinates. */
function stand(figure: Figure, settings: BodySettings): { placement: Pose; legs: Bone[][]; backbone: Bone[] } {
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

function leggedAnatomy(figure: Figure, legs: Bone[][], settings: BodySettings): Anatomy {
  if (new Set(legs.map(sideOf)).size < 2)
    throw badInput('has no leg on one side of the body. List the legs of both sides.', { place: 'body.legs' });
  rootAtPelvis(figure, legs);
  const anatomy = findAnatomy(figure, legs);
  anatomy.arms = settings.arms?.map((arm, at) => bonesNamed(figure, arm, `arms[${at}]`)) ?? anatomy.arms;
  const parts = ['spine', 'neck', 'tail'] as const;
  const taken = new Set([figure.root]);
  for (const [at, leg] of legs.entries()) checkChain(leg, `legs[${at}]`, taken);
  for (const part of parts) {
    if (!settings[part]) continue;
    anatomy[part] = bonesNamed(figure, settings[part], part);
    checkChain(anatomy[part], part, taken);
  }
  if (settings.arms) for (const [at, arm] of anatomy.arms.entries()) checkChain(arm, `arms[${at}]`, taken);
  else anatomy.arms = anatomy.arms.filter((arm) => !arm.some((bone) => taken.has(bone)));
  for (const part of parts) if (!settings[part]) anatomy[part] = anatomy[part].filter((bone) => !taken.has(bone));
  return anatomy;
}

function buildOf(figure: Figure, legs: Bone[][], settings: BodySettings): Build {
  if (legs.length === 2) return 'biped';
  if (legs.length > 0) return isSprawled(legs) ? 'sprawled legs' : 'upright legs';
  const thickness = areaOf(figure.points) / (Math.PI * LEGLESS_LENGTH);
  return settings.legless ?? (LEGLESS_LENGTH > SLENDER * thickness ? 'slither' : 'inch');
}

/** Makes a body for a rig, from its bones and skin and from what the scene says. */
export function createCreature(rig: Rig, settings: BodySettings, warn: (message: string) => void): Creature {
  checkSize(settings.metersPerUnit, 'metersPerUnit');
  const figure = readFigure(rig);
  applyAttachments(figure, settings);
  const nodes = new Set(branchOf(figure.root).map(({ node }) => node));
  const fileParent = (node: number): number =>
    nodes.has(rig.nodes[node].parent) || rig.nodes[node].parent < 0
      ? rig.nodes[node].parent
      : fileParent(rig.nodes[node].parent);
  const attached = branchOf(figure.root).flatMap((bone) =>
    bone.parent && bone.parent.node !== fileParent(bone.node) ? { bone, to: bone.parent } : [],
  );
  const size = sizeOf(figure.points);
  if (!(size[1] > 0)) throw badInput('is flat: it has no height. Export the character standing, with Y up.');

  const { placement, legs, backbone } = stand(figure, settings);
  if (legs.length === 0 && !rig.nodes.some(({ joint }) => joint)) throw noSkeleton();
  const anatomy = legs.length > 0 ? leggedAnatomy(figure, legs, settings) : leglessAnatomy(figure, backbone);
  if (settings.spine && legs.length === 0) {
    anatomy.spine = backbone.slice(1);
    checkChain(backbone, 'spine', new Set());
  }
  const extent = legs.length > 0 ? legLength(legs) : limbLength(backbone);
  const unit = (extent > 0 ? extent : size[1]) / (legs.length > 0 ? 1 : LEGLESS_LENGTH);
  changeFrame(figure, (position) => scale(position, 1 / unit));
  for (const point of figure.points) point.area /= unit * unit;
  const metres = unit * (settings.metersPerUnit ?? guessMetresPerUnit(most(size)));
  if (!(metres >= SIZE.least && metres <= SIZE.most))
    throw badInput(
      `makes the creature ${toFigures(most(size) * (metres / unit), 2)} m across, which cannot be simulated. Give the metres in one unit of the file, such as 0.01 for centimetres.`,
      { place: 'body.metersPerUnit' },
    );
  if (legs.length === 0 && !settings.spine && size[1] > 0.4 * extent)
    warn('body.legs: none were found, so it will wriggle. If it has legs, export it standing with Y up, or list them.');
  const sheared = branchOf(figure.root).find(({ node }) => isStretched(rig.nodes[rig.nodes[node].parent]?.matrix));
  if (sheared)
    warn(
      `character: "${sheared.label}" is under a scale that differs between axes, so its skin will shear and its feet may slide. Apply that scale before exporting.`,
    );
  relax(figure, anatomy);

  const traits = { build: buildOf(figure, legs, settings), height: size[1] / unit, metres };
  const { body, linkOf } = assemble(figure, anatomy, traits);
  for (const link of body.links) link.mass *= WATER_DENSITY * metres * metres * metres;
  const strengths = applyLinkSettings(figure, body, settings, warn);
  const kilograms = sum(body.links.map(({ mass }) => mass));
  for (const link of body.links) link.mass *= MASS / kilograms;
  addMuscles(body);
  for (const hinge of body.hinges) {
    hinge.stiffness *= strengths[hinge.link];
    hinge.strength *= strengths[hinge.link];
  }
  return { rig, figure, anatomy, body, linkOf, placement, unit, kilograms, attached };
}
