// How far a take is from each goal, and the same in words.
import type { Verdict } from '../../../core/directing.ts';
import { brief, most, sum, toFigures } from '../../../core/numbers.ts';
import { distance } from '../../../core/vector.ts';
import type { Run } from '../physics/state.ts';
import type { Setup } from '../setup.ts';
import type { Aim } from './aims.ts';
import { FALLEN, faceHeights, faceUp, UPRIGHT, uprightness } from './posture.ts';
import { distanceToRegion } from './regions.ts';
import { deadlineOf, type Watch } from './watch.ts';

/** A take, as far as it has gone. */
export interface Outcome {
  setup: Setup;
  run: Run;
  watch: Watch;
}

/** One way in which a goal is missed. */
export interface Fault {
  miss: number;
  /** The bodies that it is about. */
  bodies: number[];
  /** What happened, such as "red shows 5". */
  instead?: string;
}

/** What was found of one body. `miss` is the cost if the goal asks for what does not hold, and `overshoot` the reverse. */
interface Finding {
  holds: boolean;
  miss: number;
  overshoot?: number;
  fact: string;
}

/** The miss of a body that has not come to rest, on top of a goal that is otherwise met. */
const UNREST = 0.25;

/** From 0.5 for a narrow miss, through 1 at `typical`, toward 1.5. */
const graded = (amount: number, typical: number): number => 1.5 - typical / (amount + typical);

const metres = (value: number): string => `${toFigures(value, 2)} m`;

const byText = ({ goal }: Aim): string => (goal.by === undefined ? '' : ` by ${goal.by} s`);

function findEnd({ setup, run, watch }: Outcome, aim: Aim, body: number): Finding {
  const { position } = run.states[body];
  const region = setup.regions[aim.targets[0]];
  const away = distanceToRegion(region, position);
  const late = watch.reading(aim, body);
  const within = setup.regions.find((other) => distanceToRegion(other, position) === 0);
  const where = away === 0 ? `in ${region.name}` : within ? `in ${within.name}` : `${metres(away)} from ${region.name}`;
  const fact = away === 0 && late > 0 ? `reached ${region.name} too late` : `ended ${where}`;
  const miss = graded(Math.max(away, late), 4 * setup.bodies[body].size);
  return { holds: away === 0 && late === 0, miss, fact };
}

function findHit({ setup, run, watch }: Outcome, aim: Aim, body: number): Finding {
  const hit = run.hits.find(
    (one) =>
      (one.body === body && aim.targets.includes(one.other)) || (one.other === body && aim.targets.includes(one.body)),
  );
  const fact = hit
    ? `hit ${setup.names[hit.body === body ? hit.other : hit.body]} at ${brief(hit.step * setup.step)} s`
    : `never hit ${aim.goal.hits}`;
  const holds = hit !== undefined && hit.step <= deadlineOf(aim, setup);
  return { holds, miss: graded(watch.reading(aim, body), 4 * setup.bodies[body].size), fact };
}

function find(outcome: Outcome, aim: Aim, index: number): Finding {
  const body = outcome.setup.bodies[index];
  const { position, rotation } = outcome.run.states[index];
  if (aim.ask === 'endsIn') return findEnd(outcome, aim, index);
  if (aim.ask === 'hits') return findHit(outcome, aim, index);
  if (aim.ask === 'passes') {
    const away = outcome.watch.reading(aim, index);
    const near = away < Infinity ? `came no nearer than ${metres(away)} to` : 'did not set off toward';
    const fact = `${away === 0 ? 'passed through' : near} ${aim.goal.passes}${byText(aim)}`;
    return { holds: away === 0, miss: graded(away, 4 * body.size), fact };
  }
  if (aim.ask === 'standing') {
    const height = uprightness(body, rotation);
    const shoved = distance(position, body.launch.position) / body.size;
    const holds = height >= UPRIGHT;
    if (!holds && height > FALLEN)
      return { holds: !aim.goal.standing, miss: 0.6, overshoot: 0.6, fact: 'was left leaning' };
    const fact = holds ? 'stayed standing' : 'fell over';
    return { holds, miss: 1 - 0.5 * Math.max(0, height), overshoot: 0.8 + 0.2 / (1 + shoved), fact };
  }
  const shown = faceUp(body, rotation);
  const wanted = faceHeights(body, rotation).find(({ value }) => value === aim.goal.faceUp)?.height ?? 0;
  // A cocked die shows no number, and so meets neither a goal nor its opposite.
  if (shown === null) return { holds: aim.goal.not === true, miss: 1, fact: 'was cocked' };
  return { holds: shown === aim.goal.faceUp, miss: 1 - 0.1 * wanted, fact: `showed ${shown}` };
}

function totalFaults({ setup, run }: Outcome, { goal, bodies }: Aim): Fault[] {
  const shown = bodies.map((body) => faceUp(setup.bodies[body], run.states[body].rotation));
  const cocked = bodies.filter((_, at) => shown[at] === null);
  const total = sum(shown.map((value) => value ?? 0));
  const off = Math.abs(total - (goal.total ?? 0));
  const miss = goal.not ? 1 : 0.5 + (2 * off) / most(bodies.map((body) => setup.bodies[body].die?.sides ?? 1));
  if (cocked.length > 0) return [{ miss: miss + 0.5, bodies: cocked, instead: `${setup.names[cocked[0]]} was cocked` }];
  return (off === 0) === !goal.not ? [] : [{ miss, bodies, instead: `the total was ${total}` }];
}

/** For an aim that asks something of each of its bodies. */
export function bodyFaults(outcome: Outcome, aim: Aim, body: number): Fault[] {
  const { holds, miss, overshoot = 1, fact } = find(outcome, aim, body);
  if (holds === (aim.goal.standing ?? !aim.goal.not)) return [];
  return [{ miss: holds ? overshoot : miss, bodies: [body], instead: `${outcome.setup.names[body]} ${fact}` }];
}

function faultsInPlay(outcome: Outcome, aim: Aim): Fault[] {
  const { goal, ask, bodies } = aim;
  if (ask === 'total') return totalFaults(outcome, aim);
  if (goal.maxCollisions !== undefined) {
    const count = outcome.run.hits.filter(({ body, other }) => bodies.includes(body) || bodies.includes(other)).length;
    const miss = 0.5 + (count - goal.maxCollisions) / Math.max(4, goal.maxCollisions / 2);
    return count <= goal.maxCollisions ? [] : [{ miss, bodies, instead: `there were ${count}` }];
  }
  return bodies.flatMap((body) => bodyFaults(outcome, aim, body));
}

/** For each aim, the ways in which it is missed. While anything moves, every aim is. */
export function faultsOf(outcome: Outcome, aims: Aim[]): Fault[][] {
  const { setup, run } = outcome;
  const restless = [...setup.bodies.keys()].filter((body) => run.restStep(body) === undefined);
  if (restless.length === 0) return aims.map((aim) => faultsInPlay(outcome, aim));
  const who = `${setup.names[restless[0]]}${restless.length > 1 ? ` and ${restless.length - 1} more` : ''}`;
  const instead = `${who} had not come to rest after ${brief(run.steps * setup.step)} s, so "duration" may be too short`;
  const unrest = { miss: (UNREST * restless.length) / aims.length, bodies: restless, instead };
  return aims.map((aim) => [unrest, ...faultsInPlay(outcome, aim)]);
}

export const missOf = (faults: Fault[]): number => sum(faults.map(({ miss }) => miss));

export function wordsOf(aim: Aim): string {
  const { goal, ask, bodies } = aim;
  const named = [goal.body ?? []].flat().join(', ');
  if (ask === 'maxCollisions') return `at most ${goal.maxCollisions} collisions${named && ` of ${named}`}`;
  if (ask === 'total') return `the total${named && ` of ${named}`} is ${goal.not ? 'not ' : ''}${goal.total}`;
  const who = bodies.length > 1 ? `each of ${named}` : named;
  if (ask === 'standing') return `${who} ${goal.standing ? 'ends standing' : 'is knocked over'}`;
  const [does, doesNot] = {
    faceUp: ['shows', 'show'],
    endsIn: ['ends in', 'end in'],
    passes: ['passes through', 'pass through'],
    hits: ['hits', 'hit'],
  }[ask];
  return `${who} ${goal.not ? `does not ${doesNot}` : does} ${goal[ask]}${byText(aim)}`;
}

export function verdictsOf(outcome: Outcome, aims: Aim[]): Verdict[] {
  return faultsOf(outcome, aims).map((faults, index) => {
    const goal = wordsOf(aims[index]);
    if (faults.length === 0) return { goal, met: true };
    const told = faults.slice(0, 3).map(({ instead }) => instead);
    return {
      goal,
      met: false,
      instead: [...told, ...(faults.length > 3 ? [`and ${faults.length - 3} more`] : [])].join('; '),
    };
  });
}
