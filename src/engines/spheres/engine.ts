// Event-driven hard spheres, in two or three dimensions. The queue holds one event for each sphere: the first that it
// will have if nothing else changes. An event whose partner has changed course since is noticed when it comes up, and
// its owner is then scheduled afresh, so nothing ever has to be searched for in the queue.
import { Bounce, liftOff } from './bounce.ts';
import { type Boundary, Soonest } from './boundary.ts';
import { Cells, NONE } from './cells.ts';
import { Contact, type Response } from './contact.ts';
import { travelAtRest } from './drag.ts';
import { PairFinder } from './pairs.ts';
import { EventQueue } from './queue.ts';
import type { Spheres } from './spheres.ts';

interface EngineOptions {
  /** Default: elastic. */
  response?: Response;
  /** The rate at which velocities decay, in 1/s. With it, every time here is the travel of `drag.ts`. */
  drag?: number;
  /** With drag, a sphere stops when it has slowed to this. */
  restSpeed?: number;
  /** Whether to look for pairs in a grid. Default: for many spheres. */
  cells?: boolean;
  /** A sphere that has this many hits without moving is jammed. */
  patience?: number;
  /** A search for pairs of the caller's own, in place of the grid's. */
  pairs?: PairSearch;
}

export type PairSearch = Pick<PairFinder, 'find' | 'partner' | 'wait'>;

/** Above this many spheres, a grid is faster than trying every pair. */
const FEW = 64;
/** A sphere that has gone less than this share of its radius between two hits has not moved. */
const UNMOVED = 1e-4;
/** After this many hits without moving, it is crowded. */
const CROWDED = 24;

/**
 * Events at the same time go by their lowest sphere, then with the boundary's features first, in order, and then by
 * the other sphere.
 *
 * @example
 * const engine = new Engine(spheres, boundary);
 * engine.start();
 * while (engine.advance(10)) virial += engine.contact.impulse;
 */
export class Engine {
  readonly spheres: Spheres;
  readonly contact = new Contact();
  private readonly boundary: Boundary;
  private readonly response: Response;
  private readonly drag: number;
  private readonly restSpeed: number;
  private readonly patience: number;
  private readonly cells: Cells | undefined;
  private readonly pairs: PairSearch;
  private readonly queue: EventQueue;
  private readonly soonest = new Soonest();
  /** What a sphere's event is with: a feature of the boundary, then its stop, three cell faces, and the spheres. */
  private readonly target: Int32Array;
  private readonly stop: number;
  private readonly firstFace: number;
  private readonly firstBall: number;
  /** How often each sphere has changed course, and how often its partner had when its event was scheduled. */
  private readonly changes: Int32Array;
  private readonly partnerChanges: Int32Array;
  private readonly restsAt: Float64Array;
  private readonly lastHit: Float64Array;
  private readonly hitsUnmoved: Int32Array;

  /** The spheres' radii must be set, and stay as they are. */
  constructor(spheres: Spheres, boundary: Boundary, options: EngineOptions = {}) {
    const { count } = spheres;
    this.spheres = spheres;
    this.boundary = boundary;
    this.response = options.response ?? new Bounce();
    this.drag = options.drag ?? 0;
    this.restSpeed = options.restSpeed ?? 1e-3;
    this.patience = options.patience ?? 1e7;
    this.cells = (options.cells ?? count > FEW) ? new Cells(spheres, boundary) : undefined;
    this.pairs = options.pairs ?? new PairFinder(spheres, this.cells);
    this.queue = new EventQueue(count);
    this.target = new Int32Array(count);
    this.stop = boundary.features;
    this.firstFace = this.stop + 1;
    this.firstBall = this.firstFace + 3;
    this.changes = new Int32Array(count);
    this.partnerChanges = new Int32Array(count);
    this.restsAt = new Float64Array(count).fill(Infinity);
    this.lastHit = new Float64Array(count);
    this.hitsUnmoved = new Int32Array(count);
  }

  /** Starts from the stored positions and velocities, taken to be those at time `now`. Nothing earlier is remembered. */
  start(now = 0): void {
    const { spheres } = this;
    spheres.now = now;
    for (let ball = 0; ball < spheres.count; ball++) {
      spheres.clock[ball] = now;
      this.hitsUnmoved[ball] = 0;
      this.lastHit[ball] = now;
      this.noteChange(ball);
    }
    this.cells?.fill();
    for (let ball = 0; ball < spheres.count; ball++) this.predict(ball);
    this.queue.rebuild();
  }

  /** Goes on to the next event, which `contact` then describes. If there is none by `until`, goes there and says so. */
  advance(until: number): boolean {
    const { spheres, queue } = this;
    while (spheres.count > 0) {
      const ball = queue.first;
      const time = queue.time[ball];
      if (time > until || time === Infinity) break;
      spheres.now = time;
      spheres.catchUp(ball);
      const target = this.target[ball];
      const partner = target - this.firstBall;
      if (target < this.stop) this.meetBoundary(ball, target);
      else if (target === this.stop) this.comeToRest(ball);
      else if (partner >= 0 && this.changes[partner] === this.partnerChanges[ball]) this.meetBall(ball, partner);
      else {
        if (partner < 0) this.cells?.cross(ball, target - this.firstFace);
        this.schedule(ball);
        continue;
      }
      return true;
    }
    if (until > spheres.now && until < Infinity) spheres.now = until;
    return false;
  }

  private meetBall(owner: number, partner: number): void {
    const { spheres, contact } = this;
    const { position } = spheres;
    const ball = Math.min(owner, partner);
    const other = Math.max(owner, partner);
    spheres.catchUp(partner);
    const x = position[3 * other] - position[3 * ball];
    const y = position[3 * other + 1] - position[3 * ball + 1];
    const z = position[3 * other + 2] - position[3 * ball + 2];
    contact.aim(x, y, z);
    contact.type = 'ball';
    contact.ball = ball;
    contact.other = other;
    contact.hollow = false;
    contact.speed = contact.closingAlong(spheres, contact.x, contact.y, contact.z);
    this.collide(Math.max(this.countHit(ball), this.countHit(other)));
    this.noteChange(ball);
    this.noteChange(other);
    this.schedule(ball);
    this.schedule(other);
  }

  private meetBoundary(ball: number, feature: number): void {
    const { spheres, contact } = this;
    contact.ball = ball;
    contact.other = feature;
    this.boundary.describe(spheres, contact);
    contact.speed = contact.closingAlong(spheres, contact.x, contact.y, contact.z);
    if (contact.type === 'sink') {
      contact.impulse = 0;
      spheres.gone[ball] = 1;
      this.cells?.unlink(ball);
    } else this.collide(this.countHit(ball));
    this.noteChange(ball);
    this.schedule(ball);
  }

  private comeToRest(ball: number): void {
    const { contact } = this;
    contact.type = 'stop';
    contact.ball = ball;
    contact.other = contact.speed = contact.impulse = 0;
    this.spheres.halt(ball);
    this.hitsUnmoved[ball] = 0;
    this.noteChange(ball);
    this.schedule(ball);
  }

  private collide(hitsUnmoved: number): void {
    const { spheres, contact } = this;
    contact.crowded = hitsUnmoved > CROWDED;
    this.response.respond(spheres, contact);
    if (contact.hollow) liftOff(spheres, contact);
    if (hitsUnmoved > this.patience) contact.type = 'jam';
  }

  /** Returns how many hits in a row a sphere has now had without moving. */
  private countHit(ball: number): number {
    const { spheres, hitsUnmoved } = this;
    const { speed } = this.contact;
    const elapsed = spheres.now - this.lastHit[ball];
    const near = UNMOVED * spheres.radius[ball];
    const moved = speed * elapsed > near || spheres.speedSquared(ball) * elapsed * elapsed > near * near;
    this.lastHit[ball] = spheres.now;
    hitsUnmoved[ball] = moved ? 0 : hitsUnmoved[ball] + 1;
    return hitsUnmoved[ball];
  }

  private noteChange(ball: number): void {
    const { spheres, drag } = this;
    this.changes[ball]++;
    if (drag > 0)
      this.restsAt[ball] = travelAtRest(spheres.now, Math.sqrt(spheres.speedSquared(ball)), drag, this.restSpeed);
  }

  private schedule(ball: number): void {
    this.predict(ball);
    this.queue.update(ball);
  }

  /** Writes a sphere's next event into its place in the queue. */
  private predict(ball: number): void {
    const { spheres, soonest, pairs, queue, firstBall } = this;
    if (spheres.gone[ball]) {
      queue.time[ball] = Infinity;
      return;
    }
    soonest.wait = Infinity;
    this.boundary.predict(spheres, ball, soonest);
    soonest.offer(this.restsAt[ball] - spheres.now, this.stop);
    this.cells?.predict(ball, soonest, this.firstFace);
    pairs.find(ball);
    const { partner, wait } = pairs;
    const stride = firstBall + spheres.count;
    if (partner !== NONE && (wait < soonest.wait || (wait === soonest.wait && partner < ball))) {
      this.target[ball] = firstBall + partner;
      this.partnerChanges[ball] = this.changes[partner];
      queue.time[ball] = spheres.now + wait;
      queue.rank[ball] = Math.min(ball, partner) * stride + firstBall + Math.max(ball, partner);
    } else {
      this.target[ball] = soonest.feature;
      queue.time[ball] = spheres.now + soonest.wait;
      queue.rank[ball] = ball * stride + soonest.feature;
    }
  }
}
