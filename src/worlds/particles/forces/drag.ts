import { length } from '../../../core/vector.ts';
import { longest, rangeOf } from '../arrays.ts';
import { toVec3 } from '../fields.ts';
import type { System } from '../system.ts';
import { type ActingForce, WITHOUT_POTENTIAL } from './acting.ts';
import type { SpecOf } from './schema.ts';

/** `fall` is the size of any uniform acceleration, which sets the speed that the particles will reach. */
export function createDrag(spec: SpecOf<'drag'>, { velocities, masses }: System, fall: number): ActingForce {
  const { linear = 0, quadratic = 0 } = spec;
  const wind = toVec3(spec.wind);
  const [windX, windY, windZ] = wind;
  const [lightest] = rangeOf(masses);
  const fastest = longest(velocities).length + length(wind);
  const rate = (linear + 2 * Math.max(quadratic * fastest, Math.sqrt(quadratic * lightest * fall))) / lightest;
  return {
    ...WITHOUT_POTENTIAL,
    goodStep: 0.05 / rate,
    usesVelocity: true,
    supplies: 0.5 * length(wind) * length(wind) * masses.reduce((total, mass) => total + mass, 0),
    addTo(forces) {
      for (let at = 0; at < velocities.length; at += 3) {
        const x = velocities[at] - windX;
        const y = velocities[at + 1] - windY;
        const z = velocities[at + 2] - windZ;
        const resistance = linear + quadratic * Math.sqrt(x * x + y * y + z * z);
        forces[at] -= resistance * x;
        forces[at + 1] -= resistance * y;
        forces[at + 2] -= resistance * z;
      }
    },
  };
}
