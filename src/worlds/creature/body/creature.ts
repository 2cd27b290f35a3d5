import { badInput } from '../../../core/errors.ts';
import { most, sum, toFigures } from '../../../core/numbers.ts';
import type { Rig } from '../../../core/rig.ts';
import { byAxis, dot, type Pose, scale } from '../../../core/vector.ts';
import type { WorldContext } from '../../../core/world.ts';
import type { BodySettings } from '../schema.ts';
import { type Anatomy, findAnatomy, legLength, leglessAnatomy, rootAtPelvis } from './anatomy.ts';
import { assemble } from './assemble.ts';
import { type Body, type Build, LEGLESS_LENGTH, MASS } from './body.ts';
import { areaOf, type Bone, branchOf, changeFrame, type Figure, sizeOf } from './figure.ts';
import { isSprawled } from './find-legs.ts';
import { limbLength, sideOf } from './limbs.ts';
import { addMuscles } from './muscles.ts';
import { noSkeleton, readFigure } from './read-figure.ts';
import { relax } from './relax.ts';
import { applyAttachments, applyLinkSettings, bonesNamed, checkChain, checkSize } from './settings.ts';
import { stand } from './stand.ts';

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

/** The bones that have been joined to other bones than their parents in the file. */
function reattachedBones(rig: Rig, figure: Figure): Creature['attached'] {
  const bones = branchOf(figure.root);
  const nodes = new Set(bones.map(({ node }) => node));
  const fileParent = (node: number): number => {
    const { parent } = rig.nodes[node];
    return nodes.has(parent) || parent < 0 ? parent : fileParent(parent);
  };
  return bones.flatMap((bone) =>
    bone.parent && bone.parent.node !== fileParent(bone.node) ? { bone, to: bone.parent } : [],
  );
}

/** The real metres in one unit of the body, which is `unit` of the file's. `across` is in the file's units. */
function metresOf(unit: number, across: number, settings: BodySettings): number {
  const metres = unit * (settings.metersPerUnit ?? guessMetresPerUnit(across));
  if (metres >= SIZE.least && metres <= SIZE.most) return metres;
  throw badInput(
    `makes the creature ${toFigures(across * (metres / unit), 2)} m across, which cannot be simulated. ` +
      'Give the metres in one unit of the file, such as 0.01 for centimetres.',
    { place: 'body.metersPerUnit' },
  );
}

function warnOfShear(rig: Rig, figure: Figure, warn: WorldContext['warn']): void {
  const sheared = branchOf(figure.root).find(({ node }) => isStretched(rig.nodes[rig.nodes[node].parent]?.matrix));
  if (!sheared) return;
  warn(
    `character: "${sheared.label}" is under a scale that differs between axes, so its skin will shear and its feet ` +
      'may slide. Apply that scale before exporting.',
  );
}

/** Turns the links' volumes into masses that add up to `MASS`, and adds the muscles. Returns the real kilograms. */
function addFlesh(figure: Figure, body: Body, settings: BodySettings, warn: WorldContext['warn']): number {
  const { links, hinges, metres } = body;
  for (const link of links) link.mass *= WATER_DENSITY * metres * metres * metres;
  const strengths = applyLinkSettings(figure, body, settings, warn);
  const kilograms = sum(links.map(({ mass }) => mass));
  for (const link of links) link.mass *= MASS / kilograms;
  addMuscles(body);
  for (const hinge of hinges) {
    hinge.stiffness *= strengths[hinge.link];
    hinge.strength *= strengths[hinge.link];
  }
  return kilograms;
}

/** Makes a body for a rig, from its bones and skin and from what the scene says. */
export function createCreature(rig: Rig, settings: BodySettings, warn: WorldContext['warn']): Creature {
  checkSize(settings.metersPerUnit, 'metersPerUnit');
  const figure = readFigure(rig);
  applyAttachments(figure, settings);
  const attached = reattachedBones(rig, figure);
  const size = sizeOf(figure.points);
  if (!(size[1] > 0)) throw badInput('is flat: it has no height. Export the character standing, with Y up.');

  const { placement, legs, backbone } = stand(figure, settings);
  const hasLegs = legs.length > 0;
  if (!hasLegs && !rig.nodes.some(({ joint }) => joint)) throw noSkeleton();
  const anatomy = hasLegs ? leggedAnatomy(figure, legs, settings) : leglessAnatomy(figure, backbone);
  if (settings.spine && !hasLegs) {
    anatomy.spine = backbone.slice(1);
    checkChain(backbone, 'spine', new Set());
  }

  const extent = hasLegs ? legLength(legs) : limbLength(backbone);
  const unit = (extent > 0 ? extent : size[1]) / (hasLegs ? 1 : LEGLESS_LENGTH);
  changeFrame(figure, (position) => scale(position, 1 / unit));
  for (const point of figure.points) point.area /= unit * unit;
  const metres = metresOf(unit, most(size), settings);
  if (!hasLegs && !settings.spine && size[1] > 0.4 * extent)
    warn('body.legs: none were found, so it will wriggle. If it has legs, export it standing with Y up, or list them.');
  warnOfShear(rig, figure, warn);

  relax(figure, anatomy);
  const traits = { build: buildOf(figure, legs, settings), height: size[1] / unit, metres };
  const { body, linkOf } = assemble(figure, anatomy, traits);
  const kilograms = addFlesh(figure, body, settings, warn);
  return { rig, figure, anatomy, body, linkOf, placement, unit, kilograms, attached };
}
