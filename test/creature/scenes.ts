import { nodeHost } from '../../src/workflows/node-host.ts';
import { openCreature } from '../../src/workflows/open-creature.ts';
import { exerciseOf, geneRanges, REVISION } from '../../src/worlds/creature/exercise.ts';
import { decodeGenes } from '../../src/worlds/creature/genes.ts';

export const QUIET = { onWarning() {} };

export const creatureScene = (character, fields = {}) => ({ version: 1, kind: 'creature', character, ...fields });

export const openBuiltIn = (name) => openCreature(nodeHost, name, QUIET);

/** A genome whose genes are all `offset` from their priors, in the search's units. */
export async function genomeOf(character, action, { controller = 'plan', offset = 0 } = {}) {
  const { creature } = await openBuiltIn(character);
  const ranges = geneRanges(exerciseOf(creature.body, { turnRate: 0, ...action }, controller, 0));
  const genes = decodeGenes(ranges, Object.keys(ranges).fill(offset));
  return { character, action, controller, generation: 1, fitness: 0.5, revision: REVISION, genes };
}

/** A sine torque on each hinge does not keep a man up. */
export const fallingMan = async () =>
  creatureScene('man', {
    duration: 3,
    genomes: [await genomeOf('man', { name: 'walk' }, { controller: 'sines', offset: 2 })],
  });
