import { onTestFinished } from 'vitest';
import { createWorld } from '../../src/index.node.ts';
import { momentsOf, volumeOf } from '../support/mesh.ts';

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

export function triples(values) {
  const found = [];
  for (let at = 0; at < values.length; at += 3) found.push([values[at], values[at + 1], values[at + 2]]);
  return found;
}

export const largest = (values) => values.reduce((top, value) => Math.max(top, value), -Infinity);
export const smallest = (values) => -largest(values.map((value) => -value));
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export const placesOf = (world) => triples(world.points().positions);
export const verticesOf = (world) => triples(world.surface().positions);
export const speedsOf = (world) => triples(world.points().velocities).map(([x, y, z]) => Math.sqrt(x * x + y * y + z * z));
export const enclosed = (world) => volumeOf(world.surface());

/** The centroid of what the surface encloses. */
export function centroidOf(world) {
  const { volume, moment } = momentsOf(world.surface());
  return moment.map((part) => part / volume);
}

export const objOf = (triangles) =>
  triangles.map((corners) => `${corners.map((corner) => `v ${corner.join(' ')}\n`).join('')}f -3 -2 -1\n`).join('');
