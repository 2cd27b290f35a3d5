import { clamp } from '../../../core/numbers.ts';
import type { Vec2 } from '../../../core/vector.ts';
import type { Pixel, Project } from '../paths.tsx';
import type { Layout } from './layout.ts';

/** How the user has zoomed, and moved the picture, in metres from the table's centre. */
export interface Zoom {
  factor: number;
  shift: Vec2;
}

export const WHOLE: Zoom = { factor: 1, shift: [0, 0] };
export const MOST_ZOOM = 16;
/** The width of the rail, in spans of the table. */
export const RAIL = 0.03;

/** Between the cloth and the pixels of the plan. */
export interface Lens {
  /** Pixels in a metre. */
  scale: number;
  project: Project;
  toPixel(point: Vec2): Pixel;
  toCloth(pixel: Pixel): Vec2;
}

export function lensOf({ centre, size, span }: Layout, [width, height]: Pixel, { factor, shift }: Zoom): Lens {
  const margin = 4 * RAIL * span;
  const scale = factor * Math.min(width / (size[0] + margin), height / (size[1] + margin));
  const [midX, midY] = [centre[0] + shift[0], centre[1] + shift[1]];
  const toPixel = ([x, y]: Vec2): Pixel => [width / 2 + scale * (x - midX), height / 2 - scale * (y - midY)];
  return {
    scale,
    toPixel,
    project: ([x, , z]) => toPixel([x, -z]),
    toCloth: ([x, y]) => [midX + (x - width / 2) / scale, midY - (y - height / 2) / scale],
  };
}

/** A zoom in which the table cannot be lost from view. */
export function within({ size }: Layout, wanted: number, shift: Vec2): Zoom {
  const factor = clamp(wanted, 1, MOST_ZOOM);
  const room = (1 - 1 / factor) / 2;
  return { factor, shift: shift.map((by, axis) => clamp(by, -room * size[axis], room * size[axis])) as Vec2 };
}

/** Closer by `step`, with a point of the cloth staying where it is in the picture. */
export function zoomed(layout: Layout, { factor, shift }: Zoom, step: number, about?: Vec2): Zoom {
  const share = 1 - factor / clamp(factor * step, 1, MOST_ZOOM);
  const next = shift.map((by, axis) => (about ? by + share * (about[axis] - layout.centre[axis] - by) : by));
  return within(layout, factor * step, next as Vec2);
}
