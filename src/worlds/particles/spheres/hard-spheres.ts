import { GambolError } from '../../../core/errors.ts';
import type { Keeper } from '../../../core/keeper.ts';
import { brief } from '../../../core/numbers.ts';
import type { WorldContext } from '../../../core/world.ts';
import { Contact } from '../../../engines/spheres/contact.ts';
import { Engine } from '../../../engines/spheres/engine.ts';
import type { Mover, System } from '../system.ts';
import { Bodies } from './bodies.ts';
import { Crowding } from './crowding.ts';
import { Hits, type Laws } from './hits.ts';
import { LastingContacts } from './lasting.ts';
import { closingOf } from './law.ts';
import { Lookout } from './lookout.ts';
import { IMAGE_BITS, Neighbours } from './neighbours.ts';
import { Support } from './support.ts';
import { WALLS } from './walls.ts';

/** Spheres that start with a smaller gap than this share of their size are touching. */
const TOUCHING = 1e-6;
/** An overlap at the start of more than this share earns a warning. */
const NOTICEABLE = 0.01;
/** With so many rattles for each sphere and lasting contact, it is cheaper to solve the contacts again. */
const RATTLES = 2;
/** The most times that a sphere may cross the box in one drift. */
const MOST_CROSSINGS = 1e7;

/** Moves hard spheres from one hit to the next. */
export class HardSpheres implements Mover {
  private readonly bodies: Bodies;
  private readonly neighbours: Neighbours;
  private readonly crowding: Crowding;
  private readonly lasting: LastingContacts;
  private readonly support: Support;
  private readonly hits: Hits;
  private readonly engine: Engine;
  private readonly forcesAct: boolean;
  private started = false;
  /** Whether the queue no longer fits the velocities. */
  private outdated = true;

  constructor(system: System, walls: Float64Array, laws: Laws, context: WorldContext, forcesAct: boolean) {
    const bodies = new Bodies(system, walls);
    const neighbours = new Neighbours(bodies);
    const crowding = new Crowding(bodies, neighbours);
    const lasting = new LastingContacts(bodies, crowding);
    const lookout = new Lookout(bodies, neighbours, lasting);
    this.bodies = bodies;
    this.neighbours = neighbours;
    this.crowding = crowding;
    this.lasting = lasting;
    this.support = new Support(bodies, lasting, laws.surfaces);
    this.hits = new Hits({ bodies, neighbours, crowding, lasting }, laws, context);
    this.engine = new Engine(bodies, lookout, {
      response: this.hits,
      pairs: lookout,
      cells: false,
      patience: Infinity,
    });
    this.forcesAct = forcesAct;
    this.warnOfOverlap(context);
  }

  get collisions(): number {
    return this.hits.collisions;
  }

  get wallHits(): number {
    return this.hits.wallHits;
  }

  get virialImpulse(): number {
    return this.hits.virialImpulse + this.support.virialImpulse;
  }

  get spinEnergy(): number {
    return this.bodies.spinEnergy();
  }

  drift(dt: number): void {
    if (dt === 0) return;
    this.support.unsettle();
    if (!this.isFollowable(Math.abs(dt))) return;
    if (dt < 0) this.reverse();
    this.prepare(Math.abs(dt));
    this.bodies.driftStart = this.bodies.now;
    this.bodies.heading = Math.sign(dt);
    this.runUntil(this.bodies.now + Math.abs(dt));
    this.bodies.write();
    if (dt < 0) this.reverse();
  }

  settle(): void {
    this.support.settle();
  }

  keepState(keeper: Keeper): void {
    this.lasting.keepState(keeper);
  }

  /** Takes up whatever has changed since the last drift. If nothing has, the queue stands. */
  private prepare(dt: number): void {
    const { bodies, neighbours, crowding } = this;
    const moved = bodies.readPositions();
    const kicked = bodies.readVelocities();
    const grew = crowding.regrow();
    if (!(moved || kicked || grew || this.forcesAct || this.outdated)) return;
    bodies.catchAllUp();
    for (let ball = 0; moved && ball < bodies.count; ball++) if (neighbours.expiry(ball) === 0) neighbours.renew(ball);
    if (this.forcesAct) {
      if (!this.started) this.findResting(dt);
      this.hits.step = dt;
      this.hits.kicked = this.started ? 1 : 0.5;
      this.support.hold(dt);
      crowding.forgive();
    }
    crowding.epoch += bodies.now;
    this.engine.start(0);
    this.started = true;
    this.outdated = false;
  }

  private runUntil(end: number): void {
    const { engine, neighbours, hits, lasting } = this;
    hits.rattles = 0;
    while (engine.advance(end)) {
      if (neighbours.worn) neighbours.rebuild();
      else if (hits.rattles > RATTLES * (lasting.touches.size + this.bodies.count)) {
        hits.rattles = 0;
        this.support.absorb();
        this.crowding.forgive();
      } else continue;
      engine.start(this.bodies.now);
    }
  }

  /** Some integrators step back in time, which is to step forward with every motion reversed. */
  private reverse(): void {
    const { bodies } = this;
    if (bodies.now > 0) bodies.catchAllUp();
    for (const motion of [bodies.system.velocities, bodies.velocity, bodies.rim])
      for (let at = 0; at < motion.length; at++) motion[at] = -motion[at];
    this.outdated = true;
  }

  /** False for a state that is not finite, which the world reports. Refuses speeds whose hits would never be done. */
  private isFollowable(dt: number): boolean {
    const { system, walls, images } = this.bodies;
    const { positions, velocities } = system;
    for (let axis = 0; axis < system.dimensions; axis++) {
      const limit = (MOST_CROSSINGS * Math.min(walls[2 * axis + 1] - walls[2 * axis], images.widths[axis])) / dt;
      for (let at = axis; at < velocities.length; at += 3) {
        if (!Number.isFinite(positions[at] + velocities[at] * velocities[at])) return false;
        if (Math.abs(velocities[at]) > limit)
          throw new GambolError(
            'failed',
            `particle ${(at - axis) / 3} would cross the box millions of times in a step of ${brief(dt)} s. Check its speed, or if the forces have blown up, try a "timeStep" of ${brief(dt / 10)}.`,
            { place: 'collisions' },
          );
      }
    }
    return true;
  }

  /** Spheres that start at rest on something are in lasting contact from the first step. */
  private findResting(dt: number): void {
    const { bodies, lasting } = this;
    lasting.refresh(dt);
    for (const [contact] of this.touching()) {
      const rest = lasting.restSpeed(contact.ball, contact.type === 'ball' ? contact.other : contact.ball);
      if (Math.abs(closingOf(bodies, contact)) < rest) lasting.begin(contact);
    }
  }

  private warnOfOverlap(context: WorldContext): void {
    const { idOf } = this.bodies;
    for (const [{ type, ball, other }, depth] of this.touching()) {
      if (depth < NOTICEABLE) continue;
      const what = type === 'ball' ? `particle ${idOf[other]}` : 'a wall';
      context.warn(
        `particles: particle ${idOf[ball]} starts by overlapping ${what}. Overlaps never deepen, but nothing pushes them apart.`,
      );
      return;
    }
  }

  /** Each contact, perhaps twice, with its overlap as a share of the size. */
  private *touching(): Iterable<[Contact, number]> {
    const { bodies } = this;
    const { radius, size } = bodies;
    const { lists } = this.neighbours;
    const contact = new Contact();
    for (let ball = 0; ball < bodies.count; ball++) {
      if (bodies.inverseMass[ball] === 0) continue;
      contact.ball = ball;
      for (let k = -WALLS; k < lists.end(ball) - lists.begin(ball); k++) {
        contact.type = k < 0 ? 'wall' : 'ball';
        contact.other = k < 0 ? k + WALLS : lists.entries[lists.begin(ball) + k] >>> IMAGE_BITS;
        const depth = (radius[ball] + (k < 0 ? 0 : radius[contact.other]) - bodies.aim(contact)) / size[ball];
        if (depth > -TOUCHING) yield [contact, depth];
      }
    }
  }
}
