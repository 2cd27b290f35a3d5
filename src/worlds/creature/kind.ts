import { badInput, GambolError } from '../../core/errors.ts';
import { fourFigures } from '../../core/numbers.ts';
import type { WorldKind } from '../../core/world.ts';
import { loadEngine } from '../../engines/mujoco.ts';
import { whyNot } from './ability.ts';
import { describeScene } from './describe.ts';
import { geneRanges, puppetOf } from './exercise.ts';
import { loadCreature } from './load.ts';
import { Performance } from './performance.ts';
import { Replay } from './replay.ts';
import { type Role, roleOf } from './role.ts';
import { type CreatureScene, clipStem, creatureSchema } from './schema.ts';
import { CreatureWorld } from './world.ts';

/** Genes may be edited to any value. One beyond the reach of a search is blamed only when no motion can be planned. */
function blameGenes({ exercise, genes, place }: Role): GambolError | undefined {
  const stray = Object.entries(geneRanges(exercise)).find(
    ([name, [prior, reach]]) => Math.abs(genes[name] - prior) > reach,
  );
  if (!stray) return undefined;
  const [name, [prior, reach]] = stray;
  return badInput(
    `give no motion. "${name}" is ${genes[name]}, and should be from ${fourFigures(prior - reach)} to ${fourFigures(prior + reach)}. Undo any edit, or evolve again.`,
    { place: `${place}.genes` },
  );
}

async function begin(role: Role): Promise<Replay> {
  const puppet = puppetOf(await loadEngine(), role.exercise);
  try {
    const run = new Performance(puppet, role.exercise, role.genes);
    if (!Object.values(puppet.posture()).flat().every(Number.isFinite))
      throw new GambolError('failed', 'no pose was found to start from. Check the body with "gambol inspect".');
    return new Replay(run);
  } catch (error) {
    puppet.dispose();
    throw blameGenes(role) ?? error;
  }
}

export const creature: WorldKind<CreatureScene> = {
  schema: creatureSchema,
  inspect: async (scene, context) => describeScene(scene, await loadCreature(scene, context), context),
  async create(scene, context) {
    const cast = await loadCreature(scene, context);
    const role = roleOf(scene, cast, context);
    const reason = whyNot(role.exercise);
    if (reason) throw new GambolError('goal-not-met', reason, { place: role.place ?? 'actions[0]' });
    if (!role.place)
      context.warn(
        `has no genome for "${clipStem(role.action)}", so it moves as its shape suggests. "gambol evolve" would improve on that.`,
      );
    return new CreatureWorld(scene, cast, role, await begin(role));
  },
};
