import { afterAll, beforeAll } from 'vitest';
import { findAdapter, Gpu } from '../../src/compute/gpu/device.ts';
import { nodeGpu } from '../../src/workflows/node-gpu.ts';
import { open } from '../liquid/support.ts';
import { lacks } from '../support/needs.ts';
import { largest, mean, triples } from '../support/worlds.ts';
import { offerSoftwareAdapter } from './software.ts';

offerSoftwareAdapter();
const adapter = await nodeGpu()
  .then(findAdapter)
  .catch(() => undefined);
export const lacksGpu = lacks('a WebGPU adapter', Boolean(adapter));

/** Keeps the device open through a suite, so that each shader is compiled once. Gives a function that gives it. */
export function keepDevice(threads = undefined) {
  let gpu: Gpu;
  beforeAll(async () => {
    const adapter = await findAdapter(await nodeGpu());
    gpu = await Gpu.open({ ...adapter, threads: threads ?? adapter.threads }, 0);
  });
  afterAll(() => gpu.close());
  return () => gpu;
}

export const openOnGpu = (fields, options = {}) => open({ ...fields, device: 'gpu' }, options);

/** Advances to a time, and returns what `measure` gives at each frame on the way. */
export async function advanceTo(world, time, measure = () => {}) {
  const seen = [];
  while (world.time < time - 1e-9) {
    await world.advance();
    seen.push(measure(world));
  }
  return seen;
}

export function middleOf(world) {
  const places = triples(world.points().positions);
  return [0, 1, 2].map((axis) => mean(places.map((place) => place[axis])));
}

/** The furthest that a measure of a scene on the GPU gets from the same on the CPU. */
export async function gapFromCpu(scene, time, measure = middleOf, options = {}) {
  const [found, wanted] = [await openOnGpu(scene, options), await open(scene, options)];
  const [here, there] = [await advanceTo(found, time, measure), await advanceTo(wanted, time, measure)];
  const gaps = here.map((values, n) => Math.hypot(...values.map((part, axis) => part - there[n][axis])));
  return { gap: largest(gaps), found, wanted };
}
