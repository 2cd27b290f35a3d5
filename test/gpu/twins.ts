// Runs a step on both devices, a stage at a time, and reads their fields in one layout.

import { expect } from 'vitest';
import { open } from '../liquid/support.ts';
import { largest } from '../support/worlds.ts';
import { openOnGpu } from './support.ts';

function fromHalf(bits) {
  const [sign, power, digits] = [bits >> 15 ? -1 : 1, (bits >> 10) & 31, bits & 1023];
  return sign * (power === 0 ? digits * 2 ** -24 : (1024 + digits) * 2 ** (power - 25));
}

export async function openTwins(scene, options = {}) {
  const [onGpu, onCpu] = [await openOnGpu(scene, options), await open(scene, options)];
  const { driver } = onGpu.parts;
  const { parts, solver } = onCpu.usable();
  const { layout, offsets, stores } = driver.memory;
  const { grid } = parts;
  const { origin, strides } = layout.levels[0];
  const places = Array.from({ length: grid.nx * grid.ny * grid.nz }, (_, n) => [
    n % grid.nx,
    Math.floor(n / grid.nx) % grid.ny,
    Math.floor(n / (grid.nx * grid.ny)),
  ]);
  const gpuCells = places.map(([i, j, k]) => origin + i + j * strides[1] + k * strides[2]);
  const cpuCells = places.map(([i, j, k]) => i + (j * grid.row + k * grid.slab) / 4);
  let stages = [];
  return {
    onGpu,
    onCpu,
    parts,
    driver,
    grid,
    offsets,
    plane: layout.plane,
    /** Gives the CPU the GPU's particles, so that both start the next step alike. */
    shareParticles() {
      const [from, to] = [onGpu.parts, parts].map(({ team, carrier: { particles } }) =>
        [particles.positions, particles.velocities].map((array) => team.heap.u32(array, 4 * particles.count)),
      );
      expect(to[0].length).toBe(from[0].length);
      for (const array of [0, 1]) to[array].set(from[array]);
      parts.carrier.particles.sort();
    },
    /** Gives the CPU's description of the step. */
    begin(dt) {
      const { time } = onCpu;
      const plan = driver.planner.plan(time, time + dt);
      driver.upload(plan);
      stages = driver.stages.ofStep(plan, { iterations: 12, secondSolve: true });
      return solver.describeStep(time, time + dt);
    },
    run: (...names) => driver.submit(stages.filter(([name]) => names.includes(name))),
    /** One of every `width` floats, or halves, in a plane that starts at entry `start`. */
    async gpu(name, start = 0, { width = 1, part = 0, halves = false } = {}) {
      const values = new (halves ? Uint16Array : Float32Array)(await stores[name].read());
      return gpuCells.map((cell) => values[width * (start + cell) + part]).map(halves ? fromHalf : Number);
    },
    cpu(address, { width = 1, part = 0 } = {}, { team } = parts) {
      const values = team.heap.f32(address, width * (cpuCells.at(-1) + 1));
      return cpuCells.map((cell) => values[width * cell + part]);
    },
  };
}

/** The largest difference, as a share of the largest value, must be small, and the values must not all be zero. */
export function expectAlike(name, found, wanted, tolerance, where = undefined) {
  const heeded = [...wanted.keys()].filter((n) => where?.[n] ?? true);
  const peak = largest(heeded.map((n) => Math.abs(wanted[n])));
  expect.soft(peak, `${name} is all zero`).toBeGreaterThan(0);
  expect.soft(largest(heeded.map((n) => Math.abs(found[n] - wanted[n]))) / peak, name).toBeLessThan(tolerance);
}
