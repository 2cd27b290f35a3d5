import { undo } from '../../core/rotation.ts';
import { add, type Quaternion, rotate, scale, subtract, type Vec3 } from '../../core/vector.ts';
import { type Arrays, type Engine, Physics } from '../../engines/mujoco.ts';
import type { Body } from './body/body.ts';
import type { Posture } from './body/posture.ts';
import { type Layout, type ModelOptions, modelOf, padName } from './model.ts';

/** How fast each part of a posture changes. */
interface Rates {
  velocity: Vec3;
  spin: Vec3;
  angles: number[];
}

/** A body in simulation: what a controller can feel, and the muscles that it can pull. */
export class Puppet {
  readonly body: Body;
  readonly step: number;
  /** For each link, MuJoCo's indices of its pads. */
  readonly pads: number[][];
  steps = 0;
  /** The centre of mass, and its velocity over the last step. */
  centre: Vec3 = [0, 0, 0];
  velocity: Vec3 = [0, 0, 0];
  /** False once the simulation has blown up. */
  sound = true;
  private readonly physics: Physics;
  private readonly layout: Layout;

  constructor(engine: Engine, body: Body, options: ModelOptions) {
    const { xml, layout } = modelOf(body, options);
    this.body = body;
    this.step = 1 / options.stepRate;
    this.physics = new Physics(engine, xml);
    this.layout = layout;
    this.pads = body.links.map(({ pads }, link) => pads.map((_, pad) => this.physics.geomNamed(padName(link, pad))));
  }

  get time(): number {
    return this.steps * this.step;
  }

  get arrays(): Arrays {
    return this.physics.arrays;
  }

  get contacts(): number {
    return this.physics.contacts;
  }

  /** Starts afresh. `velocity` is that of the centre of mass. */
  begin({ position, rotation, angles }: Posture, rates: Rates, velocity: Vec3): void {
    this.physics.reset();
    const { qpos, qvel } = this.arrays;
    qpos.set([...position, rotation[3], rotation[0], rotation[1], rotation[2]]);
    qvel.set([...rates.velocity, ...rotate(undo(rotation), rates.spin)]);
    for (const [hinge, at] of this.layout.angles.entries()) {
      qpos[at] = angles[hinge];
      qvel[at - 1] = rates.angles[hinge];
    }
    this.physics.sense();
    this.steps = 0;
    this.sound = true;
    this.centre = this.vectorIn(this.arrays.subtree_com, 1);
    this.velocity = velocity;
  }

  /** Adds to the velocity of the whole body. */
  nudge(velocity: Vec3): void {
    for (let axis = 0; axis < 3; axis++) this.arrays.qvel[axis] += velocity[axis];
    this.physics.sense();
  }

  advance(): void {
    this.sound &&= this.physics.advance();
    this.steps++;
    const centre = this.vectorIn(this.arrays.subtree_com, 1);
    this.velocity = scale(subtract(centre, this.centre), 1 / this.step);
    this.centre = centre;
  }

  posture(): Posture {
    const { qpos } = this.arrays;
    return {
      position: this.pivotOf(0),
      rotation: this.rotationOf(0),
      angles: this.layout.angles.map((at) => qpos[at]),
    };
  }

  pivotOf(link: number): Vec3 {
    return this.vectorIn(this.arrays.xpos, this.layout.bodies[link]);
  }

  rotationOf(link: number): Quaternion {
    const { xquat } = this.arrays;
    const at = 4 * this.layout.bodies[link];
    return [xquat[at + 1], xquat[at + 2], xquat[at + 3], xquat[at]];
  }

  pointOf(link: number, relaxed: Vec3): Vec3 {
    return add(this.pivotOf(link), rotate(this.rotationOf(link), subtract(relaxed, this.body.links[link].pivot)));
  }

  /** The angular velocity of the first link. */
  spin(): Vec3 {
    return rotate(this.rotationOf(0), this.vectorIn(this.arrays.qvel, 1));
  }

  /** Turns the first link from outside, until this is called again. */
  assist(torque: Vec3): void {
    this.arrays.xfrc_applied.set(torque, 6 * this.layout.bodies[0] + 3);
  }

  dispose(): void {
    this.physics.dispose();
  }

  private vectorIn(values: Float64Array, index: number): Vec3 {
    return [values[3 * index], values[3 * index + 1], values[3 * index + 2]];
  }
}
