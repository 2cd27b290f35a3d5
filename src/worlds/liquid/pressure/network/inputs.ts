// The fields that a network is shown.
import { stridesOf } from '../../../../geometry/field/lattice.ts';
import { type Design, INPUT_CHANNELS, type InputName } from './design.ts';
import { blend, inner } from './matrix.ts';
import type { Matrix, Problem } from './problem.ts';

/** Without `normalize`, divergence and the answer are in this many cells a second, as is typical in training. */
export const FIXED_UNIT = 2;
/** The same for the velocity and the last pressure. */
export const FIXED_SPEED = 10;
/** The source of a density correction is a volume, and typically this share of that. */
export const DENSITY_SHARE = 0.01;

/** What a field is divided by. It is zero for a field of zeros. */
export function unitOf({ normalize }: Design, values: Float32Array, unknowns: number, fixed = FIXED_UNIT): number {
  return normalize ? Math.sqrt(inner(values, values) / unknowns) : fixed;
}

/** Each face's share of its cell's diagonal: low x, high x, low y and so on. The rest of the diagonal leaks. */
export function faceShares({ counts, coupling }: Matrix, inverse: Float32Array): Float32Array {
  const cells = inverse.length;
  const shares = new Float32Array(6 * cells);
  stridesOf(counts).forEach((stride, axis) => {
    for (let n = stride; n < cells; n++) {
      const strength = coupling[axis * cells + n];
      shares[2 * axis * cells + n] = strength * inverse[n];
      shares[(2 * axis + 1) * cells + n - stride] = strength * inverse[n - stride];
    }
  });
  return shares;
}

/** All the inputs but `faces`, which each level has for itself. */
export type CellInput = Exclude<InputName, 'faces'>;

export const cellInputsOf = ({ inputs }: Design): CellInput[] => inputs.filter((name) => name !== 'faces');

export const channelsIn = (names: readonly InputName[]): number =>
  names.reduce((sum, name) => sum + INPUT_CHANNELS[name], 0);

/** A problem as a network meets it. */
export interface Posed {
  problem: Problem;
  inverse: Float32Array;
  unknowns: number;
  /** What the start leaves of the source, divided by its unit. */
  divergence: Float32Array;
}

export function cellInput(name: CellInput, design: Design, posed: Posed): Float32Array {
  const { problem, inverse, unknowns, divergence } = posed;
  const { solid } = problem;
  const cells = solid.length;
  const scaled = (values: Float32Array): Float32Array =>
    blend(1 / (unitOf(design, values, unknowns, FIXED_SPEED) || 1), values);
  const byState = (ofLiquid: number, ofAir: number, ofSolid: number): Float32Array => {
    const values = new Float32Array(cells);
    for (let n = 0; n < cells; n++) values[n] = inverse[n] > 0 ? ofLiquid : solid[n] > 0 ? ofSolid : ofAir;
    return values;
  };
  switch (name) {
    case 'solid':
      return solid;
    case 'liquid':
      return byState(1, 0, 0);
    case 'air':
      return byState(0, 1, 0);
    case 'state':
      return byState(1, 0, -1);
    case 'divergence':
      return divergence;
    case 'velocity':
      return scaled(problem.velocity);
    case 'velocityProducts':
      return scaled(problem.velocity).map((part, n, all) => part * all[(n + cells) % all.length]);
    case 'particles':
      return problem.particles;
    case 'previousPressure':
      return scaled(problem.guess);
  }
}
