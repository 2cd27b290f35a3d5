import { badInput } from '../../core/errors.ts';
import { brief } from '../../core/numbers.ts';
import { heldState, otherId, overlapOf, releaseStep } from './physics/launch.ts';
import type { Machine } from './physics/machine.ts';
import type { State } from './physics/state.ts';
import type { Setup } from './setup.ts';

/** Refuses a body that starts inside the floor, the scenery, or a body that is released with it. */
export function checkStart(machine: Machine, setup: Setup): void {
  const held = setup.bodies.map((body, at) => heldState(body.launch, machine.bulks[at], releaseStep(body, setup.step)));
  for (const release of new Set(held.map(({ anchor }) => anchor.step))) {
    const due = [...held.keys()].filter((body) => held[body].anchor.step === release);
    const states = held.map((state): State => (state.anchor.step === release ? { ...state, mode: 'moving' } : state));
    const overlap = overlapOf(machine, setup, states, due);
    if (!overlap) continue;
    const { name, place } = setup.bodies[overlap.body];
    const other = setup.names[otherId(setup, overlap.other)];
    const depth = `${brief(-overlap.gap)} m`;
    const detail =
      other === 'floor'
        ? `"${name}" starts ${depth} below the floor, which is at y = 0. Raise it by that much or more.`
        : `"${name}" starts ${depth} inside "${other}". Move them apart.`;
    throw badInput(detail, { place: `${place}.position` });
  }
}
