// Stepping a world in a test, and summing up what it holds.
import { onTestFinished } from 'vitest';
import { createWorld } from '../../src/index.node.ts';

/** A world on one thread, which is disposed of when the test ends. */
export async function openWorld(scene, options = {}) {
  const world = await createWorld(scene, { threads: 1, onWarning: () => {}, ...options });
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
