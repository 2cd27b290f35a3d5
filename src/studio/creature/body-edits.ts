// Changes to a body, as the fields of the scene's `body` that they set. A field that is undefined is removed.
import { best } from '../../core/numbers.ts';
import { distance, dot } from '../../core/vector.ts';
import { capital } from '../../formats/words.ts';
import type { Hinge } from '../../worlds/creature/body/body.ts';
import type { BodySettings } from '../../worlds/creature/schema.ts';
import { type Examined, type Label, linkAt, type Physique, type PlainBone } from './physique.ts';

type LinkSettings = NonNullable<BodySettings['links']>[number];
export type Measure = 'mass' | 'radius' | 'strength';
export type Limits = [least: number, greatest: number];

/** One run of bones in the scene's `body`. */
export interface Chain {
  field: 'spine' | 'neck' | 'tail' | 'legs' | 'arms';
  title: string;
  bones: Label[];
}

/** In leg lengths: how far a bone's twin may be from its mirror image. */
const TWIN_REACH = 0.4;
const MOST_BONES = { legs: 4, arms: 2 };

/** A bone and its ancestors, up to the root. */
function lineOf({ bones }: Physique, bone: PlainBone): PlainBone[] {
  const line = [bone];
  for (let at = bone.parent; at >= 0; at = bones[at].parent) line.push(bones[at]);
  return line;
}

export const branchOf = (physique: Physique, top: PlainBone): PlainBone[] =>
  physique.bones.filter((bone) => lineOf(physique, bone).includes(top));

export const boneOf = ({ bones }: Physique, label: Label | undefined): PlainBone | undefined =>
  bones.find((bone) => bone.label === label || bone.node === label);

/** The same bone on the other side. */
export function twinOf(physique: Physique, bone: PlainBone): PlainBone | undefined {
  const facing = (one: PlainBone): PlainBone | undefined => {
    const [x, y, z] = one.pivot;
    const line = lineOf(physique, one);
    const away = ({ pivot }: PlainBone): number => distance(pivot, [-x, y, z]);
    const near = physique.bones.filter(
      (other) => away(other) < Math.min(TWIN_REACH, Math.abs(x)) && lineOf(physique, other).length === line.length,
    );
    return best(near, (other) => -away(other));
  };
  const twin = facing(bone);
  return twin && facing(twin) === bone ? twin : undefined;
}

const isFor = ({ label, node }: PlainBone, entry: { bone: Label }): boolean =>
  entry.bone === label || entry.bone === node;

export const entryOf = ({ links }: BodySettings, bone: PlainBone): LinkSettings | undefined =>
  links?.findLast((entry) => isFor(bone, entry));

const orNone = <Item>(list: Item[]): Item[] | undefined => (list.length > 0 ? list : undefined);

function withoutBlanks<Value extends object>(value: Value): Value {
  return Object.fromEntries(Object.entries(value).filter(([, member]) => member !== undefined)) as Value;
}

function withEntry(given: BodySettings, bone: PlainBone, change: Omit<LinkSettings, 'bone'>): BodySettings {
  const old = entryOf(given, bone);
  const limits = withoutBlanks({ ...old?.limits, ...change.limits });
  const entry = withoutBlanks({
    bone: bone.label,
    ...old,
    ...change,
    limits: Object.keys(limits).length > 0 ? limits : undefined,
  });
  const links = old ? (given.links ?? []).map((one) => (one === old ? entry : one)) : [...(given.links ?? []), entry];
  return { links: orNone(links.filter((one) => Object.keys(one).length > 1)) };
}

export function withMeasure(given: BodySettings, bones: PlainBone[], measure: Measure, value?: number): BodySettings {
  return bones.reduce((settings, bone) => withEntry(settings, bone, { [measure]: value }), {
    links: given.links,
  } as BodySettings);
}

export function hingeOf(physique: Physique, bone: PlainBone, motion: Hinge['motion']): Hinge | undefined {
  const hinges = linkAt(physique, bone)?.hinges.map((hinge) => physique.body.hinges[hinge]);
  return hinges?.find((hinge) => hinge.motion === motion);
}

/** The limits are those of the first bone. A twin gets their mirror image. */
export function withLimits(
  physique: Physique,
  given: BodySettings,
  bones: PlainBone[],
  motion: Hinge['motion'],
  limits?: Limits,
): BodySettings {
  const [x, y, z] = hingeOf(physique, bones[0], motion)?.axis ?? [1, 0, 0];
  return bones.reduce(
    (settings, bone, at) => {
      const hinge = hingeOf(physique, bone, motion);
      if (!hinge) return settings;
      const isReversed = at > 0 && dot(hinge.axis, [x, -y, -z]) < 0;
      const own: Limits | undefined = limits && isReversed ? [0 - limits[1], 0 - limits[0]] : limits;
      return withEntry(settings, bone, { limits: { [motion]: own } });
    },
    { links: given.links } as BodySettings,
  );
}

/** Joins a bone to another, or else gives it back its place in the file. */
export function withParent({ attach = [] }: BodySettings, joins: [bone: PlainBone, to?: PlainBone][]): BodySettings {
  const kept = attach.filter((entry) => !joins.some(([bone]) => isFor(bone, entry)));
  return {
    attach: orNone([...kept, ...joins.flatMap(([bone, to]) => (to ? { bone: bone.label, to: to.label } : []))]),
  };
}

export function chainsOf({ facts: { legs, arms, spine, neck, tail } }: Examined): Chain[] {
  const trunk = Object.entries(legs.length > 0 ? { spine, neck, tail } : { spine });
  const legTitle = ({ side, position }: (typeof legs)[number], at: number): string => {
    const isOneOfMany = legs.filter((leg) => leg.side === side && leg.position === position).length > 1;
    const rank = legs.slice(0, at + 1).filter((leg) => leg.side === side).length;
    return capital(isOneOfMany ? `${side} leg ${rank}` : [side, position, 'leg'].filter(Boolean).join(' '));
  };
  return [
    ...trunk.map(([field, bones]) => ({ field, title: capital(field), bones }) as Chain),
    ...legs.map((leg, at): Chain => ({ field: 'legs', title: legTitle(leg, at), bones: leg.bones })),
    ...arms.map(({ side, bones }): Chain => ({ field: 'arms', title: capital(`${side} arm`), bones })),
  ];
}

/** Whether a bone lies on one line with all of a chain, which has room for it. */
export function canJoin(physique: Physique, bone: PlainBone, { field, bones }: Chain): boolean {
  if (bones.includes(bone.label)) return true;
  if (bone.parent < 0 || (field === 'arms' && bones.length >= MOST_BONES.arms)) return false;
  return bones.every((label) => {
    const other = boneOf(physique, label) as PlainBone;
    return lineOf(physique, bone).includes(other) || lineOf(physique, other).includes(bone);
  });
}

/** The limb that starts at a bone, and runs to the lowest bone under it, or for an arm the furthest. */
export function limbFrom(physique: Physique, top: PlainBone, field: 'legs' | 'arms'): PlainBone[] {
  const reach = ({ pivot }: PlainBone): number => (field === 'legs' ? -pivot[1] : distance(pivot, top.pivot));
  const line = lineOf(physique, best(branchOf(physique, top), reach)).reverse();
  return line.slice(line.indexOf(top)).slice(0, MOST_BONES[field]);
}

/** Bones that go to a chain, to a new limb, or else to no part. */
export interface Move {
  bones: PlainBone[];
  to?: Chain | 'legs' | 'arms';
}

/** Only the fields that differ are spelled out, so the others are still found from the rig. */
export function withMoves(examined: Examined, moves: Move[]): BodySettings {
  const before = chainsOf(examined);
  const order = examined.physique.bones.map(({ label }) => label);
  const labelsOf = (some: Move[]): Label[] => some.flatMap(({ bones }) => bones.map(({ label }) => label));
  const moved = labelsOf(moves);
  const after = [
    ...before.map((chain) => {
      const joining = labelsOf(moves.filter(({ to }) => typeof to === 'object' && to.title === chain.title));
      const bones = [...chain.bones.filter((label) => !moved.includes(label)), ...joining];
      return { ...chain, bones: joining.length > 0 ? order.filter((label) => bones.includes(label)) : bones };
    }),
    ...moves.flatMap((move) => (typeof move.to === 'string' ? { field: move.to, bones: labelsOf([move]) } : [])),
  ];
  const valueIn = (chains: Omit<Chain, 'title'>[], field: Chain['field']): Label[] | Label[][] => {
    const lists = chains.flatMap((chain) => (chain.field === field && chain.bones.length > 0 ? [chain.bones] : []));
    return field === 'legs' || field === 'arms' ? lists : lists.flat();
  };
  const changed = [...new Set(after.map(({ field }) => field))]
    .map((field) => [field, valueIn(after, field)] as const)
    .filter(([field, value]) => JSON.stringify(value) !== JSON.stringify(valueIn(before, field)));
  // A spine runs the other way in a body with no legs.
  const [had, has] = [before, after].map((chains) => valueIn(chains, 'legs').length > 0);
  return { ...Object.fromEntries(changed), ...(had !== has && { spine: undefined }) };
}
