// Goals with their names looked up, and the outcomes that `--each` goes through.
import { guessAt } from '../../../core/closest.ts';
import type { Alternative } from '../../../core/directing.ts';
import { badInput } from '../../../core/errors.ts';
import { sum, times } from '../../../core/numbers.ts';
import type { Body, Setup } from '../setup.ts';
import { type Ask, askOf, type Goal } from './schema.ts';

export interface Aim {
  goal: Goal;
  ask: Ask;
  bodies: number[];
  /** The region's index, or for `hits` the indices in `Setup.names`. */
  targets: number[];
}

const isRegional = (ask: Ask): ask is 'endsIn' | 'passes' => ask === 'endsIn' || ask === 'passes';

const sidesOf = ({ die }: Body): number => die?.sides ?? 0;

function someOf(names: string[]): string {
  const all = [...new Set(names)];
  return `${all.slice(0, 12).join(', ')}${all.length > 12 ? ', …' : ''}`;
}

const offer = (name: string | number, known: string[]): string =>
  guessAt(name, known) ?? `Give one of ${someOf(known)}.`;

const membersOf = ({ bodies }: Setup, name: string): number[] =>
  bodies.flatMap((body, index) => (body.name === name || body.groups.includes(name) ? index : []));

const groupNames = ({ bodies }: Setup): string[] => bodies.flatMap(({ groups }) => groups);

function bodiesOf(setup: Setup, goal: Goal, place: string): number[] {
  if (goal.body === undefined)
    return setup.bodies.flatMap((body, index) => (body.die || goal.total === undefined ? index : []));
  const found = [goal.body].flat().flatMap((name) => {
    const members = membersOf(setup, name);
    if (members.length > 0) return members;
    const known = [...groupNames(setup), ...setup.bodies.map((body) => body.name)];
    throw badInput(`no body or group is called "${name}". ${offer(name, known)}`, { place: `${place}.body` });
  });
  return [...new Set(found)];
}

function regionIndex({ regions }: Setup, name: string | number, place: string): number {
  const index = regions.findIndex((region) => region.name === name);
  if (index >= 0) return index;
  const known = regions.map((region) => region.name);
  const fix = known.length > 0 ? offer(name, known) : 'Add it to "regions".';
  throw badInput(`no region is called "${name}". ${fix}`, { place });
}

/** The numbers that a `faceUp` or a `total` can ask of these dice. */
function rangeOf(dice: Body[], ask: Ask): [number, number] {
  return ask === 'total' ? [dice.length, sum(dice.map(sidesOf))] : [1, Math.min(...dice.map(sidesOf))];
}

function checkRoll(dice: Body[], ask: Ask, value: string | number, place: string): void {
  const other = dice.find(({ die }) => !die);
  if (other) throw badInput(`"${other.name}" is not a die, so it has no faces. Name only dice.`, { place });
  if (dice.length === 0) throw badInput('the scene has no dice. Add a body with a "die".', { place });
  const [low, high] = rangeOf(dice, ask);
  if (typeof value === 'number' && value >= low && value <= high) return;
  const who = someOf(dice.map(({ name }) => name));
  throw badInput(`${who} cannot show ${JSON.stringify(value)}. Give a number from ${low} to ${high}.`, { place });
}

function struckBy(setup: Setup, name: string, bodies: number[], place: string): number[] {
  const members = membersOf(setup, name);
  if (members.length === 1 && bodies.includes(members[0]))
    throw badInput(`"${name}" cannot hit itself. Name something else.`, { place });
  if (members.length > 0) return members;
  if (setup.names.includes(name)) return [setup.names.indexOf(name)];
  const known = [...setup.names.slice(setup.bodies.length), ...groupNames(setup), ...setup.names];
  throw badInput(`nothing is called "${name}". ${offer(name, known)}`, { place });
}

/** `list` is the field that holds the goals. */
export function aimsOf(setup: Setup, goals: Goal[], list = 'goals'): Aim[] {
  return goals.map((goal, index) => {
    const place = `${list}[${index}]`;
    const ask = askOf(goal);
    const bodies = bodiesOf(setup, goal, place);
    const lookUp = (value: string | number, at: string): number[] => {
      if (isRegional(ask)) return [regionIndex(setup, value, at)];
      if (ask === 'hits') return struckBy(setup, String(value), bodies, at);
      const dice = bodies.map((body) => setup.bodies[body]);
      if (ask === 'faceUp' || ask === 'total') checkRoll(dice, ask, value, at);
      return [];
    };
    const targets = lookUp(goal[ask] as string | number, `${place}.${ask}`);
    for (const [at, value] of (goal.each ?? []).entries()) lookUp(value, `${place}.each[${at}]`);
    return { goal, ask, bodies, targets };
  });
}

function outcomesOf(setup: Setup, { goal, ask, bodies }: Aim): (string | number)[] {
  if (goal.each) return [...new Set(goal.each)];
  if (goal.not) return [];
  if (ask === 'endsIn') {
    // Of `bin-0`, `bin-1` and `gate`, the alternatives to a bin are the bins.
    const stem = (name = ''): string => name.replace(/-\d+$/, '-');
    const all = setup.regions.map(({ name }) => name);
    const kin = all.filter((name) => stem(name) === stem(goal.endsIn));
    return kin.length > 1 ? kin : all;
  }
  if (ask !== 'faceUp' && ask !== 'total') return [];
  const [low, high] = rangeOf(
    bodies.map((body) => setup.bodies[body]),
    ask,
  );
  return times(high - low + 1, (at) => low + at);
}

export function alternativesOf(setup: Setup, aims: Aim[]): Alternative<Goal>[][] {
  const outcomes = aims.map((aim) => outcomesOf(setup, aim));
  const regional = aims.filter(({ ask }, index) => isRegional(ask) && outcomes[index].length > 1).length;
  return aims.map(({ goal: { each: _, ...goal }, ask }, index) => {
    if (outcomes[index].length === 0) return [{ goal }];
    const who = [goal.body ?? []].flat().join('+');
    const lead = ask === 'total' ? [who, 'total'] : isRegional(ask) && regional === 1 ? [] : [who];
    return outcomes[index].map((value) => ({
      label: outcomes[index].length > 1 ? [...lead, goal.not && 'not', value].filter(Boolean).join('-') : undefined,
      goal: { ...goal, [ask]: value },
    }));
  });
}
