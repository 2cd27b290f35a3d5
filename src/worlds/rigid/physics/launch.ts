import type { Choices } from '../../../core/choices.ts';
import { byAxis } from '../../../core/vector.ts';
import { poseAt } from '../scene/forms.ts';
import { type Body, type Launch, type Setup, VARIED } from '../setup.ts';
import { sizeAt } from './contact-law.ts';
import type { Contact, Machine } from './machine.ts';
import type { Bulk } from './model.ts';
import { centerOf, type State } from './state.ts';

/** In sizes of the smaller body: more overlap than rounding explains. */
const OVERLAP = 0.01;

const choiceName = (body: Body, part: string, axis: number): string => `${body.name}.${part}.${'xyz'[axis]}`;

export const choiceNames = (body: Body): string[] =>
  VARIED.flatMap((part) => body.vary[part].flatMap((sigma, axis) => (sigma > 0 ? choiceName(body, part, axis) : [])));

export function launchOf(body: Body, choices: Choices): Launch {
  const varied = VARIED.map((part) => [
    part,
    byAxis((axis) => {
      const sigma = body.vary[part][axis];
      return body.launch[part][axis] + (sigma > 0 ? sigma * choices.normal(choiceName(body, part, axis)) : 0);
    }),
  ]);
  return Object.fromEntries(varied);
}

/** The first step in which a body moves. */
export const releaseStep = ({ release }: Body, step: number): number => Math.max(0, Math.ceil(release / step - 1e-6));

export function heldState({ position, rotation: angles, velocity, spin }: Launch, bulk: Bulk, release: number): State {
  const node = poseAt(position, angles);
  const pose = { position: centerOf(node, bulk), rotation: node.rotation };
  const twist = { velocity, spin };
  return { mode: 'held', ...pose, twist, before: twist, anchor: { ...pose, step: release } };
}

/** The deepest overlap of any of these bodies with something that is in play, if there is one. */
export function overlapOf(
  machine: Machine,
  setup: Setup,
  states: readonly State[],
  bodies: number[],
): Contact | undefined {
  const isNew = new Set(bodies);
  const reach = states.map(() => 0);
  return machine
    .collide(states, reach)
    .filter((contact) => isNew.has(contact.body) || isNew.has(contact.other))
    .filter((contact) => contact.gap < -OVERLAP * sizeAt(setup, contact))
    .sort((a, b) => a.gap - b.gap)[0];
}

/** The index in `Setup.names` of the other side of a contact. */
export const otherId = ({ fixtures }: Setup, other: number): number => (other < 0 ? fixtures[-1 - other].id : other);
