// MuJoCo's collision detection and contact solver, run a stage at a time so that each contact can be given a target.
// Its own step is not used: that has no restitution, and resets the state without a word when it blows up.
import { sum } from '../../../core/numbers.ts';
import { NO_MOVE } from '../../../core/rotation.ts';
import { addScaled, dot, rotate, type Vec3 } from '../../../core/vector.ts';
import type { Engine } from '../../../engines/mujoco.ts';
import { pullOf } from '../scene/time-step.ts';
import type { Setup } from '../setup.ts';
import { type Bulk, lengthUnit, massUnit, modelXml, weigh } from './model.ts';
import type { State, Twist } from './state.ts';
import { Workspace } from './workspace.ts';

/** Two things that touch, or soon may. */
export interface Contact {
  /** Its place in MuJoCo's list. */
  slot: number;
  body: number;
  /** Another body, or −1 less the index of a fixture. */
  other: number;
  /** Negative where they overlap. */
  gap: number;
  /** Midway between the surfaces. */
  position: Vec3;
  /** From `other` toward `body`. */
  normal: Vec3;
}

/** A contact as the solver is to treat it. */
export interface Constraint {
  contact: Contact;
  friction: number;
  /** The lever of rolling resistance, in metres. */
  rolling: number;
  /** The change in the velocity and spin of `body`, relative to `other`, that would leave the contact at its target. */
  wanted: Twist;
}

// `data.contact` copies every contact through embind, at many times the cost of a step, so the structs are read where
// they lie, at the start of the arena. These offsets are those of the pinned version, and a test checks them.
const DOUBLES = { stride: 40, dist: 0, pos: 1, frame: 4, friction: 14 };
const INTS = { stride: 80, dim: 66, geom: 69, exclude: 77, address: 78 };

/** Well over what a contact and its rows take in the solver. */
const BYTES_A_CONTACT = 8192;

const readVector = (values: Float64Array, at: number, factor = 1): Vec3 => [
  values[at] * factor,
  values[at + 1] * factor,
  values[at + 2] * factor,
];

export class Machine {
  readonly bulks: Bulk[];
  readonly space: Workspace;
  /** MuJoCo's units, in SI. The solver's "accelerations" are changes of velocity, and its "forces" impulses. */
  private readonly unit: { length: number; speed: number; mass: number };
  /** For each geom, as `Contact.other` counts. */
  private readonly owners: number[];
  private readonly firstGeom: number;
  /** The arguments of the last `collide`, with which a step is begun again in a larger arena. */
  private asked: Parameters<Machine['collide']> = [[], []];

  constructor(engine: Engine, setup: Setup, arenaBytes?: number) {
    this.bulks = weigh(engine, setup.bodies);
    const length = lengthUnit(setup.bodies);
    this.unit = { length, speed: Math.sqrt(pullOf(setup.gravity) * length), mass: massUnit(this.bulks) };
    const fixed = [-1, ...setup.fixtures.flatMap(({ solids }, index) => solids.map(() => -1 - index))];
    this.owners = [...fixed, ...setup.bodies.flatMap(({ solids }, index) => solids.map(() => index))];
    this.firstGeom = fixed.length;
    const moving = sum(setup.bodies.map(({ solids }) => solids.length));
    const bytes = arenaBytes ?? 2 ** 22 + 8 * BYTES_A_CONTACT * moving + 1024 * fixed.length;
    this.space = new Workspace(engine, (arena) => modelXml(setup, this.bulks, arena), bytes);
  }

  /** The contacts of the moving bodies. Each body feels as far ahead as its `reach`, in metres. */
  collide(states: readonly State[], reach: readonly number[]): Contact[] {
    const { space } = this;
    this.asked = [states, reach];
    this.place(states, reach);
    const count = space.run('mj_kinematics', 'mj_collision') ? space.data.ncon : Infinity;
    // MuJoCo drops the contacts that do not fit, with only a printed warning, so the arena grows well before then.
    if (2 * count * BYTES_A_CONTACT > space.arenaBytes) {
      space.grow();
      return this.collide(states, reach);
    }
    const { doubles, ints } = this.space.views;
    const contacts: Contact[] = [];
    for (let slot = 0; slot < count; slot++) {
      const at = slot * DOUBLES.stride;
      const first = this.owners[ints[slot * INTS.stride + INTS.geom]];
      const second = this.owners[ints[slot * INTS.stride + INTS.geom + 1]];
      ints[slot * INTS.stride + INTS.exclude] = 1;
      contacts.push({
        slot,
        body: second < 0 ? first : second,
        other: second < 0 ? second : first,
        gap: doubles[at + DOUBLES.dist] * this.unit.length,
        position: readVector(doubles, at + DOUBLES.pos, this.unit.length),
        normal: readVector(doubles, at + DOUBLES.frame, second < 0 ? -1 : 1),
      });
    }
    return contacts;
  }

  /** Hands some of the last contacts to the solver. */
  constrain(constraints: readonly Constraint[]): void {
    const { doubles, ints } = this.space.views;
    for (const { contact, friction, rolling } of constraints) {
      const at = contact.slot * DOUBLES.stride + DOUBLES.friction;
      doubles.fill(friction, at, at + 2).fill(rolling / this.unit.length, at + 2, at + 5);
      ints[contact.slot * INTS.stride + INTS.dim] = friction === 0 ? 1 : rolling === 0 ? 3 : 6;
      ints[contact.slot * INTS.stride + INTS.exclude] = 0;
    }
    if (!this.space.run('mj_comPos', 'mj_makeConstraint', 'mj_island')) this.beginAgain(constraints);
  }

  /** Finds the impulses that come nearest to what is wanted. It returns each one's normal part, in newton seconds. */
  solve(constraints: readonly Constraint[]): number[] {
    const { doubles, ints } = this.space.views;
    const { length, speed, mass } = this.unit;
    const targets: Float64Array = this.space.data.efc_aref;
    for (const { contact, wanted } of constraints) {
      const frame = contact.slot * DOUBLES.stride + DOUBLES.frame;
      const sign = dot(contact.normal, readVector(doubles, frame)) < 0 ? -1 : 1;
      const address = ints[contact.slot * INTS.stride + INTS.address];
      for (let row = 0; row < ints[contact.slot * INTS.stride + INTS.dim]; row++) {
        const axis = readVector(doubles, frame + 3 * (row % 3), sign / speed);
        targets[address + row] = row < 3 ? dot(axis, wanted.velocity) : dot(axis, wanted.spin) * length;
      }
    }
    if (!this.space.run('mj_fwdConstraint')) {
      this.beginAgain(constraints);
      return this.solve(constraints);
    }
    const forces: Float64Array = this.space.data.efc_force;
    const after = this.space.views.ints;
    return constraints.map(({ contact }) => forces[after[contact.slot * INTS.stride + INTS.address]] * speed * mass);
  }

  /** A body's twist after the impulses of the last solve. */
  pushed(body: number, { rotation }: State, { velocity, spin }: Twist): Twist {
    const { qacc } = this.space.views;
    const { length, speed } = this.unit;
    return {
      velocity: addScaled(velocity, readVector(qacc, 6 * body), speed),
      spin: addScaled(spin, rotate(rotation, readVector(qacc, 6 * body + 3)), speed / length),
    };
  }

  dispose(): void {
    this.space.dispose();
  }

  private beginAgain(constraints: readonly Constraint[]): void {
    this.space.grow();
    this.collide(...this.asked);
    this.constrain(constraints);
  }

  private place(states: readonly State[], reach: readonly number[]): void {
    const { qpos, geom_gap, body_margin, geom_contype, geom_conaffinity, body_contype, body_conaffinity } =
      this.space.views;
    const { length } = this.unit;
    for (let body = 0; body < states.length; body++) {
      const { mode } = states[body];
      // Where a held body waits must not matter, even to the axes that the broad phase picks.
      const { position, rotation } = mode === 'held' ? NO_MOVE : states[body];
      for (let axis = 0; axis < 3; axis++) qpos[7 * body + axis] = position[axis] / length;
      for (let part = 0; part < 4; part++) qpos[7 * body + 3 + part] = rotation[(part + 3) % 4];
      body_margin[body + 1] = reach[body] / length;
      body_contype[body + 1] = mode === 'moving' ? 1 : 0;
      body_conaffinity[body + 1] = mode === 'held' ? 0 : 1;
    }
    for (let geom = this.firstGeom; geom < this.owners.length; geom++) {
      const body = this.owners[geom] + 1;
      geom_gap[geom] = body_margin[body];
      geom_contype[geom] = body_contype[body];
      geom_conaffinity[geom] = body_conaffinity[body];
    }
  }
}
