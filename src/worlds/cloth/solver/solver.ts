import { sizeOf } from '../../../compute/heap.ts';
import type { Team } from '../../../compute/team.ts';
import { exp } from '../../../core/exponential.ts';
import { clamp } from '../../../core/numbers.ts';
import { Random } from '../../../core/random.ts';
import type { Points } from '../../../core/take.ts';
import { applyPose, type Bounds, inverseOf, length, type Vec3, widen } from '../../../core/vector.ts';
import type { Trajectory } from '../../../geometry/obstacles.ts';
import { isEdgeOn } from '../fabric/fabric.ts';
import { BLOCK, type Kernels } from '../kernels.generated.ts';
import type { Setting } from '../setting.ts';
import { Collider } from './colliders.ts';
import { passesOf } from './constraints.ts';
import { createCrowd } from './crowd.ts';
import { Model, type State, VERTEX_BYTES } from './model.ts';
import { Wind } from './wind.ts';

/** A round is a run of steps that share their wind and their contacts. These limit its length. */
const ROUND_STEPS = 8;
const ROUND_SECONDS = 0.005;
/** The share of a spring's length that a vertex may travel in a round, if it can hit anything. */
const ROUND_TRAVEL = 0.3;

/** Words of the struct `Block`. */
const [LOW, HIGH, TOP_SPEED, STRETCH, STRETCHED] = [0, 4, 8, 9, 10];

/** Its speed is this share of that of a fall through one spacing. */
const RUFFLE = { share: 2e-3, stream: 977 };

export interface Survey {
  bounds: Bounds;
  /** NaN if the state is not finite. */
  topSpeed: number;
}

/** Advances states of one cloth. Time is counted in steps. */
export class Solver {
  readonly model: Model;
  readonly state: State;
  private readonly setting: Setting;
  private readonly team: Team<Kernels>;
  private readonly wind?: Wind;
  private readonly colliders: Collider[];
  private readonly crowd?: number;
  /** The pins that move, each with its place in its motion's frame. */
  private readonly riders: { motion: Trajectory; slots: number[]; places: Vec3[] }[];

  constructor(setting: Setting, team: Team<Kernels>) {
    const { scene, fabric, air, floor, obstacles, pins } = setting;
    const model = new Model(setting, team.heap);
    this.setting = setting;
    this.team = team;
    this.model = model;
    this.state = model.createState();
    this.wind = air && new Wind(setting, air, model);
    this.colliders = [...obstacles, ...(floor === undefined ? [] : [floor])].map(
      (source) => new Collider(source, setting, model),
    );
    this.crowd = scene.selfCollision ? createCrowd(setting, model, this.state) : undefined;
    this.riders = pins.flatMap(({ vertices, motion }) => {
      if (!motion?.moves) return [];
      const toOwn = inverseOf(motion.poseAt(0));
      const places = vertices.map((vertex) => applyPose(toOwn, fabric.points[vertex]));
      return [{ motion, places, slots: vertices.map((vertex) => model.blocks.slots[vertex]) }];
    });
  }

  /** How many steps the next round may take. */
  roundLength({ topSpeed }: Survey): number {
    const canHit = this.colliders.length > 0 || this.crowd !== undefined;
    if (!canHit && !this.wind) return 2 * ROUND_STEPS;
    const seconds = Math.min(ROUND_SECONDS, canHit ? (ROUND_TRAVEL * this.setting.spacing) / topSpeed : Infinity);
    return clamp(Math.floor(seconds / this.state.step), 1, ROUND_STEPS);
  }

  /** Takes `steps` steps from a time in seconds to another. `survey` is of the state as it is now. */
  round(state: State, survey: Survey, from: number, to: number, steps: number): void {
    const { together } = this.team;
    const { count, blocks } = this.model;
    this.drivePins(state, to, steps);
    this.gatherForces(state, from, steps);
    together.spanSprings(blocks.count, state.address);
    const touches = this.findContacts(state, survey, from, to, steps);
    this.findNeighbours(state, steps);
    for (let step = 0; step < steps; step++) {
      together.predict(count, state.address);
      this.inTwoPhases(together.solveSprings, state);
      if (passesOf(this.setting) === 2) this.inTwoPhases(together.solveSpringsBackward, state, [1, 0]);
      if (step === steps - 1) this.inTwoPhases(together.easeStrain, state, [0, 1, 0]);
      this.separateLayers(state);
      if (touches) this.inTwoPhases(together.solveContacts, state);
    }
    together.endRound(count, state.address);
  }

  /** Cloth that gravity presses along its own plane would never buckle, so this gives it speeds too small to see. */
  ruffle(): void {
    const { scene, fabric, pinned, spacing } = this.setting;
    if (!isEdgeOn(fabric, scene.gravity) || (!pinned.includes(1) && this.colliders.length === 0)) return;
    const random = new Random(scene.seed, RUFFLE.stream);
    const speed = RUFFLE.share * Math.sqrt(length(scene.gravity) * spacing);
    const velocities = this.model.view(this.state.toVelocity);
    for (const [vertex, slot] of this.model.blocks.slots.entries())
      for (let axis = 0; axis < 3 && !pinned[vertex]; axis++)
        velocities[4 * slot + axis] += speed * (random.uniform() - 0.5);
  }

  /** Moves a state a share of the way to another. */
  approach(state: State, guide: State, share: number): void {
    const { model } = this;
    if (share < 1) this.team.together.approach(model.count, state.address, guide.address, share);
    else
      for (const field of ['toBase', 'toRemainder', 'toVelocity'] as const)
        model.view(state[field]).set(model.view(guide[field]));
  }

  survey(state: State): Survey {
    const { blocks, origin, heap } = this.model;
    this.team.together.surveyMotion(blocks.count, state.address);
    const stride = sizeOf(BLOCK) / 4;
    const results = heap.f32(state.blocks, stride * blocks.count);
    const bounds: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
    let topSpeed = 0;
    for (let at = 0; at < results.length; at += stride) {
      topSpeed = Math.max(topSpeed, results[at + TOP_SPEED]);
      for (let axis = 0; axis < 3; axis++) {
        bounds.min[axis] = Math.min(bounds.min[axis], origin[axis] + results[at + LOW + axis]);
        bounds.max[axis] = Math.max(bounds.max[axis], origin[axis] + results[at + HIGH + axis]);
      }
    }
    return { bounds, topSpeed };
  }

  /** The greatest strain of any spring, and a vertex at its end. */
  worstStretch(state: State): { strain: number; vertex: number } {
    const { blocks, heap } = this.model;
    this.team.together.surveyStretch(blocks.count, state.address);
    const stride = sizeOf(BLOCK) / 4;
    const [floats, words] = [
      heap.f32(state.blocks, stride * blocks.count),
      heap.u32(state.blocks, stride * blocks.count),
    ];
    let worst = { strain: 0, vertex: 0 };
    for (let at = 0; at < floats.length; at += stride)
      if (floats[at + STRETCH] > worst.strain)
        worst = {
          strain: floats[at + STRETCH],
          vertex: blocks.order[(words[at + STRETCHED] - state.vertices) / VERTEX_BYTES],
        };
    return worst;
  }

  points(state: State): Points & { positions: Float64Array } {
    const { model } = this;
    const [bases, remainders, speeds] = [state.toBase, state.toRemainder, state.toVelocity].map((field) =>
      model.view(field),
    );
    const ids = new Uint32Array(model.count);
    const [positions, velocities] = [new Float64Array(3 * model.count), new Float64Array(3 * model.count)];
    for (let vertex = 0; vertex < model.count; vertex++) {
      ids[vertex] = vertex;
      for (let axis = 0, at = 4 * model.blocks.slots[vertex]; axis < 3; axis++, at++) {
        positions[3 * vertex + axis] = model.origin[axis] + (bases[at] + remainders[at]);
        velocities[3 * vertex + axis] = speeds[at];
      }
    }
    return { ids, positions, velocities };
  }

  /** Gives each moving pin the velocity that takes it to its place by the end of the round. */
  private drivePins(state: State, to: number, steps: number): void {
    const { model } = this;
    for (const { motion, slots, places } of this.riders) {
      const [bases, remainders, velocities] = [state.toBase, state.toRemainder, state.toVelocity].map((field) =>
        model.view(field),
      );
      const pose = motion.poseAt(to);
      slots.forEach((slot, index) => {
        const target = applyPose(pose, places[index]);
        for (let axis = 0, at = 4 * slot; axis < 3; axis++, at++)
          velocities[at] = (target[axis] - model.origin[axis] - bases[at] - remainders[at]) / (steps * state.step);
      });
    }
  }

  private gatherForces(state: State, time: number, steps: number): void {
    const { together } = this.team;
    const { count, blocks, pieces } = this.model;
    const seconds = steps * state.step;
    const damping = 1 - exp(-Math.min(50, this.setting.scene.damping * seconds));
    if (damping > 0) together.followLeaders(pieces.count, state.address, pieces.address);
    if (this.wind) {
      this.wind.moveTo(time);
      together.blow(blocks.count, state.address, this.wind.address, seconds);
    }
    together.startRound(count, state.address, damping, this.wind ? 1 : 0);
  }

  /** Returns whether any obstacle is near enough to matter. */
  private findContacts(state: State, { bounds, topSpeed }: Survey, from: number, to: number, steps: number): boolean {
    const { together, alone } = this.team;
    const { thickness, spacing, scene } = this.setting;
    const seconds = steps * state.step;
    const reach = widen(bounds, thickness + spacing + 2 * seconds * (topSpeed + seconds * length(scene.gravity)));
    for (const collider of this.colliders) collider.move(from, to, steps);
    const near = this.colliders.filter((collider) => collider.meets(reach));
    const { count } = this.model.blocks;
    if (near.length > 0) alone.clearContacts(count, state.address);
    for (const { address } of near) {
      together.touchVertices(count, state.address, address, steps);
      together.touchFaces(count, state.address, address, steps);
    }
    return near.length > 0;
  }

  private findNeighbours(state: State, steps: number): void {
    if (this.crowd === undefined) return;
    this.team.alone.sortIntoCells(this.model.count, state.address, this.crowd);
    this.team.together.listNeighbours(this.model.count, state.address, this.crowd, steps * state.step);
  }

  private separateLayers(state: State): void {
    if (this.crowd === undefined) return;
    this.team.together.findPushes(this.model.count, state.address, this.crowd);
    this.team.together.applyPushes(this.model.count, state.address, this.crowd);
  }

  /** Runs a kernel on the blocks of one parity, and then on those of the other. */
  private inTwoPhases(kernel: Kernels['solveSprings'], state: State, parities = [0, 1]): void {
    for (const parity of parities) kernel((this.model.blocks.count + 1 - parity) >> 1, state.address, parity);
  }
}
