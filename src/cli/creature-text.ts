// What was found in a character, written for people.
import type { CreatureFacts } from '../worlds/creature/describe.ts';
import { count, formatFacts } from './text.ts';

const chain = (bones: (string | number)[]): string =>
  bones.map((bone) => (typeof bone === 'number' ? `node ${bone}` : bone)).join(' > ') || 'none';

function direction(forward: number[]): string {
  const axis = forward.findIndex((part) => Math.abs(part) > 0.9999);
  return axis < 0
    ? forward.map((part) => part.toFixed(3)).join(', ')
    : `${forward[axis] > 0 ? '+' : '-'}${'XYZ'[axis]}`;
}

/** Lines of a name and a value, under a title. Names may repeat. */
function section(title: string, rows: [name: string, value: string][]): string[] {
  const width = Math.max(...rows.map(([name]) => name.length));
  return rows.length > 0 ? [title, ...rows.map(([name, value]) => `  ${name.padEnd(width)}  ${value}`)] : [];
}

export function formatCreature(facts: CreatureFacts): string[] {
  const { character, forward, metersPerUnit, height, mass, build, links, hinges } = facts;
  const { legs, spine, neck, tail, arms, attached, actions, genomes } = facts;
  return [
    ...formatFacts({
      character,
      facing: direction(forward),
      unit: `${Number(metersPerUnit.toPrecision(4))} m`,
      height: `${height} m`,
      mass: `${mass} kg`,
      build,
      body: `${count(links.length, 'link')}, ${count(hinges, 'hinge')}`,
      spine: chain(spine),
      ...(legs.length > 0 && { neck: chain(neck), tail: chain(tail) }),
    }),
    ...section(
      'legs',
      legs.map(({ side, position, bones }) => [position ? `${side} ${position}` : side, chain(bones)]),
    ),
    ...section(
      'arms',
      arms.map(({ side, bones }) => [side, chain(bones)]),
    ),
    ...section(
      're-attached',
      attached.map(({ bone, to }) => [chain([bone]), `to ${chain([to])}`]),
    ),
    ...section(
      'actions',
      Object.entries(actions).map(([name, ability]) => [
        name,
        ability.possible ? (ability.speed > 0 ? `yes, at ${ability.speed} m/s` : 'yes') : `no. ${ability.reason}`,
      ]),
    ),
    ...section(
      'genomes',
      genomes.map(({ clip, action, controller, generation, fitness }) => [
        clip,
        `${action} by ${controller}, generation ${generation}, fitness ${Number(fitness.toPrecision(4))}`,
      ]),
    ),
  ];
}
