// How a person touches a running world, and what can be read from it. A world that is only read keeps its bytes.
import type { Hand, Tool } from './hand.ts';

export type Quantity = 'velocity' | 'force' | 'pressure' | 'energy';

interface Legend {
  title: string;
  unit: string;
}

/** The state at some places: particles, vertices, or the cells that hold liquid. */
export interface Readings {
  /** In ascending order. Without them the places are the same in every frame, and count from 0. */
  ids?: Uint32Array;
  /** x, y, z for each place, as are `velocity` and `force`. */
  positions: Float32Array;
  velocity: Float64Array;
  force: Float64Array;
  pressure: Float64Array;
  /** Kinetic. */
  energy: Float64Array;
  /** Over the whole world. */
  totals: { kinetic: number; potential: number };
}

/** What stays the same through a run. */
export interface ProbeFacts {
  tools: Tool[];
  legends: Record<Quantity, Legend>;
  /** Of the totals, and of positions. */
  units: { energy: string; length: string };
  /** The size of the problem, such as `32 × 20 × 14 cells`. */
  size: string;
  /** The side of the cube that a place stands for, where places are cells. */
  spacing?: number;
  /** The place that each vertex of a deformation follows. */
  sources?: Uint32Array;
}

export interface Probe {
  readonly facts: ProbeFacts;
  /** Advances the world by a frame, in place of its `step`. */
  advance(hand?: Hand): void;
  read(): Readings;
}
