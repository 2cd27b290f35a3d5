// Applies what a scene says of a body, over what was found.
import { sameName } from '../../../core/accents.ts';
import { guessAt } from '../../../core/closest.ts';
import { badInput } from '../../../core/errors.ts';
import { DEGREE } from '../../../core/trigonometry.ts';
import type { BodySettings } from '../schema.ts';
import type { Body } from './body.ts';
import { attach, type Bone, branchOf, type Figure, lineOf } from './figure.ts';

type Label = string | number;

export function boneNamed({ root }: Figure, label: Label, place: string): Bone {
  const bones = branchOf(root);
  const exact = bones.filter(({ name, node }) => label === name || label === node);
  const found =
    exact.length > 0 ? exact : bones.filter(({ name }) => typeof label === 'string' && sameName(name, label));
  if (found.length === 1) return found[0];
  const fix =
    guessAt(
      label,
      bones.map(({ name }) => name),
    ) ?? '"gambol inspect" lists those of the body.';
  const cause =
    found.length > 1
      ? `${found.length} bones are named "${label}". Give the index of one: ${found.map(({ node }) => node).join(', ')}.`
      : `${JSON.stringify(label)} is not a bone that moves skin. ${fix}`;
  throw badInput(cause, { place: `body.${place}` });
}

export const bonesNamed = (figure: Figure, labels: Label[], place: string): Bone[] =>
  labels.map((label, at) => boneNamed(figure, label, `${place}[${at}]`));

/** Checks that each bone of a part hangs from the one before, and that no other part has it. */
export function checkChain(chain: Bone[], place: string, taken: Set<Bone>): void {
  for (const [at, bone] of chain.entries()) {
    const site = { place: `body.${place}[${at}]` };
    if (taken.has(bone)) {
      const cause = bone.parent
        ? 'is already in another part'
        : 'is the pelvis, from which the hindmost legs hang, and has no joint';
      throw badInput(`"${bone.label}" ${cause}. Leave it out, or check "body.legs".`, site);
    }
    if (at > 0 && !lineOf(bone).includes(chain[at - 1]))
      throw badInput(
        `"${bone.label}" does not hang from "${chain[at - 1].label}". List bones from the trunk outwards, or join them in "attach".`,
        site,
      );
    taken.add(bone);
  }
}

/** Refuses a size that no creature has, and at which masses and muscles would overflow. */
export function checkSize(value: number | undefined, place: string): void {
  if (value !== undefined && !(value >= 1e-12 && value <= 1e12))
    throw badInput(`${value} is too ${value > 1 ? 'large' : 'small'} for any body. Give 1e-12 to 1e12.`, {
      place: `body.${place}`,
    });
}

export function applyAttachments(figure: Figure, { attach: list = [] }: BodySettings): void {
  for (const [at, { bone, to }] of list.entries()) {
    const child = boneNamed(figure, bone, `attach[${at}].bone`);
    const parent = boneNamed(figure, to, `attach[${at}].to`);
    if (lineOf(parent).includes(child))
      throw badInput(`"${to}" hangs from "${bone}", so they would form a loop. Swap them, or leave this out.`, {
        place: `body.attach[${at}]`,
      });
    if (child.parent !== parent) attach(child, parent);
  }
}

/** Sets masses, in kilograms, radii and limits. Returns the factor on the muscles of each link. */
export function applyLinkSettings(
  figure: Figure,
  { links, hinges, metres }: Body,
  settings: BodySettings,
  warn: (message: string) => void,
): number[] {
  const strengths = links.map(() => 1);
  for (const [at, { bone, mass, radius, strength = 1, limits = {} }] of (settings.links ?? []).entries()) {
    const { label } = boneNamed(figure, bone, `links[${at}].bone`);
    const index = links.findIndex((link) => link.bone === label);
    if (index < 0) {
      warn(`body.links[${at}]: the body has no joint at "${label}", so this entry has no effect.`);
      continue;
    }
    for (const [name, value] of Object.entries({ mass, radius, strength })) checkSize(value, `links[${at}].${name}`);
    strengths[index] = strength;
    links[index].mass = mass ?? links[index].mass;
    if (radius !== undefined) links[index].shape.radius = radius / metres;
    for (const [motion, [low, high]] of Object.entries(limits)) {
      const place = `body.links[${at}].limits.${motion}`;
      if (!(low < high)) throw badInput(`${low} is not below ${high}. Give the least angle first.`, { place });
      const hinge = hinges.find((hinge) => hinge.link === index && hinge.motion === motion);
      if (hinge) Object.assign(hinge, { low: low * DEGREE, high: high * DEGREE });
      else warn(`${place}: the joint at "${label}" has no such hinge, so this has no effect.`);
    }
  }
  return strengths;
}
