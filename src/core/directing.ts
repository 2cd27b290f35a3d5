// What `direct` asks of a kind of world, and the scene fields that such kinds share.

import * as z from 'zod';
import { type Attempt, type Choices, CUT_OFF } from './choices.ts';
import { guessAt } from './closest.ts';
import { badInput } from './errors.ts';
import type { SceneEnvelope } from './scene.ts';
import type { Facts, WorldContext } from './world.ts';

/** A set of goals for which takes are wanted. */
export interface Ending {
  /** Names its clip: `take` for the scene's own goals, and such as `red-3_white-6` for one outcome of many. */
  name: string;
  /** As a scene writes them. */
  goals: unknown[];
}

/** The search's settings that suit a scene. The scene's `search` field overrides them. */
export interface Tuning {
  chains: number;
  coldest: number;
  hottest: number;
  /** Steps of each chain between swaps. They should take a few milliseconds or more, to be worth sending to a thread. */
  sweep: number;
  /** The default budget for each ending. */
  simulations: number;
}

export interface Plan<Setup> {
  /** Plain JSON, with all that a rehearsal needs: it may be opened on another thread, and reads no files. */
  setup: Setup;
  endings: Ending[];
  tuning: Tuning;
}

/** A scene, ready to be simulated many times. No result may depend on what was simulated before. */
export interface Rehearsal {
  /** `ending` is an index in the plan's endings. There is one miss for each of its goals. */
  simulate(choices: Choices, ending: number): Attempt;
  /** The motion that a solved scene stores beside the choices. */
  record(choices: Choices, ending: number): unknown;
  dispose(): void;
}

export interface Directing<Scene extends SceneEnvelope = SceneEnvelope, Setup = unknown> {
  /** Rises whenever the same choices would give another motion. */
  revision: number;
  /** Makes the checks that `create` makes. With `each`, there is an ending for every outcome of the goals. */
  plan(scene: Scene, context: WorldContext, each: boolean): Promise<Plan<Setup>>;
  open(setup: Setup): Promise<Rehearsal>;
}

/** One of the `goals` in the report of a world that can be directed. */
export interface Verdict {
  /** The goal in words, such as "ball 1 drops in pocket 0". */
  goal: string;
  met: boolean;
  /** For a miss, what happened instead, such as "it dropped in pocket 2". */
  instead?: string;
}

/** The `goals` and `met` of a report. A scene with no goals has neither. */
export const goalFacts = (goals: Verdict[]): Facts =>
  goals.length > 0 ? { goals, met: goals.every(({ met }) => met) } : {};

/** Tells the user if the stored take at this index no longer meets its goals. */
export function warnOfMisses(verdicts: Verdict[], take: number, warn: WorldContext['warn']): void {
  const missed = verdicts.filter(({ met }) => !met).map(({ goal, instead }) => `${goal} (${instead})`);
  if (missed.length === 0) return;
  warn(
    `solution.takes[${take}]: misses ${missed.length > 1 ? 'goals' : 'a goal'}: ${missed.join('; ')}. ` +
      'Run "gambol direct" again to look for a take that does not.',
  );
}

/** Tells the user that a solution from another revision is played from its stored motion. */
export function warnOfRevision(stored: number, present: number, warn: WorldContext['warn']): void {
  warn(
    `solution.revision: is ${stored}, and this release's physics is revision ${present}, so the stored motion is ` +
      'played, and edits to the scene do not change it. Run "gambol direct" to find it afresh.',
  );
}

export const searchField = z
  .strictObject({
    simulations: z.int().min(1).optional().describe('The budget for each outcome. Default: what suits the kind.'),
    seconds: z.number().positive().optional().describe('A budget in time, for the whole search. Default: none.'),
    chains: z
      .int()
      .min(1)
      .max(64)
      .optional()
      .describe('Chains in a ladder. 1 is Metropolis–Hastings with no tempering.'),
    coldest: z.number().positive().optional().describe('Temperature of the first chain, in missed goals.'),
    hottest: z.number().positive().optional().describe('Temperature of the last chain.'),
  })
  .default({})
  .describe('Settings of `gambol direct`. The defaults seldom need changing.');

export type SearchField = z.output<typeof searchField>;

/** The `search` and `solution` fields, for a kind with these goals and this stored motion. */
export function directingFields<Goal extends z.ZodType, Motion extends z.ZodType>(goal: Goal, motion: Motion) {
  const take = z.strictObject({
    name: z.string().min(1).describe('The name of its clip.'),
    goals: z.array(goal).optional().describe("Its own goals, in place of the scene's."),
    choices: z
      .record(z.string(), z.number().min(-CUT_OFF).max(CUT_OFF))
      .describe('What was varied, each in its own σ. A choice that is not listed is 0.'),
    motion: motion.describe('What the choices led to. It is played when this release has another `revision`.'),
  });
  const solution = z.strictObject({
    revision: z.int().min(1).describe('The revision of the engine that found the takes.'),
    play: z.string().optional().describe('The name of the one take to bake. Default: all of them.'),
    takes: z.array(take).min(1).describe('The takes.'),
  });
  return {
    search: searchField,
    solution: solution.optional().describe('Written by `gambol direct`, and replayed by `gambol bake`.'),
  };
}

/** What the scene of any kind that can be directed has. */
export interface DirectedScene<Goal = unknown, Motion = unknown> extends SceneEnvelope {
  goals: Goal[];
  search: SearchField;
  solution?: {
    revision: number;
    play?: string;
    takes: { name: string; goals?: Goal[]; choices: Record<string, number>; motion: Motion }[];
  };
}

/** The stored takes that a scene asks to be played, by index. A scene with no solution has the one take 0. */
export function takesToPlay(scene: SceneEnvelope): number[] {
  const { solution } = scene as Partial<DirectedScene>;
  if (!solution) return [0];
  const names = solution.takes.map(({ name }) => name);
  const repeat = names.findIndex((name, index) => names.indexOf(name) < index);
  if (repeat >= 0)
    throw badInput(`another take is also called "${names[repeat]}". Rename one.`, {
      place: `solution.takes[${repeat}].name`,
    });
  if (solution.play === undefined) return [...names.keys()];
  if (names.includes(solution.play)) return [names.indexOf(solution.play)];
  const some = `${names.slice(0, 8).join(', ')}${names.length > 8 ? ', …' : ''}`;
  const fix = guessAt(solution.play, names) ?? `Give one of ${some}.`;
  throw badInput(`no take is called "${solution.play}". ${fix}`, { place: 'solution.play' });
}

/** One thing that a goal could ask for, with its part of a clip's name. */
export interface Alternative<Goal> {
  label?: string;
  goal: Goal;
}

const MOST_ENDINGS = 2000;

/** Every way to pick one alternative for each goal. A goal with only one has no label. */
export function everyEnding<Goal>(alternatives: Alternative<Goal>[][]): Ending[] {
  const count = alternatives.reduce((product, { length }) => product * length, 1);
  if (alternatives.every(({ length }) => length === 1))
    throw badInput('none has more than one outcome, so --each has nothing to go through. Leave --each out.', {
      place: 'goals',
    });
  if (count > MOST_ENDINGS)
    throw badInput(
      `have ${count.toLocaleString('en')} outcomes together, and --each takes at most ${MOST_ENDINGS}. ` +
        'Give some goals a shorter "each" list.',
      { place: 'goals' },
    );
  return alternatives
    .reduce<Alternative<Goal>[][]>((picks, own) => picks.flatMap((pick) => own.map((one) => [...pick, one])), [[]])
    .map((pick) => ({
      name: pick.flatMap(({ label }) => label ?? []).join('_'),
      goals: pick.map(({ goal }) => goal),
    }));
}
