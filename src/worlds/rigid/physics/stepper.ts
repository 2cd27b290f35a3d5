import { GambolError } from '../../../core/errors.ts';
import { fourFigures } from '../../../core/numbers.ts';
import { distance, length, type Pose } from '../../../core/vector.ts';
import { pullOf } from '../scene/time-step.ts';
import type { Launch, Setup } from '../setup.ts';
import { resolve, type Touch, touchOf } from './contact-law.ts';
import { freeTwist, poseAfter } from './flight.ts';
import { noteHits } from './hits.ts';
import { heldState, otherId, overlapOf, releaseStep } from './launch.ts';
import type { Contact, Machine } from './machine.ts';
import { withoutSeams } from './seams.ts';
import { type Hit, type Run, STILL, type State, type Twist, turnBetween } from './state.ts';
import { unsink } from './unsink.ts';

/** In a body's sizes: how far it feels when still, and how far it may outrun that before a step is taken again. */
const NEAR = 0.005;
const OVERRUN = 0.02;
/** A body is at rest once it has stayed within this share of its size for a while. */
const DRIFT = 0.002;
const LONGEST_WAIT = 0.25;
/** No real step moves a body by this many of its sizes, and MuJoCo refuses lengths not far above it. */
const RUNAWAY = 1e7;

/** All that a later step depends on, but for the launches of the bodies that are still held. */
export interface Snapshot {
  steps: number;
  states: readonly State[];
  hits: readonly Hit[];
}

/** Simulates one take. */
export class Stepper implements Run {
  steps = 0;
  states: State[];
  hits: Hit[] = [];
  /** The first time that a body was released inside something, as indices in `Setup.names`. */
  overlap?: { step: number; body: number; other: number };
  private readonly machine: Machine;
  private readonly setup: Setup;
  private readonly traits: { lever: number; drift: number; wait: number }[];

  constructor(machine: Machine, setup: Setup, launches: Launch[]) {
    this.machine = machine;
    this.setup = setup;
    const { bulks } = machine;
    const pull = pullOf(setup.gravity);
    this.states = setup.bodies.map((body, at) => heldState(launches[at], bulks[at], releaseStep(body, setup.step)));
    this.traits = setup.bodies.map(({ size, solids }, at) => {
      const wait = Math.min(LONGEST_WAIT, 4 * Math.sqrt(bulks[at].radius / pull));
      return {
        lever: solids.length === 1 && solids[0].type === 'sphere' ? 0 : bulks[at].radius,
        drift: Math.min(DRIFT * size, 2e-4 * pull * wait * wait),
        wait: Math.ceil(wait / setup.step),
      };
    });
  }

  /** Whether no later step can change anything. */
  get finished(): boolean {
    return this.states.every(({ mode }) => mode === 'resting');
  }

  advance(): void {
    this.release();
    if (this.states.some(({ mode }) => mode === 'moving')) {
      const { free, twists, touches } = this.negotiate();
      noteHits(this.setup, this.hits, touches, this.steps);
      this.move(twists, free);
      this.unsink();
      this.settle(touches);
    }
    this.steps++;
  }

  restStep(body: number): number | undefined {
    const { mode, anchor } = this.states[body];
    return mode !== 'held' && this.steps - anchor.step >= this.traits[body].wait ? anchor.step : undefined;
  }

  snapshot(): Snapshot {
    return { steps: this.steps, states: [...this.states], hits: [...this.hits] };
  }

  restore({ steps, states, hits }: Snapshot): void {
    this.steps = steps;
    this.states = states.map((state, body) => (state.mode === 'held' ? this.states[body] : state));
    this.hits = [...hits];
  }

  private release(): void {
    const due: number[] = [];
    for (const [body, state] of this.states.entries())
      if (state.mode === 'held' && state.anchor.step <= this.steps) {
        this.states[body] = { ...state, mode: 'moving' };
        due.push(body);
      }
    if (due.length === 0 || this.overlap) return;
    const found = overlapOf(this.machine, this.setup, this.states, due);
    if (found) this.overlap = { step: this.steps, body: found.body, other: otherId(this.setup, found.other) };
  }

  /** Finds the twists at the end of the step. It looks again whenever a body wakes, or is knocked beyond its reach. */
  private negotiate(): { free: Twist[]; twists: Twist[]; touches: Touch[] } {
    const { machine, setup, states } = this;
    const freeOf = (state: State, body: number): Twist =>
      state.mode === 'moving' ? freeTwist(state, machine.bulks[body], setup.gravity, setup.step) : STILL;
    const free = states.map(freeOf);
    const reach = states.map(({ mode, before }, body) => {
      const travel = mode === 'moving' ? Math.max(this.travel(body, free[body]), this.travel(body, before)) : 0;
      return NEAR * setup.bodies[body].size + travel;
    });
    for (let looks = 0; ; ) {
      const contacts = machine.collide(states, reach);
      const woken = this.wake(contacts);
      for (const body of woken) free[body] = freeOf(states[body], body);
      if (woken.length > 0) continue;
      const touches = withoutSeams(setup, contacts).map((contact) => touchOf(setup, contact, states, free));
      const twists = resolve(machine, setup, touches, states, free);
      let outrun = false;
      for (let body = 0; body < states.length; body++) {
        const travel = twists[body] === free[body] ? 0 : this.travel(body, twists[body]);
        if (travel <= reach[body] + OVERRUN * setup.bodies[body].size) continue;
        reach[body] = 1.25 * travel;
        outrun = true;
      }
      if (!outrun || ++looks > 8) return { free, twists, touches };
    }
  }

  /** The farthest that a body's surface can go in a step. */
  private travel(body: number, { velocity, spin }: Twist): number {
    const { bodies, step } = this.setup;
    const travel = (length(velocity) + length(spin) * this.traits[body].lever) * step;
    if (travel < RUNAWAY * bodies[body].size) return travel;
    throw new GambolError(
      'failed',
      `the motion of "${bodies[body].name}" blew up at ${fourFigures(this.steps * step)} s. ` +
        'Check its speed, spin and mass, or give a shorter "timeStep".',
      { place: bodies[body].place },
    );
  }

  private wake(contacts: Contact[]): number[] {
    const woken: number[] = [];
    for (const contact of contacts)
      for (const body of [contact.body, contact.other])
        if (body >= 0 && this.states[body].mode === 'resting') {
          this.states[body] = { ...this.states[body], mode: 'moving' };
          woken.push(body);
        }
    return woken;
  }

  private move(twists: Twist[], free: Twist[]): void {
    for (const [body, state] of this.states.entries()) {
      if (state.mode !== 'moving') continue;
      const twist = twists[body];
      const pose = poseAfter(state, twist, twist === free[body], this.setup.step);
      const { position, rotation } = pose;
      const anchor = this.strays(body, pose) ? { position, rotation, step: this.steps + 1 } : state.anchor;
      this.states[body] = { mode: 'moving', position, rotation, twist, before: state.twist, anchor };
    }
  }

  private unsink(): void {
    const { machine, setup, states } = this;
    const fast = [...states.keys()].filter(
      (body) =>
        states[body].mode === 'moving' &&
        this.traits[body].lever > 0 &&
        this.travel(body, states[body].twist) > OVERRUN * setup.bodies[body].size,
    );
    if (fast.length > 0) unsink(machine, setup, states, new Set(fast));
  }

  private strays(body: number, { position, rotation }: Pose): boolean {
    const { anchor } = this.states[body];
    const turn = turnBetween(rotation, anchor.rotation);
    return distance(position, anchor.position) + turn * this.machine.bulks[body].radius > this.traits[body].drift;
  }

  /** Puts to rest each body that is still, unless it touches, perhaps through others, one that is not. */
  private settle(touches: Touch[]): void {
    const ready = this.states.map((state, body) => state.mode === 'moving' && this.restStep(body) !== undefined);
    for (let changed = ready.includes(true); changed; ) {
      changed = false;
      for (const { body, other } of touches.map(({ contact }) => contact)) {
        if (other < 0 || ready[body] === ready[other]) continue;
        ready[body] = ready[other] = false;
        changed = true;
      }
    }
    for (const [body, state] of this.states.entries())
      if (ready[body]) this.states[body] = { ...state, mode: 'resting', twist: STILL, before: STILL };
  }
}
