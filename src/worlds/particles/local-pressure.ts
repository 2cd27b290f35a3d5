import { clamp } from '../../core/numbers.ts';
import { type Bounds, subtract, type Vec3 } from '../../core/vector.ts';
import type { System } from './system.ts';

/** About so many particles share a cell of the grid. Fewer show more detail, and more noise. */
const PER_CELL = 16;
const MOST_CELLS_ALONG = 64;
/** For each node: Σ w m, Σ (w m)², Σ w m v² and Σ w m v, where w is a particle's tent weight. */
const [MASS, SQUARES, TWICE_ENERGY, MOMENTUM, SUMS] = [0, 1, 2, 3, 6];

/** A grid whose nodes share each particle by tent weights. */
class TentGrid {
  readonly nodes: number;
  /** The corners of the cell that `locate` last found, and the particle's weight at each. */
  readonly near: Int32Array;
  readonly weights: Float64Array;
  private readonly origin: Vec3;
  private readonly sides: number[];
  private readonly cells: number[];
  private readonly strides: number[];
  private readonly cellVolume: number;

  /** There is one of `sides` for each dimension. */
  constructor(origin: Vec3, sides: number[], particles: number) {
    const volume = sides.reduce((product, side) => product * side);
    const wanted = ((volume * PER_CELL) / particles) ** (1 / sides.length);
    const cells = sides.map((side) => clamp(Math.round(side / wanted), 1, MOST_CELLS_ALONG));
    this.origin = origin;
    this.sides = sides;
    this.cells = cells;
    this.strides = [1, cells[0] + 1, (cells[0] + 1) * (cells[1] + 1)];
    this.nodes = cells.reduce((product, along) => product * (along + 1), 1);
    this.cellVolume = cells.reduce((left, along) => left / along, volume);
    this.near = new Int32Array(1 << sides.length);
    this.weights = new Float64Array(1 << sides.length);
  }

  /** Fills `near` and `weights`, unless the particle is off the grid. */
  locate(positions: ArrayLike<number>, particle: number): boolean {
    const { origin, sides, cells, strides, near, weights } = this;
    near[0] = 0;
    weights[0] = 1;
    for (let axis = 0; axis < sides.length; axis++) {
      const along = ((positions[3 * particle + axis] - origin[axis]) / sides[axis]) * cells[axis];
      if (!(along >= 0 && along <= cells[axis])) return false;
      const low = Math.min(Math.floor(along), cells[axis] - 1);
      for (let corner = 0, made = 1 << axis; corner < made; corner++) {
        near[corner] += low * strides[axis];
        near[corner + made] = near[corner] + strides[axis];
        weights[corner + made] = weights[corner] * (along - low);
        weights[corner] -= weights[corner + made];
      }
    }
    return true;
  }

  /** The volume that a node stands for: a cell's, halved for each side of the grid that it lies on. */
  roomOf(node: number): number {
    const { cells, strides } = this;
    let room = this.cellVolume;
    for (let axis = 0; axis < cells.length; axis++)
      if ((Math.floor(node / strides[axis]) % (cells[axis] + 1)) % cells[axis] === 0) room /= 2;
    return room;
  }
}

function sumsAtNodes(system: System, positions: ArrayLike<number>, grid: TentGrid): Float64Array {
  const { count, dimensions, velocities, masses, fixed } = system;
  const { near, weights } = grid;
  const sums = new Float64Array(SUMS * grid.nodes);
  for (let particle = 0; particle < count; particle++) {
    if (fixed[particle] || !grid.locate(positions, particle)) continue;
    for (let corner = 0; corner < near.length; corner++) {
      const to = SUMS * near[corner];
      const mass = weights[corner] * masses[particle];
      sums[to + MASS] += mass;
      sums[to + SQUARES] += mass * mass;
      for (let axis = 0; axis < dimensions; axis++) {
        const speed = velocities[3 * particle + axis];
        sums[to + TWICE_ENERGY] += mass * speed * speed;
        sums[to + MOMENTUM + axis] += mass * speed;
      }
    }
  }
  return sums;
}

function pressuresAtNodes(sums: Float64Array, grid: TentGrid, dimensions: number): Float64Array {
  return new Float64Array(grid.nodes).map((_, node) => {
    const at = SUMS * node;
    const mass = sums[at + MASS];
    if (mass === 0) return 0;
    let random = sums[at + TWICE_ENERGY];
    for (let axis = 0; axis < dimensions; axis++) random -= sums[at + MOMENTUM + axis] ** 2 / mass;
    // Bessel's correction: the mean of a few takes up some of their random motion.
    const freedom = Math.max(0.5, 1 - sums[at + SQUARES] / (mass * mass));
    return Math.max(0, random) / (freedom * dimensions * grid.roomOf(node));
  });
}

/**
 * The kinetic pressure round each particle: that of the motion about the local mean, which is n k T in a gas. The forces
 * between particles add to the true pressure, and are left out. It is 0 beyond the bounds.
 */
export function localPressure(system: System, positions: ArrayLike<number>, { min, max }: Bounds): Float64Array {
  const { count, dimensions } = system;
  const pressures = new Float64Array(count);
  const sides = subtract(max, min).slice(0, dimensions);
  if (!sides.every((side) => side > 0)) return pressures;
  const grid = new TentGrid(min, sides, count);
  const atNodes = pressuresAtNodes(sumsAtNodes(system, positions, grid), grid, dimensions);
  const { near, weights } = grid;
  for (let particle = 0; particle < count; particle++) {
    if (!grid.locate(positions, particle)) continue;
    for (let corner = 0; corner < near.length; corner++) pressures[particle] += weights[corner] * atNodes[near[corner]];
  }
  return pressures;
}
