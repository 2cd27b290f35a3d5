import { badInput } from '../../../core/errors.ts';
import { rangeOf } from '../arrays.ts';
import { forNearPairs } from '../near-pairs.ts';
import { Separation } from '../periodic.ts';
import type { System } from '../system.ts';
import type { ActingForce } from './acting.ts';
import type { SpecOf } from './schema.ts';

type Spec = SpecOf<'springs'>;

const MOST_SPRINGS = 20_000_000;
/** So that `within` set to a lattice's spacing joins all neighbours, whatever the rounding. */
const SLACK = 1 + 1e-9;

function listedLinks(pairs: number[][], count: number): Uint32Array {
  for (const [index, [a, b]] of pairs.entries()) {
    const site = { place: `pairs[${index}]` };
    if (Math.max(a, b) >= count)
      throw badInput(`there is no particle ${Math.max(a, b)}. Give ids from 0 to ${count - 1}.`, site);
    if (a === b) throw badInput(`joins particle ${a} to itself. Give two different ids.`, site);
  }
  return Uint32Array.from(pairs.flatMap((pair) => pair.slice(0, 2)));
}

function nearLinks(within: number, system: System, separation: Separation): Uint32Array {
  const links: number[] = [];
  forNearPairs(system, within * SLACK, (a, b) => {
    if (separation.between(a, b) > within * SLACK) return;
    if (links.push(a, b) > 2 * MOST_SPRINGS)
      throw badInput(`makes over ${MOST_SPRINGS} springs. Make it shorter.`, { place: 'within' });
  });
  if (links.length === 0)
    throw badInput(`makes no springs, since no two particles are within ${within}. Make it longer.`, {
      place: 'within',
    });
  return Uint32Array.from(links);
}

/** By Gershgorin's bound, no mode is faster than one of twice the springs on the particle with most for its mass. */
function goodStepFor({ stiffness, damping }: Spec, links: Uint32Array, { count, masses, fixed }: System): number {
  const loads = new Float64Array(count);
  for (const particle of links) if (!fixed[particle]) loads[particle] += 2 / masses[particle];
  const [, load] = rangeOf(loads);
  // The bound is near the truth for a few springs, and several times too high for a mesh, whose slow modes matter most.
  const share = links.length > 200 ? 0.5 : 0.05;
  return share / Math.max(Math.sqrt(stiffness * load), damping * load);
}

export function createSprings(spec: Spec, system: System): ActingForce {
  const { stiffness, damping, pairs, within = 0, restLength } = spec;
  const { velocities } = system;
  const separation = new Separation(system.positions, system.cell);
  const links = pairs ? listedLinks(pairs, system.count) : nearLinks(within, system, separation);
  const rests = Float64Array.from(
    { length: links.length / 2 },
    (_, spring) => pairs?.[spring][2] ?? restLength ?? separation.between(links[2 * spring], links[2 * spring + 1]),
  );

  /** How fast the spring that `separation` holds is stretching, times its length. */
  const stretching = (a: number, b: number): number =>
    (velocities[b] - velocities[a]) * separation.x +
    (velocities[b + 1] - velocities[a + 1]) * separation.y +
    (velocities[b + 2] - velocities[a + 2]) * separation.z;

  return {
    links,
    goodStep: goodStepFor(spec, links, system),
    usesVelocity: damping > 0,
    addTo(forces) {
      for (let spring = 0; spring < rests.length; spring++) {
        const length = separation.between(links[2 * spring], links[2 * spring + 1]);
        if (length === 0) continue;
        const a = 3 * links[2 * spring];
        const b = 3 * links[2 * spring + 1];
        const inverse = 1 / length;
        const pull = (stiffness * (length - rests[spring]) + damping * stretching(a, b) * inverse) * inverse;
        forces[a] += pull * separation.x;
        forces[a + 1] += pull * separation.y;
        forces[a + 2] += pull * separation.z;
        forces[b] -= pull * separation.x;
        forces[b + 1] -= pull * separation.y;
        forces[b + 2] -= pull * separation.z;
      }
    },
    measure() {
      let [energy, virial] = [0, 0];
      for (let spring = 0; spring < rests.length; spring++) {
        const length = separation.between(links[2 * spring], links[2 * spring + 1]);
        const stretch = length - rests[spring];
        energy += 0.5 * stiffness * stretch * stretch;
        virial -= stiffness * stretch * length + damping * stretching(3 * links[2 * spring], 3 * links[2 * spring + 1]);
      }
      return { energy, virial };
    },
    dispose() {},
  };
}
