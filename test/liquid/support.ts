import { onTestFinished } from 'vitest';
import { createWorld } from '../../src/index.node.ts';
import { trianglesOf, volumeOf } from '../support/mesh.ts';

export const G = 9.81;
export const METHODS = ['flip', 'grid'];

export const box = (min, max, rest = {}) => ({ box: { min, max, ...rest } });
export const ball = (center, radius) => ({ sphere: { center, radius } });
export const sceneOf = (fields) => ({ version: 1, kind: 'liquid', resolution: 24, ...fields });

/** A world that is disposed of when the test ends. */
export async function open(fields, options = {}) {
  const world = await createWorld(sceneOf(fields), { threads: 1, onWarning: () => {}, ...options });
  onTestFinished(() => world.dispose());
  return world;
}

/** Steps up to a time, and returns what `measure` gives at each frame on the way. */
export function play(world, time, measure = () => {}) {
  const seen = [];
  while (world.time < time - 1e-9) {
    world.step();
    seen.push(measure(world));
  }
  return seen;
}

export const triples = (values) =>
  Array.from({ length: values.length / 3 }, (_, n) => [values[3 * n], values[3 * n + 1], values[3 * n + 2]]);

export const largest = (values) => values.reduce((top, value) => Math.max(top, value), -Infinity);
export const smallest = (values) => -largest(values.map((value) => -value));
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export const placesOf = (world) => triples(world.points().positions);
export const verticesOf = (world) => triples(world.surface().positions);
export const speedsOf = (world) => triples(world.points().velocities).map((velocity) => Math.hypot(...velocity));
export const enclosed = (world) => volumeOf(world.surface());

/** The centroid of what the surface encloses. */
export function centroidOf(world) {
  const moment = [0, 0, 0];
  let volume = 0;
  for (const corners of trianglesOf(world.surface())) {
    const cone = volumeOf({ positions: corners.flat(), indices: [0, 1, 2] });
    volume += cone;
    for (const axis of [0, 1, 2]) moment[axis] += (cone * (corners[0][axis] + corners[1][axis] + corners[2][axis])) / 4;
  }
  return moment.map((part) => part / volume);
}

export const objOf = (triangles) =>
  triangles.map((corners) => `${corners.map((corner) => `v ${corner.join(' ')}\n`).join('')}f -3 -2 -1\n`).join('');
