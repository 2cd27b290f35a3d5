// The body that was found, as the `body` of a scene in which a user can adjust any of it.
import { fourFigures, toFigures } from '../../core/numbers.ts';
import { DEGREE } from '../../core/trigonometry.ts';
import { MASS } from './body/body.ts';
import type { Creature } from './body/creature.ts';
import { boneNamed } from './body/settings.ts';
import { briefDirection, facingOf, metersPerUnit } from './coordinates.ts';
import { partsOf } from './describe.ts';
import type { BodySettings } from './schema.ts';

const degrees = (radians: number): number => Number((radians / DEGREE).toFixed(1)) + 0;

/** A link with no skin has no mass to speak of, and a scene takes only positive measures. */
const measure = (value: number): number | undefined => (value > 0 ? fourFigures(value) : undefined);

function linksOf({ body, figure, kilograms }: Creature, given: BodySettings): BodySettings['links'] {
  return body.links.map(({ bone, mass, shape, hinges }) => {
    const own = given.links?.findLast((entry) => boneNamed(figure, entry.bone, 'links').label === bone);
    const limits = hinges
      .map((hinge) => body.hinges[hinge])
      .filter(({ motion }, at, all) => all.findIndex((hinge) => hinge.motion === motion) === at)
      .map(({ motion, low, high }) => [motion, own?.limits?.[motion] ?? [degrees(low), degrees(high)]]);
    return {
      bone,
      mass: own?.mass ?? measure((mass * kilograms) / MASS),
      radius: own?.radius ?? measure(shape.radius * body.metres),
      ...(limits.length > 0 && { strength: own?.strength ?? 1, limits: Object.fromEntries(limits) }),
    };
  });
}

/** What the scene already gives is kept to the digit. */
export function spellOut(creature: Creature, given: BodySettings): BodySettings {
  const { legs, spine, neck, tail, arms, attached } = partsOf(creature);
  const { build } = creature.body;
  return {
    forward: given.forward ?? briefDirection(facingOf(creature)),
    metersPerUnit: given.metersPerUnit ?? toFigures(metersPerUnit(creature), 9),
    attach: attached,
    legs: legs.map(({ bones }) => bones),
    spine,
    ...(build === 'slither' || build === 'inch'
      ? { legless: build }
      : { neck, tail, arms: arms.map(({ bones }) => bones) }),
    links: linksOf(creature, given),
  };
}
