// Builds the links and hinges of a body from a relaxed figure and its anatomy.

import { best, least, mean, most } from '../../../core/numbers.ts';
import { distance, type Vec3, Y, Z } from '../../../core/vector.ts';
import type { Anatomy } from './anatomy.ts';
import type { Body, Build, Leg, Link, Part } from './body.ts';
import { type Bone, branchOf, type Figure, highest, lowest, pointsOfBranch } from './figure.ts';
import { sideOf } from './find-legs.ts';
import { chooseJoints, type Joint, type ShapedLeg } from './joints.ts';
import { isHeavyTail, isUpright } from './relax.ts';
import { fitLink, type Patch } from './shapes.ts';

const RUMP_POINTS = 60;

/** Against water. Heads and tails are modelled with their fur, ears and air. */
const DENSITY: Partial<Record<Part, number>> = { neck: 0.5, tail: 0.35 };

/** A body with no legs lies on the underside of each link. An inchworm stands on two pairs of feet at each end. */
function addBellyPads(links: Link[], skin: Patch[][], build: Build): void {
  for (const [index, link] of links.entries()) {
    const floor = least(skin[index].map(({ position }) => position[1]));
    const y = Number.isFinite(floor) ? floor : link.centre[1] - link.shape.radius;
    const reach = index === 0 || index === links.length - 1 ? distance(link.shape.from, link.shape.to) / 2 + 0.03 : 0;
    const width = link.shape.radius * (build === 'inch' ? 1 : 0.7);
    const along = build === 'inch' && reach > 0 ? [-reach, reach] : [0];
    const across = build === 'inch' || index % 4 === 1 ? [-width, width] : [0];
    link.pads = along.flatMap((z) => across.map((x): Vec3 => [link.centre[0] + x, y, link.centre[2] + z]));
  }
}

/** The heights of the lowest skin that is not of a limb: of all of it, without the tail, and between the legs. */
function undersidesOf(figure: Figure, anatomy: Anatomy): { withTail: number; withoutTail: number; barrel: number } {
  const limbs = new Set([...anatomy.legs, ...anatomy.arms].flatMap(([top]) => pointsOfBranch(top)));
  const tail = new Set(anatomy.tail.slice(0, 1).flatMap(pointsOfBranch));
  const trunk = figure.points.filter((point) => !limbs.has(point));
  const tailless = trunk.filter((point) => !tail.has(point));
  const hips = anatomy.legs.map(([hip]) => hip.pivot[2]);
  const barrel = tailless.filter(({ position }) => position[2] > least(hips) && position[2] < most(hips));
  return { withTail: lowest(trunk), withoutTail: lowest(tailless), barrel: lowest(barrel) };
}

interface Linkage {
  /** The first bone of each link. */
  starts: Bone[];
  linkOf: Map<Bone, number>;
  indexOf(bone: Bone): number;
}

/** A link starts at the root and at each joint. Any other bone rides on its parent's link. */
function linkageOf({ root }: Figure, joints: Map<Bone, Joint>): Linkage {
  const starts: Bone[] = [];
  const linkOf = new Map<Bone, number>();
  const indexOf = (bone: Bone): number => linkOf.get(bone) as number;
  for (const bone of branchOf(root))
    linkOf.set(bone, bone === root || joints.has(bone) ? starts.push(bone) - 1 : indexOf(bone.parent as Bone));
  return { starts, linkOf, indexOf };
}

/** For each link: the skin that it moves most, and for each of its bones, that bone's share of all the skin. */
function skinOfLinks(
  { points }: Figure,
  { starts, linkOf, indexOf }: Linkage,
): { owned: Patch[][]; shares: Patch[][][] } {
  const owned = starts.map((): Patch[] => []);
  const ofBone = new Map([...linkOf.keys()].map((bone): [Bone, Patch[]] => [bone, []]));
  for (const { position, area, influences } of points) {
    owned[indexOf(influences[0].bone)].push({ position, area });
    for (const { bone, weight } of influences) ofBone.get(bone)?.push({ position, area: area * weight });
  }
  const shares = starts.map((): Patch[][] => []);
  for (const [bone, patches] of ofBone) shares[indexOf(bone)].push(patches);
  return { owned, shares };
}

function legOf({ bones, side, pair, shape }: ShapedLeg, links: Link[], { indexOf }: Linkage): Leg {
  return {
    name: String(bones[bones.length - 1].label),
    side,
    pair,
    links: shape.joints.map(({ bone }) => indexOf(bone)),
    hinges: shape.joints.flatMap(({ bone, hinges }) =>
      hinges.map(({ reluctance = 1, fold = 0, spring = 0 }, at) => ({
        hinge: links[indexOf(bone)].hinges[at],
        reluctance,
        fold,
        spring,
      })),
    ),
    hasAnkle: shape.hasAnkle,
    heel: shape.heel,
    toe: shape.toe,
    toeHinge: shape.toes && links[indexOf(shape.toes)].hinges[0],
    reach: shape.reach,
  };
}

/** A sample of the lower half of the pelvis, on which the body sits. */
function rumpOf({ points }: Figure, { indexOf }: Linkage): Vec3[] {
  const pelvis = points.filter(({ influences }) => indexOf(influences[0].bone) === 0);
  const middle = mean([lowest(pelvis), highest(pelvis)]);
  const seat = pelvis.filter(({ position }) => position[1] < middle);
  return seat.filter((_, at) => at % Math.ceil(seat.length / RUMP_POINTS) === 0).map(({ position }) => position);
}

/** The body, whose masses are still volumes and whose muscles have no strength yet, and the link of every bone. */
export function assemble(
  figure: Figure,
  anatomy: Anatomy,
  traits: Pick<Body, 'build' | 'height' | 'metres'>,
): { body: Body; linkOf: Map<Bone, number> } {
  const erect = isUpright(figure, anatomy);
  const undersides = undersidesOf(figure, anatomy);
  const { joints, legs } = chooseJoints(anatomy, traits.build, undersides.barrel);
  const linkage = linkageOf(figure, joints);
  const { starts, linkOf, indexOf } = linkage;
  const { owned, shares } = skinOfLinks(figure, linkage);

  const hinges: Body['hinges'] = [];
  const links = starts.map((bone, link): Link => {
    const { name, part = 'trunk', hinges: shapes = [], span, pads = [] } = (link > 0 && joints.get(bone)) || {};
    const inTrunk = legs.length === 0 || (anatomy.spine.length > 0 && (part === 'trunk' || part === 'spine'));
    const { shape, centre, volume } = fitLink(shares[link], bone.pivot, inTrunk ? (erect ? Y : Z) : span);
    const firstHinge = hinges.length;
    for (const { motion, axis, through, low, high } of shapes)
      hinges.push({ name: `${name} ${motion}`, link, motion, axis, through, low, high, stiffness: 0, strength: 0 });
    return {
      bone: bone.label,
      part,
      parent: bone.parent ? indexOf(bone.parent) : -1,
      pivot: bone.pivot,
      hinges: shapes.map((_, at) => firstHinge + at),
      mass: volume * (DENSITY[part] ?? 1),
      centre,
      shape,
      tip: best([centre, ...owned[link].map(({ position }) => position)], (point) => distance(point, bone.pivot)),
      pads,
    };
  });
  if (legs.length === 0) addBellyPads(links, owned, traits.build);

  const heavyTail = isHeavyTail(figure, anatomy);
  const body: Body = {
    ...traits,
    erect,
    heavyTail,
    links,
    hinges,
    legs: legs.map((leg) => legOf(leg, links, linkage)),
    spine: anatomy.spine.map(indexOf),
    neck: anatomy.neck.map(indexOf),
    tail: anatomy.tail.map(indexOf),
    arms: anatomy.arms.map((arm) => ({ side: sideOf(arm), links: arm.map(indexOf) })),
    belly: Math.min(heavyTail ? undersides.withTail : undersides.withoutTail, 1),
    rump: rumpOf(figure, linkage),
  };
  return { body, linkOf };
}
