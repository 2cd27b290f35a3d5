import { type Hand, Hold, pullOn } from '../../core/hand.ts';
import type { Probe, ProbeFacts, Readings } from '../../core/probe.ts';
import { byAxis, cross, distance, dot, length, subtract, vectorAt } from '../../core/vector.ts';
import type { Fabric } from './fabric/fabric.ts';
import type { Setting } from './setting.ts';
import type { Solver } from './solver/solver.ts';
import type { ClothWorld } from './world.ts';

/** The fastest pull, in units of √(g × the cloth's size), with the Earth's g. */
const TOP_SPEED = 2;
/** How soon a held vertex would reach the hand, in seconds, if it had no cloth to draw after it. */
const REACH = 0.015;

/** The area whose air acts on each vertex: a third of each of its triangles. On a sheet that differs from its mass's. */
function sailsOf({ points, faces, areas, strands }: Fabric): number[] {
  if (strands) return areas;
  const sails = points.map(() => 0);
  for (let at = 0; at < faces.length; at += 3) {
    const [a, b, c] = vectorAt(faces, at / 3).map((vertex) => points[vertex]);
    for (const vertex of faces.subarray(at, at + 3)) sails[vertex] += length(cross(subtract(b, a), subtract(c, a))) / 6;
  }
  return sails;
}

/** Quantities are for a square metre of cloth, and so mean the same at any resolution. */
export class ClothProbe implements Probe {
  readonly facts: ProbeFacts;
  private readonly world: ClothWorld;
  private readonly setting: Setting;
  private readonly solver: Solver;
  private readonly sails: number[];
  private hold?: Hold;
  /** The velocities a frame ago. */
  private before?: ArrayLike<number>;

  constructor(world: ClothWorld, setting: Setting, solver: Solver, sources: Uint32Array) {
    this.world = world;
    this.setting = setting;
    this.solver = solver;
    this.sails = sailsOf(setting.fabric);
    this.facts = {
      tools: ['drag'],
      legends: {
        velocity: { title: 'Velocity', unit: 'm/s' },
        force: { title: 'Net force', unit: 'N/m²' },
        pressure: setting.air
          ? { title: 'Air pressure', unit: 'Pa' }
          : { title: 'Stretch (no air presses)', unit: '%' },
        energy: { title: 'Kinetic energy', unit: 'J/m²' },
      },
      units: { energy: 'J', length: 'm' },
      size: `${setting.fabric.points.length.toLocaleString('en')} vertices`,
      sources,
    };
  }

  advance(hand?: Hand): void {
    const { positions, velocities } = this.solver.points(this.solver.state);
    this.before = velocities;
    if (hand?.tool === 'drag' && this.hold?.press !== hand.press)
      this.hold = new Hold(hand, positions, this.setting.pinned);
    this.pull(hand);
    for (const share of this.world.stepGradually()) if (share < 1) this.pull(hand);
  }

  read(): Readings {
    const { before } = this;
    const { scene, fabric, density, pinned, air } = this.setting;
    const { positions, velocities } = this.solver.points(this.solver.state);
    const velocity = new Float64Array(velocities);
    const energy = Float64Array.from(pinned, (_, vertex) => (density * length(vectorAt(velocity, vertex)) ** 2) / 2);
    const totals = { kinetic: 0, potential: 0 };
    fabric.areas.forEach((area, vertex) => {
      totals.kinetic += area * energy[vertex];
      totals.potential -= area * density * dot(scene.gravity, vectorAt(positions, vertex));
    });
    // Springs and contacts act as corrections, so the force is found from the change that they made in the frame.
    const accelerationAt = (at: number): number =>
      before ? (velocity[at] - before[at]) * scene.fps : pinned[(at / 3) | 0] ? 0 : scene.gravity[at % 3];
    return {
      positions: new Float32Array(positions),
      velocity,
      force: velocity.map((_, at) => density * accelerationAt(at)),
      pressure: air ? this.airPressures() : this.stretches(positions),
      energy,
      totals,
    };
  }

  private pull(hand: Hand | undefined): void {
    if (hand?.tool !== 'drag' || !this.hold) return;
    const { model, state } = this.solver;
    const [bases, velocities] = [model.view(state.toBase), model.view(state.toVelocity)];
    const topSpeed = TOP_SPEED * Math.sqrt(9.81 * this.setting.size);
    for (const { id, start, weight } of this.hold.points) {
      const at = 4 * model.blocks.slots[id];
      const now = byAxis((axis) => model.origin[axis] + bases[at + axis]);
      const wanted = pullOn(hand, start, now, REACH, topSpeed);
      for (let axis = 0; axis < 3; axis++) velocities[at + axis] += weight * (wanted[axis] - velocities[at + axis]);
    }
  }

  /** What the last round's kicks hold beside gravity. */
  private airPressures(): Float64Array {
    const { model, state } = this.solver;
    const { scene, fabric, density, pinned } = this.setting;
    const kicks = model.view(state.toKick);
    return Float64Array.from(model.blocks.slots, (slot, vertex) =>
      pinned[vertex] || this.world.steps === 0
        ? 0
        : ((density * fabric.areas[vertex]) / this.sails[vertex]) *
          length(byAxis((axis) => kicks[4 * slot + axis] / state.step - scene.gravity[axis])),
    );
  }

  /** The greatest strain of a thread at each vertex, as a percentage. */
  private stretches(positions: Float64Array): Float64Array {
    const { points, springs } = this.setting.fabric;
    const stretches = new Float64Array(points.length);
    for (const { a, b, type } of springs) {
      if (type !== 'stretch') continue;
      const strain = distance(vectorAt(positions, a), vectorAt(positions, b)) / distance(points[a], points[b]) - 1;
      for (const end of [a, b]) stretches[end] = Math.max(stretches[end], 100 * strain);
    }
    return stretches;
  }
}
