import { threadsFor } from '../../../compute/team.ts';
import { badInput } from '../../../core/errors.ts';
import type { WorldContext } from '../../../core/world.ts';
import type { ForceModel, System } from '../system.ts';
import { createDirect } from './direct.ts';
import { createPeriodic } from './periodic.ts';
import type { GravitySpec } from './schema.ts';
import { Tree } from './tree.ts';

/** The most bodies for which `auto` sums directly. The tree is by then a little faster, but it is not exact. */
const MOST_DIRECT = 2500;

/** With fewer bodies each, threads spend longer meeting than they save. */
const BODIES_PER_THREAD = 400;

export async function createGravity(spec: GravitySpec, system: System, context: WorldContext): Promise<ForceModel> {
  const { count, cell } = system;
  if (cell?.periodic.includes(true)) {
    if (spec.method === 'tree')
      throw badInput('the tree does not work in a periodic cell. Use "direct", which takes nearest images.', {
        place: 'method',
      });
    if (spec.method === 'auto' && count > MOST_DIRECT)
      context.warn(
        `forces: in a periodic cell gravity is summed over every pair, which is slow for ${count} particles. ` +
          'In open space or between walls it uses a tree.',
      );
    return createPeriodic(spec, system, cell);
  }
  const threads = threadsFor(count, BODIES_PER_THREAD, context.threads);
  const usesTree = count > 1 && (spec.method === 'auto' ? count > MOST_DIRECT : spec.method === 'tree');
  return usesTree ? Tree.start(spec, system, threads) : createDirect(spec, system, threads);
}
