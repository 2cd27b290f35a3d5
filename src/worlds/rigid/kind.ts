import { replayOf } from '../../core/choices.ts';
import { type Directing, everyEnding, type Verdict, warnOfMisses, warnOfRevision } from '../../core/directing.ts';
import { badInput } from '../../core/errors.ts';
import { brief, fourFigures } from '../../core/numbers.ts';
import type { Facts, WorldContext, WorldKind } from '../../core/world.ts';
import { loadEngine } from '../../engines/mujoco.ts';
import { checkStart } from './check-start.ts';
import { aimsOf, alternativesOf } from './goals/aims.ts';
import { wordsOf } from './goals/judge.ts';
import { checkPossible } from './goals/possible.ts';
import type { Goal } from './goals/schema.ts';
import { Playback } from './motion.ts';
import { choiceNames, launchOf } from './physics/launch.ts';
import { Machine } from './physics/machine.ts';
import { Stepper } from './physics/stepper.ts';
import { RigidRehearsal, type Script } from './rehearsal.ts';
import { Relay } from './relay.ts';
import { type Assembly, assemble } from './scene/assemble.ts';
import { type RigidScene, rigidSchema } from './schema.ts';
import type { Setup } from './setup.ts';
import { RigidWorld } from './world.ts';

/** Raise this whenever the same choices would give another motion. */
const REVISION = 1;

/** Assembles and checks a scene. The caller disposes of the machine. */
async function prepare(
  scene: RigidScene,
  context: WorldContext,
  step?: number,
): Promise<Assembly & { machine: Machine }> {
  const assembly = await assemble(scene, context, step);
  const { setup } = assembly;
  aimsOf(setup, scene.goals);
  for (const [index, { goals = [] }] of (scene.solution?.takes ?? []).entries())
    aimsOf(setup, goals, `solution.takes[${index}].goals`);
  const machine = new Machine(await loadEngine(), setup);
  try {
    checkStart(machine, setup);
  } catch (error) {
    machine.dispose();
    throw error;
  }
  return { ...assembly, machine };
}

async function inspect(scene: RigidScene, context: WorldContext): Promise<Facts> {
  const { setup, machine } = await prepare(scene, context);
  machine.dispose();
  const { bodies, fixtures, names, regions, step } = setup;
  return {
    timeStep: fourFigures(step),
    bodies: bodies.map(({ name, die, solids, size, release, groups }, index) => ({
      name,
      shape: die ? `d${die.sides}` : solids.length > 1 ? 'parts' : solids[0].type,
      size: fourFigures(size),
      mass: fourFigures(machine.bulks[index].mass),
      ...(release > 0 && { release: fourFigures(release) }),
      ...(groups.length > 0 && { groups }),
    })),
    scenery: fixtures.slice(1).map(({ id, solids }) => ({ name: names[id], shapes: solids.length })),
    regions: regions.map(({ name }) => name),
    choices: bodies.flatMap(choiceNames).length,
    goals: aimsOf(setup, scene.goals).map(wordsOf),
  };
}

function warnOfOverlap({ overlap }: Stepper, { names, step }: Setup, context: WorldContext): void {
  if (!overlap) return;
  context.warn(
    `bodies: "${names[overlap.body]}" and "${names[overlap.other]}" overlapped when one was released, at ` +
      `${brief(overlap.step * step)} s, and were pushed apart. Release it later, or somewhere else.`,
  );
}

async function create(scene: RigidScene, context: WorldContext, index: number): Promise<RigidWorld> {
  const take = scene.solution?.takes[index];
  const place = `solution.takes[${index}]`;
  const { machine, ...assembly } = await prepare(scene, context, take?.motion.step);
  const { setup } = assembly;
  const { bulks } = machine;
  const revision = scene.solution?.revision ?? REVISION;
  const isOld = take !== undefined && revision !== REVISION;
  if (isOld) machine.dispose();
  const launches = setup.bodies.map((body) => launchOf(body, replayOf(take?.choices)));
  const run = isOld
    ? new Playback(setup, bulks, take.motion, `${place}.motion`)
    : new Stepper(machine, setup, launches);
  if (isOld) warnOfRevision(revision, REVISION, context.warn);
  const onEnd = (world: RigidWorld): void => {
    if (run instanceof Stepper) warnOfOverlap(run, setup, context);
    if (take) warnOfMisses((world.report().goals ?? []) as Verdict[], index, context.warn);
  };
  const aims = aimsOf(setup, take?.goals ?? scene.goals);
  return new RigidWorld(scene, assembly, {
    run,
    bulks,
    aims,
    name: take?.name,
    onEnd,
    dispose: () => machine.dispose(),
  });
}

const directing: Directing<RigidScene, Script> = {
  revision: REVISION,
  async plan(scene, context, each) {
    const { setup, machine } = await prepare(scene, context);
    machine.dispose();
    checkPossible(aimsOf(setup, scene.goals), setup, scene.duration);
    const varied = setup.bodies.filter((body) => choiceNames(body).length > 0);
    if (varied.length === 0)
      context.warn('vary: lets nothing change, so there is only one take. Try "vary": { "velocity": 0.05 }.');
    const late = setup.bodies.find(({ release }) => release > 0 && release >= scene.duration);
    if (late)
      throw badInput(`ends before "${late.name}" is released, at ${fourFigures(late.release)} s. Make it longer.`, {
        place: 'duration',
      });
    const endings = each
      ? everyEnding(alternativesOf(setup, aimsOf(setup, scene.goals)))
      : [{ name: 'take', goals: scene.goals }];
    // A relay has no false summits to escape, and a second chain would only repeat the first one's climb.
    const chains = new Relay(setup, aimsOf(setup, scene.goals)).isUsed ? 1 : 2;
    return {
      setup: { setup, endings: endings.map(({ goals }) => goals as Goal[]) },
      endings,
      tuning: { chains, coldest: 0.05, hottest: 0.2, sweep: 2, simulations: 3000 + 100 * varied.length },
    };
  },
  open: async (script) => new RigidRehearsal(await loadEngine(), script),
};

export const rigid: WorldKind<RigidScene> = { schema: rigidSchema, inspect, create, directing };
