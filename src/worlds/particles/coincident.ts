import { badInput } from '../../core/errors.ts';
import { extentOf } from './arrays.ts';
import type { Assembly } from './assemble.ts';
import { forNearPairs } from './near-pairs.ts';
import { Separation } from './periodic.ts';

/** Says why the energy at the start is not finite. Nearly always, two particles are in one place. */
export function refuseInfiniteStart({ start: { system, nameOf } }: Assembly): never {
  const separation = new Separation(system.positions, system.cell);
  const reach = 1e-6 * (extentOf(system.positions) || 1);
  forNearPairs(system, reach, (a, b) => {
    if (separation.between(a, b) > reach) return;
    const how = system.cell?.periodic.includes(true) ? ', or in images of it' : '';
    throw badInput(
      `${nameOf(a)} and ${nameOf(b)} start in the same place${how}, where the force between them is infinite. ` +
        'Move or remove one.',
      { place: 'particles' },
    );
  });
  throw badInput('the energy at the start is too large to be a number. Check the units.', { place: 'particles' });
}
