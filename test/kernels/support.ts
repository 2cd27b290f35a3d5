// What the kernels' twins share. A cell is [i, j, k], and a face is the cell above it and an axis: [i, j, k, axis].
// Scenes here have cells of one metre, so that a scene's numbers are the kernels' own.
import { expect, onTestFinished } from 'vitest';
import { Team } from '../../src/compute/team.ts';
import { Random } from '../../src/core/random.ts';
import { assembleOn } from '../../src/worlds/liquid/assemble.ts';
import { BINARIES } from '../../src/worlds/liquid/kernels.generated.ts';
import { liquidSchema } from '../../src/worlds/liquid/schema.ts';
import { resolveSetting } from '../../src/worlds/liquid/setting.ts';
import { sphere, toMesh } from '../geometry/meshes.ts';

export const AXES = [0, 1, 2];
/** No row is a whole number of vectors, and the ceiling and the back wall lie inside the last cells. */
export const SIZE = [9, 6.6, 5.3];
export const BALL = { sphere: { center: [4.3, 2.4, 2.7], radius: 2.1 } };

export const range = (count) => Array.from({ length: count }, (_, n) => n);
export const sum = (items, term = (item) => item) => items.reduce((total, item, n) => total + term(item, n), 0);
export const largest = (items, term = (item) => item) =>
  items.reduce((top, item, n) => Math.max(top, term(item, n)), -Infinity);
export const clamp = (value, low = 0, high = 1) => Math.min(high, Math.max(low, value));
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
export const toBall = (point, { sphere } = BALL) => distance(point, sphere.center) - sphere.radius;

export const cellsOf = ([nx, ny, nz]) =>
  range(nx * ny * nz).map((n) => [n % nx, Math.floor(n / nx) % ny, Math.floor(n / (nx * ny))]);
export const isWithin = (counts, cell) => AXES.every((axis) => cell[axis] >= 0 && cell[axis] < counts[axis]);
export const moved = (entry, axis, by) => entry.with(axis, entry[axis] + by);
export const centreOf = (entry) => AXES.map((axis) => entry[axis] + (axis === entry[3] ? 0 : 0.5));
/** The cells below and above a face. */
export const cellsBeside = (face) => [moved(face.slice(0, 3), face[3], -1), face.slice(0, 3)];
/** A cell's six neighbours, each with the face between them and the sign of the way out. */
export const sidesOf = (cell) =>
  AXES.flatMap((axis) => [
    { axis, out: -1, other: moved(cell, axis, -1), face: [...cell, axis] },
    { axis, out: 1, other: moved(cell, axis, 1), face: [...moved(cell, axis, 1), axis] },
  ]);

/** The weight of a cell or a face at a point. Nearer a wall than the last centre, a point counts as at that centre. */
export const tent = (counts, entry, point) =>
  AXES.reduce((weight, axis) => {
    const place = axis === entry[3] ? point[axis] : clamp(point[axis] - 0.5, 0, counts[axis] - 1);
    return weight * Math.max(0, 1 - Math.abs(place - entry[axis]));
  }, 1);

/** Draws numbers that a 32-bit float holds exactly. */
export function dice(seed = 1) {
  const random = new Random(seed);
  return (low = 0, high = 1) => Math.fround(low + (high - low) * random.uniform());
}

/** A field in memory as a function of its entries, with `set(entries, valueOf)`, and `copy(entries)` to keep them. */
export function fieldIn(heap, block, address, bytes = 4) {
  const placeOf = ([i, j, k, axis = 0]) =>
    address + (bytes / 4) * (4 * i + block.row * j + block.slab * k + block.field * axis);
  const view = (entry) => (bytes === 1 ? heap.u8 : heap.f32)(placeOf(entry), 1);
  const read = (entry) => view(entry)[0];
  read.set = (entries, valueFor) => {
    for (const entry of entries) view(entry)[0] = valueFor(entry);
  };
  read.copy = (entries) => tableOf(entries, read);
  return read;
}

/** A function that remembers its values at some entries, and is zero at the rest. */
export function tableOf(entries, valueFor) {
  const values = new Map(entries.map((entry) => [String(entry), valueFor(entry)]));
  return (entry) => values.get(String(entry)) ?? 0;
}

/** Compares numbers, or arrays of them, at every entry, and shows the first few that differ. */
export function expectMatch(entries, kernel, twin, tolerance = 1e-5) {
  expect(entries.length).toBeGreaterThan(0);
  const misses = entries
    .map((entry, n) => ({ entry, kernel: [kernel(entry, n)].flat(), twin: [twin(entry, n)].flat() }))
    .filter(({ kernel, twin }) => !twin.every((value, n) => Math.abs(kernel[n] - value) <= tolerance));
  expect(misses.slice(0, 3), `${misses.length} of ${entries.length} differ`).toEqual([]);
}

export async function startTeam(threads = 1) {
  const team = await Team.start(BINARIES, threads);
  onTestFinished(() => team.dispose());
  return team;
}

/** Every part of a world. Any mesh file is a ball of radius 1. */
export async function assembled(team, fields) {
  const { size = SIZE } = fields;
  const scene = liquidSchema.parse({ version: 1, kind: 'liquid', size, resolution: Math.max(...size), ...fields });
  const context = { threads: team.threads, warn() {}, loadModel: async () => [toMesh(sphere(1, 32))] };
  return assembleOn(team, await resolveSetting(scene, context), context);
}

const FIELDS = 'solid room open wallFlux mass fill phi velocity inflow pressure excess relief'.split(' ');

/** A world's parts, its cells and faces, and each field of its grid by name. */
export async function bench(fields = {}, threads = 1) {
  const parts = await assembled(await startTeam(threads), fields);
  const { team, grid } = parts;
  const { counts } = grid.block;
  const field = (address, bytes) => fieldIn(team.heap, grid.block, address, bytes);
  return {
    ...parts,
    ...Object.fromEntries(FIELDS.map((name) => [name, field(grid[name])])),
    impulse: field(grid.flow, 8),
    shift: field(grid.flow + 4, 8),
    known: field(grid.known, 1),
    field,
    run: team.together,
    counts,
    cells: cellsOf(counts),
    faces: AXES.flatMap((axis) => cellsOf(moved(counts, axis, 1)).map((cell) => [...cell, axis])),
  };
}

const pointInTank = (roll, size = SIZE) => size.map((side) => roll(0.02, side - 0.02));

export const randomParticles = (roll, count) =>
  range(count).map((id) => ({
    id,
    position: pointInTank(roll),
    velocity: AXES.map(() => roll(-2, 2)),
    mass: roll(0.02, 0.125),
  }));

/** Replaces a world's particles, and does not sort them. */
export function putParticles({ team: { heap }, carrier: { particles } }, list) {
  particles.makeRoom(list.length);
  particles.count = list.length;
  list.forEach(({ id, position, velocity, mass }, n) => {
    heap.f32(particles.positions + 16 * n, 3).set(position);
    heap.u32(particles.positions + 16 * n, 4)[3] = id;
    heap.f32(particles.velocities + 16 * n, 4).set([...velocity, mass]);
  });
}

export const particlesOf = ({ team: { heap }, carrier: { particles } }) =>
  range(particles.count).map((n) => ({
    id: heap.u32(particles.positions + 16 * n, 4)[3],
    position: [...heap.f32(particles.positions + 16 * n, 3)],
    velocity: [...heap.f32(particles.velocities + 16 * n, 3)],
    mass: heap.f32(particles.velocities + 16 * n, 4)[3],
  }));
