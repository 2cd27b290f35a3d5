// One simulation with the choices that it asked for. How many there are may depend on their values, as the number of
// collisions does, so a draw is a list of named sites and not a vector.
import { type Attempt, type Choices, type Chosen, CUT_OFF } from '../../core/choices.ts';
import { badInput } from '../../core/errors.ts';
import { sum } from '../../core/numbers.ts';
import type { Random } from '../../core/random.ts';

/**
 * Runs one simulation, and gives its misses, or a single miss. The same choices must give the same result.
 *
 * @example
 * const sixes: Simulator = (choices) => (choices.uniform('die') < 5 / 6 ? 1 : 0);
 */
export type Simulator = (choices: Choices) => Attempt | number;

export interface Site {
  name: string;
  isUniform: boolean;
  value: number;
  /** Its share of the proposals, against the other sites'. */
  weight: number;
}

/** Plain JSON. */
export interface Draw {
  /** In the order in which they were asked for. */
  sites: Site[];
  misses: number[];
  /** Whether every miss is 0. */
  met: boolean;
  /** The sum of the misses, or else the flaw. */
  cost: number;
  /** Only a draw that meets its goals has these. */
  traits?: number[];
}

/** Stands for an infinite miss, which JSON cannot hold. */
export const RULED_OUT = 1e200;

/** The value of a site that a simulation asks for. */
type Supply = (name: string, isUniform: boolean) => number;

export function fromPrior(random: Random, isUniform: boolean): number {
  if (isUniform) return random.uniform();
  for (;;) {
    const value = random.normal();
    if (Math.abs(value) <= CUT_OFF) return value;
  }
}

function checkedMiss(miss: number): number {
  if (typeof miss === 'number' && !(miss < 0)) return Number.isNaN(miss) ? RULED_OUT : Math.min(miss, RULED_OUT);
  throw badInput(`the simulator gave ${miss} as a miss. Give 0 for a goal that is met, and more for one that is not.`);
}

function checkedWeight(weight: number, name: string): number {
  if (weight > 0 && weight < Infinity) return weight;
  throw badInput(`the simulator gave ${weight} as the focus of "${name}". Give a number above 0.`);
}

function checkedAttempt(result: Attempt | number): Attempt {
  if (typeof result === 'number') return { misses: [result] };
  if (result?.misses?.length !== undefined) return result;
  const what = result instanceof Promise ? 'a promise, and must not be async' : 'neither a number nor { misses }';
  throw badInput(`the simulator returned ${what}. Return how far it missed its goal, with 0 for a hit.`);
}

export function simulate(simulator: Simulator, supply: Supply): Draw {
  const sites: Site[] = [];
  const asked = new Map<string, number>();
  const choose = (name: string, isUniform: boolean): number => {
    let value = asked.get(name);
    if (value === undefined) {
      value = supply(name, isUniform);
      asked.set(name, value);
      sites.push({ name, isUniform, value, weight: 1 });
    }
    return value;
  };
  const attempt = checkedAttempt(
    simulator({ normal: (name) => choose(name, false), uniform: (name) => choose(name, true) }),
  );
  const misses = Array.from(attempt.misses, checkedMiss);
  const total = Math.min(sum(misses), RULED_OUT);
  const draw: Draw = { sites, misses, met: total === 0, cost: total || (attempt.flaw ?? 0) };
  if (attempt.focus)
    for (let index = 0; index < sites.length; index++)
      sites[index].weight = checkedWeight(attempt.focus(sites[index].name, index), sites[index].name);
  if (draw.met) draw.traits = attempt.traits ? Array.from(attempt.traits()) : sites.map(defaultTrait);
  return draw;
}

/** In standard deviations, which for a uniform choice are 1 / √12. */
const defaultTrait = ({ value, isUniform }: Site): number => (isUniform ? value * Math.sqrt(12) : value);

/** The logarithm of the prior's density, against that of a take in which nothing is varied. At most 0. */
export function plausibilityOf({ sites }: Draw): number {
  let squares = 0;
  for (const { value, isUniform } of sites) if (!isUniform) squares += value * value;
  return 0 - squares / 2;
}

/** Whether `a` comes nearer to the goals than `b`, or as near and more plausibly. */
export function isBetter(a: Draw, b: Draw | undefined): boolean {
  if (!b || a.met !== b.met) return !b || a.met;
  return a.cost < b.cost || (a.cost === b.cost && plausibilityOf(a) > plausibilityOf(b));
}

/** Adding 0 turns −0, which JSON does not keep, into 0. */
export const chosenIn = ({ sites }: Draw): Chosen =>
  Object.fromEntries(sites.map(({ name, value }) => [name, value + 0]));
