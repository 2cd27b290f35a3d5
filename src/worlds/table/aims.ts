// Goals with their names looked up, as plain JSON.
import { guessAt } from '../../core/closest.ts';
import type { Alternative } from '../../core/directing.ts';
import { badInput } from '../../core/errors.ts';
import type { Goal, RegionShape } from './goal-schema.ts';
import type { TableScene } from './schema.ts';
import type { Table } from './table.ts';

/** The `target` of a drop in any pocket, and the `by` of a goal with no deadline. */
export const ANY = -1;

/** A box about a centre, grown by a radius. A circle is a box of no size. */
export interface Region {
  x: number;
  y: number;
  halfX: number;
  halfY: number;
  radius: number;
}

export interface Aim {
  type: 'drops' | 'stays' | 'count' | 'hits' | 'passes' | 'endsIn';
  ball: number;
  /** The pocket, the other ball, or the most collisions. */
  target: number;
  region?: Region;
  not: boolean;
  by: number;
  words: string;
}

type Regions = TableScene['regions'];

const listOf = (names: string[]): string =>
  `${names
    .slice(0, 10)
    .map((name) => JSON.stringify(name))
    .join(', ')}${names.length > 10 ? ', …' : ''}`;

const rangeOf = (count: number, thing: string): string =>
  count === 1 ? `The only ${thing} is 0.` : `${thing[0].toUpperCase()}${thing.slice(1)}s count from 0 to ${count - 1}.`;

function findBall({ balls }: Table, given: number | string, place: string): number {
  const names = balls.map(({ name }) => name);
  if (typeof given === 'number' ? given < balls.length : names.includes(given))
    return typeof given === 'number' ? given : names.indexOf(given);
  if (typeof given === 'number')
    throw badInput(`there is no ball ${given}. ${rangeOf(names.length, 'ball')}`, { place });
  const fix = guessAt(given, names) ?? `Give an index without quotes, or one of ${listOf(names)}.`;
  throw badInput(`no ball is called "${given}". ${fix}`, { place });
}

function findPocket({ pockets }: Table, given: number | string, place: string): number {
  if (pockets.length === 0) throw badInput('this table has no pockets. Add some in "pockets".', { place });
  if (given === 'any') return ANY;
  if (typeof given === 'number' && given < pockets.length) return given;
  throw badInput(`there is no pocket ${JSON.stringify(given)}. ${rangeOf(pockets.length, 'pocket')}`, { place });
}

function findRegion(regions: Regions, given: number | string, place: string): Regions[number] {
  const found = regions.find(({ name }) => name === given);
  if (found) return found;
  const names = regions.map(({ name }) => name);
  const fix = names.length > 0 ? (guessAt(given, names) ?? `Give one of ${listOf(names)}.`) : 'Add it to "regions".';
  throw badInput(`no region is called ${JSON.stringify(given)}. ${fix}`, { place });
}

function regionOf({ circle, box }: RegionShape): Region {
  if (circle) return { x: circle.center[0], y: circle.center[1], halfX: 0, halfY: 0, radius: circle.radius };
  const { min, max } = box as NonNullable<typeof box>;
  const [halfX, halfY] = [(max[0] - min[0]) / 2, (max[1] - min[1]) / 2];
  return { x: min[0] + halfX, y: min[1] + halfY, halfX, halfY, radius: 0 };
}

function aimOf(goal: Goal, table: Table, regions: Regions, place: string): Aim {
  const { not = false, by = ANY, maxCollisions } = goal;
  if (maxCollisions !== undefined) {
    const words = `at most ${maxCollisions} collision${maxCollisions === 1 ? '' : 's'}`;
    return { type: 'count', ball: ANY, target: maxCollisions, not, by, words };
  }
  if (by > table.duration)
    throw badInput(`is ${by} s, and the take is over at ${table.duration} s. Lower it, or raise "duration".`, {
      place: `${place}.by`,
    });
  const ball = findBall(table, goal.ball as number | string, `${place}.ball`);
  const aim = (type: Aim['type'], target: number, words: string, region?: Region): Aim => {
    const deadline = by === ANY ? '' : ` by ${by} s`;
    return { type, ball, target, region, not, by, words: `${table.balls[ball].title} ${words}${deadline}` };
  };
  if (goal.pocket === null) return aim('stays', ANY, 'stays on the table');
  if (goal.pocket !== undefined) {
    const pocket = findPocket(table, goal.pocket, `${place}.pocket`);
    return aim('drops', pocket, pocket === ANY ? 'drops in any pocket' : `drops in pocket ${pocket}`);
  }
  if (goal.hits !== undefined) {
    const other = findBall(table, goal.hits, `${place}.hits`);
    if (other === ball) throw badInput('a ball cannot hit itself. Name another.', { place: `${place}.hits` });
    return aim('hits', other, `${not ? 'does not hit' : 'hits'} ${table.balls[other].title}`);
  }
  const type = goal.passes === undefined ? 'endsIn' : 'passes';
  const given = goal[type] as string | RegionShape;
  const region = regionOf(typeof given === 'string' ? findRegion(regions, given, `${place}.${type}`) : given);
  const where =
    typeof given === 'string' ? `"${given}"` : `the ${given.box ? 'box' : 'circle'} at [${region.x}, ${region.y}]`;
  const verbs = type === 'passes' ? ['passes through', 'does not pass through'] : ['ends in', 'does not end in'];
  return aim(type, ANY, `${verbs[Number(not)]} ${where}`, region);
}

/** Whether `a` makes `b` impossible, whatever the motion. */
function rulesOut(a: Aim, b: Aim): boolean {
  const isSameRegion = a.region !== undefined && JSON.stringify(a.region) === JSON.stringify(b.region);
  const isSamePair = (a.ball === b.ball && a.target === b.target) || (a.ball === b.target && a.target === b.ball);
  const forbids = a.not && !b.not && (a.by === ANY || (b.by !== ANY && b.by <= a.by));
  if (b.type === 'hits' && a.type === 'count') return a.target === 0 && !b.not;
  if (b.type === 'hits') return a.type === 'hits' && isSamePair && forbids;
  if (a.ball !== b.ball) return false;
  if (a.type === 'passes') return isSameRegion && forbids;
  if (a.type === 'endsIn') return b.type === 'endsIn' && isSameRegion && a.by === b.by && a.not !== b.not;
  if (a.type !== 'drops') return false;
  if (b.type === 'drops') return a.target !== b.target && a.target !== ANY && b.target !== ANY;
  return b.type === 'stays' || (b.type === 'endsIn' && !b.not && b.by === ANY);
}

/** Looks up goals, and refuses those that name nothing. `field` is where the scene has them. */
export const aimsOf = (goals: Goal[], table: Table, regions: Regions, field = 'goals'): Aim[] =>
  goals.map((goal, index) => aimOf(goal, table, regions, `${field}[${index}]`));

/** Two goals that cannot both be met, the later one first. */
export function contradiction(aims: Aim[]): [number, number] | undefined {
  for (const [later, aim] of aims.entries()) {
    const earlier = aims.slice(0, later).findIndex((other) => rulesOut(aim, other) || rulesOut(other, aim));
    if (earlier >= 0) return [later, earlier];
  }
  return undefined;
}

/** What `--each` may ask for in place of a goal. */
export function alternativesOf(goal: Goal, table: Table, regions: Regions, place: string): Alternative<Goal>[] {
  const { each, ...plain } = goal;
  if (goal.ball === undefined || goal.pocket === null) return [{ goal: plain }];
  const { name } = table.balls[findBall(table, goal.ball, `${place}.ball`)];
  const field = (['pocket', 'hits', 'passes', 'endsIn'] as const).find((one) => goal[one] !== undefined) as string;
  const isOpen = !goal.not && typeof (goal.passes ?? goal.endsIn) === 'string';
  const usual = field === 'pocket' ? [...table.pockets.keys()] : isOpen ? regions.map((region) => region.name) : [];
  const options = [...new Set<number | string>(each ?? usual)];
  if (options.length === 0) return [{ goal: plain }];
  return options.map((option, index) => {
    const at = `${place}.each[${index}]`;
    let label: string;
    if (field === 'hits') label = `hits-${table.balls[findBall(table, option, at)].name}`;
    else if (field === 'pocket') label = `pocket-${findPocket(table, option, at) === ANY ? 'any' : option}`;
    else label = findRegion(regions, option, at).name;
    return { label: options.length > 1 ? `${name}-${label}` : undefined, goal: { ...plain, [field]: option } };
  });
}
