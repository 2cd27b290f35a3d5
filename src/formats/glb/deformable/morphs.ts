// A deforming mesh as its first frame plus a few weighted shapes. Frames wait in a scratch file, as rows of offsets
// from the first: all positions, and then all normals. So frame 0 and any vertex that never moves stay put.
import { least, most, times } from '../../../core/numbers.ts';
import type { Deformation } from '../../../core/take.ts';
import { type Bounds, byAxis, widen } from '../../../core/vector.ts';
import type { ScratchFile } from '../../storage/storage.ts';
import { dotProduct, principalComponents } from './principal-components.ts';

/** The shapes are drawn from at most this many frames, and this many bytes of them, however long the take is. */
const SAMPLES = { most: 320, least: 48, bytes: 300e6 };
/** A normal that is a radian out counts like a vertex that is this many edges out. */
const NORMAL_WEIGHT = 0.25;
/** The root mean square error of a frame's normals that is good enough, in radians. */
const NORMAL_TOLERANCE = 0.04;

export interface Goal {
  /** How far a vertex may be from its place. */
  tolerance: number;
  /** The errors that can be seen near a prop, and anywhere. */
  nearProps: number;
  noticeable: number;
  most: number;
  /** Of so many targets, how many have room for normals. */
  shadedOf(targets: number): number;
}

/** The least important have no normals: a vertex out of place shows as stretch, and a normal only as smoother shading. */
export interface Target {
  positions: Float32Array;
  normals?: Float32Array;
}

export interface Morphs {
  targets: Target[];
  /** For each frame, a weight from 0 to 1 for each target. */
  weights: Float32Array;
  /** The furthest that any vertex is from its place in any frame, and any that is near a prop. */
  error: number;
  errorNearProps: number;
}

/** Takes from a row its parts along four orthonormal shapes, and returns how much of each. Four at a pass is quickest. */
function takeAway(row: Float32Array, [a, b, c, d]: Float32Array[]): number[] {
  let ofA = 0;
  let ofB = 0;
  let ofC = 0;
  let ofD = 0;
  for (let i = 0; i < row.length; i++) {
    const value = row[i];
    ofA += value * a[i];
    ofB += value * b[i];
    ofC += value * c[i];
    ofD += value * d[i];
  }
  for (let i = 0; i < row.length; i++) row[i] -= ofA * a[i] + ofB * b[i] + (ofC * c[i] + ofD * d[i]);
  return [ofA, ofB, ofC, ofD];
}

/** The furthest that a row moves a vertex, and the root mean square by which it turns the normals. */
function sizeOf(row: Float32Array): [worst: number, normals: number] {
  const normals = row.subarray(row.length / 2);
  let worst = 0;
  for (let i = 0; i < normals.length; i += 3) {
    const squared = row[i] * row[i] + row[i + 1] * row[i + 1] + row[i + 2] * row[i + 2];
    if (squared > worst) worst = squared;
  }
  return [Math.sqrt(worst), Math.sqrt((3 * dotProduct(normals, normals)) / normals.length) / NORMAL_WEIGHT];
}

function worstOf(row: Float32Array, vertices: number[]): number {
  let worst = 0;
  for (const vertex of vertices) {
    const i = 3 * vertex;
    worst = Math.max(worst, row[i] * row[i] + row[i + 1] * row[i + 1] + row[i + 2] * row[i + 2]);
  }
  return Math.sqrt(worst);
}

export class MorphFitter {
  private readonly scratch: ScratchFile;
  private readonly first: Deformation;
  /** Rows are in units of this length. */
  private readonly edge: number;
  private previous: Float32Array;
  /** For each frame, a measure of how much has moved up to it. */
  private readonly travelled: number[] = [];
  /** For each frame, the boxes round the props. */
  private readonly props: Bounds[][] = [];

  constructor(scratch: ScratchFile, first: Deformation, edge: number) {
    this.scratch = scratch;
    this.first = first;
    this.edge = edge;
    this.previous = new Float32Array(2 * first.positions.length);
  }

  async add({ positions, normals }: Deformation, props: Bounds[]): Promise<void> {
    const { first, edge, previous, travelled } = this;
    const row = new Float32Array(previous.length);
    for (let i = 0; i < positions.length; i++) {
      row[i] = (positions[i] - first.positions[i]) / edge;
      row[positions.length + i] = NORMAL_WEIGHT * (normals[i] - first.normals[i]);
    }
    await this.scratch.write(new Uint8Array(row.buffer), travelled.length * row.byteLength);
    for (let i = 0; i < row.length; i++) previous[i] -= row[i];
    // The second root leaves slow stretches a fair share of the samples.
    travelled.push((travelled.at(-1) ?? 0) + Math.sqrt(Math.sqrt(dotProduct(previous, previous))));
    this.previous = row;
    this.props.push(props);
  }

  /** The fewest targets that meet the goal, in steps of four, or else the most that it allows. */
  async fit(goal: Goal): Promise<Morphs> {
    const samples: Float32Array[] = [];
    for (const frame of this.sampleFrames()) samples.push(await this.read(frame));
    const shapes = principalComponents(samples.splice(0), Math.max(0, goal.most - 1));

    const frames = this.travelled.length;
    const none = new Float32Array(this.previous.length);
    const fours = times(Math.ceil(shapes.length / 4), (four) => times(4, (k) => shapes[4 * four + k] ?? none));
    const amounts = new Float32Array(4 * fours.length * frames);
    // Entry k is for the first k fours.
    const [worst, worstNear, normals] = [0, 1, 2].map(() => new Float64Array(fours.length + 1));
    for (let frame = 0; frame < frames; frame++) {
      const row = await this.read(frame);
      const near = this.verticesNear(this.props[frame], row);
      for (let used = 0; used <= fours.length; used++) {
        const left = sizeOf(row);
        worst[used] = Math.max(worst[used], left[0] * this.edge);
        worstNear[used] = Math.max(worstNear[used], worstOf(row, near) * this.edge);
        normals[used] = Math.max(normals[used], left[1]);
        if (used < fours.length) amounts.set(takeAway(row, fours[used]), 4 * (fours.length * frame + used));
      }
    }
    const enough = worst.findIndex((error, used) => error <= goal.tolerance && normals[used] <= NORMAL_TOLERANCE);
    const used = enough < 0 ? fours.length : enough;
    const kept = shapes.slice(0, 4 * used);
    return {
      ...this.toTargets(kept, goal.shadedOf(kept.length + 1) - 1, amounts, 4 * fours.length),
      error: worst[used],
      errorNearProps: worstNear[used],
    };
  }

  /**
   * Blender and Unity hold weights between 0 and 1. So each shape's weight counts from the least amount of it that any
   * frame has, and one more target, always at 1, is the sum of those least amounts.
   */
  private toTargets(
    shapes: Float32Array[],
    shaded: number,
    amounts: Float32Array,
    stride: number,
  ): Pick<Morphs, 'targets' | 'weights'> {
    if (shapes.length === 0) return { targets: [], weights: new Float32Array(0) };
    const frames = this.travelled.length;
    const weights = new Float32Array(frames * (shapes.length + 1)).fill(1);
    const offset = new Float64Array(this.previous.length);
    for (const [k, shape] of shapes.entries()) {
      if (k >= shaded) shape.fill(0, shape.length / 2);
      const own = times(frames, (frame) => amounts[frame * stride + k]);
      const [low, span] = [least(own), most(own) - least(own)];
      for (const [frame, amount] of own.entries())
        weights[frame * (shapes.length + 1) + k] = (amount - low) / span || 0;
      for (let i = 0; i < shape.length; i++) {
        offset[i] += low * shape[i];
        shape[i] *= span;
      }
    }
    const targets = [...shapes, new Float32Array(offset)].map((row, k) => ({
      positions: row.subarray(0, row.length / 2).map((value) => value * this.edge),
      normals:
        k < shaded || k === shapes.length
          ? row.subarray(row.length / 2).map((value) => value / NORMAL_WEIGHT)
          : undefined,
    }));
    return { targets, weights };
  }

  private verticesNear(props: Bounds[], row: Float32Array): number[] {
    const { first, edge } = this;
    const boxes = props.map((box) => widen(box, edge));
    const near: number[] = [];
    for (let i = 0; boxes.length > 0 && i < first.positions.length; i += 3) {
      const place = byAxis((axis) => first.positions[i + axis] + edge * row[i + axis]);
      if (boxes.some(({ min, max }) => place.every((part, axis) => min[axis] <= part && part <= max[axis])))
        near.push(i / 3);
    }
    return near;
  }

  /** All but the first, or else frames at even steps of the motion, so that a long rest takes up none. */
  private sampleFrames(): number[] {
    const { travelled } = this;
    const fitting = Math.floor(SAMPLES.bytes / this.previous.byteLength);
    const count = Math.min(SAMPLES.most, Math.max(SAMPLES.least, fitting));
    const frames = [...travelled.keys()].slice(1);
    if (frames.length <= count) return frames;
    const stepOf = (frame: number): number => Math.floor(((count - 1) * travelled[frame]) / travelled[frames.length]);
    return frames.filter((frame) => stepOf(frame) > stepOf(frame - 1) || frame === frames.length);
  }

  private async read(frame: number): Promise<Float32Array> {
    const row = new Float32Array(this.previous.length);
    new Uint8Array(row.buffer).set(await this.scratch.read(frame * row.byteLength, row.byteLength));
    return row;
  }
}
