import type { ProbeFacts, Quantity, Readings } from '../../core/probe.ts';
import type { Stage, Volume } from '../../core/take.ts';
import type { Bounds } from '../../core/vector.ts';
import type { Draft } from '../document.ts';

export interface Script extends Pick<Draft, 'scene' | 'files'> {
  /** A liquid is given a ball to be pushed through it. */
  hasPaddle?: boolean;
}

/** What stays the same through a run. */
export interface RunFacts extends Pick<ProbeFacts, 'tools' | 'units' | 'size'>, Pick<Stage, 'fps' | 'view'> {
  /** Of the overlays that it can show. */
  legends: Partial<ProbeFacts['legends']>;
  /** Where it runs, if there is a choice. */
  device?: string;
  /** Whether it stands on a floor, lies in the XY plane, or floats in space. */
  setting: 'floor' | 'plane' | 'space';
  cell?: NonNullable<Stage['swarm']>['cell'];
}

/** One frame. The worker adds what is needed to draw that frame again. */
export interface Moment {
  frame: number;
  /** What simulating it took, without measuring or drawing. */
  milliseconds: number;
  /** What keeping it costs. With `Infinity`, only the newest frame is kept. */
  bytes: number;
  /** The space to frame. */
  bounds: Bounds;
  /** All so far. */
  warnings: string[];
  readings?: Readings;
  /** Its image is closed when the frame is forgotten. */
  volume?: Volume;
  /** Nearly all readings are no larger. */
  tops?: Record<Quantity, number>;
  /** So far: the pressure solves' mean residual, and the mean error in velocity of a model's hits. */
  residual?: number;
  hitError?: number;
}

export interface Overlay {
  quantity: Quantity;
  /** The value at the top of the colour scale. */
  top: number;
}
