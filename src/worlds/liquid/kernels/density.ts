// The function on the `Lattice` whose zero is the visible surface.
//
// Density is blurred twice. The wide blur is ½ at the surface of a body of liquid, and is flat where the body is calm,
// but it loses sheets and threads. Those are where the narrow blur stands well above the wide one.
import {
  add,
  all,
  allW,
  clamp,
  clampUnit,
  div,
  least,
  mix,
  most,
  mul,
  read,
  sub,
  times,
  total,
  vector,
  write,
  xOf,
  xyz,
  yOf,
  zOf,
} from '../../../compute/kernels/lanes';
import { amongCentres, cellAt, cellOf, fraction, interpolate, lastCell, strides, tally } from './cells';
import { distanceToAny } from './shapes';
import { firstInPlane } from './sort';
import { spreadMass } from './splat';
import { Grid, Lattice } from './structs';

/** How far the narrow blur must stand above the wide one in a sheet. */
const THINNEST: f32 = 0.13;
/** The rise of the wide blur across one cell at a flat surface. */
const SLOPE: f32 = 0.32;
/** The surface runs this far into obstacles, so that no gap shows. */
const OVERLAP: f32 = 0.05;
/** A particle is no droplet where the wide blur is above this, since a surface is close by. */
const DROPLET_DENSITY: f32 = 0.2;

export function nodeAt(lattice: Lattice, i: i32, j: i32, k: i32): usize {
  return usize(4 * i) + lattice.row * usize(j) + lattice.slab * usize(k);
}

export function nodePoint(lattice: Lattice, i: i32, j: i32, k: i32): v128 {
  return mul(lattice.spacing, vector(f32(i), f32(j), f32(k)));
}

function amongNodes(lattice: Lattice, point: v128): v128 {
  return div(xyz(point), f32x4.replace_lane(lattice.spacing, 3, 1));
}

/** The share of the space round a node that is outside the obstacles. */
export function openShare(clearance: v128): v128 {
  return clamp(add(all(0.5), add(clearance, clearance)), all(0), all(1));
}

/** Items are planes from k0. Writes `Lattice.clearance` in a block of nodes. */
export function measureClearance(
  begin: i32,
  end: i32,
  lattice: Lattice,
  i0: i32,
  j0: i32,
  k0: i32,
  i1: i32,
  j1: i32,
  shapes: usize,
  shapeCount: i32,
): void {
  for (let k = k0 + begin; k < k0 + end; k++)
    for (let j = j0; j < j1; j++)
      for (let i = i0; i < i1; i++) {
        const distance = distanceToAny(shapes, shapeCount, nodePoint(lattice, i, j, k), 0);
        store<f32>(lattice.clearance + nodeAt(lattice, i, j, k), min(distance, 1));
      }
}

/** Items are planes. Copies one field to another, or clears it if `from` is zero. */
export function copyPlanes(begin: i32, end: i32, from: usize, to: usize, slab: usize): void {
  const at = slab * usize(begin);
  if (from === 0) memory.fill(to + at, 0, slab * usize(end - begin));
  else memory.copy(to + at, from + at, slab * usize(end - begin));
}

/** Items are as in `splatParticles`. Adds the particles' masses to `Lattice.narrow`. */
export function splatDensity(
  begin: i32,
  end: i32,
  parity: i32,
  grid: Grid,
  lattice: Lattice,
  positions: usize,
  velocities: usize,
  starts: usize,
): void {
  const steps = strides(lattice.row, lattice.slab);
  for (let item = begin; item < end; item++) {
    const k = 4 * item + 2 * parity;
    const stop = firstInPlane(starts, grid.ny, min(k + 2, grid.nz));
    for (let n = firstInPlane(starts, grid.ny, min(k, grid.nz)); n < stop; n += 16) {
      const node = amongNodes(lattice, read(positions + n));
      const mass = allW(read(velocities + n));
      spreadMass(lattice.narrow + cellOf(node, steps), lattice.row, lattice.slab, mass, fraction(node));
    }
  }
}

/** The volume that each node of a row stands for. One on a wall has half, and the row's two ends are left to callers. */
function volumeInRow(lattice: Lattice, j: i32, k: i32): f32 {
  const walls = i32(j === 0 || j === lattice.ny - 1) + i32(k === 0 || k === lattice.nz - 1);
  return (xOf(lattice.spacing) * yOf(lattice.spacing) * zOf(lattice.spacing)) / f32(1 << walls);
}

/** Items are planes. Turns the masses in `Lattice.narrow` into the liquid's share of the open space. */
export function divideByVolume(begin: i32, end: i32, lattice: Lattice): void {
  for (let k = begin; k < end; k++)
    for (let j = 0; j < lattice.ny; j++) {
      const volume = volumeInRow(lattice, j, k);
      const first = nodeAt(lattice, 0, j, k);
      const last = nodeAt(lattice, lattice.nx - 1, j, k);
      for (let at = first; at <= last; at += 16) {
        const room = times(most(all(0.25), openShare(read(lattice.clearance + at))), volume);
        write(lattice.narrow + at, div(read(lattice.narrow + at), room));
      }
      store<f32>(lattice.narrow + first, 2 * load<f32>(lattice.narrow + first));
      store<f32>(lattice.narrow + last, 2 * load<f32>(lattice.narrow + last));
    }
}

/** Interpolates with little weight on cells inside a wall, which may have the level of its other side. */
function levelBesideWall(grid: Grid, point: v128): f32 {
  const first = cellOf(point, strides(grid.row, grid.slab));
  let sum: f32 = 0;
  let weights: f32 = 0;
  for (let corner = 0; corner < 8; corner++) {
    const i = corner & 1;
    const j = (corner >> 1) & 1;
    const at = first + cellAt(grid, i, j, corner >> 2);
    const shares = f32x4.abs(sub(vector(f32(i === 0), f32(j === 0), f32(corner < 4)), fraction(point)));
    const weight = xOf(shares) * yOf(shares) * zOf(shares) * (load<f32>(grid.room + at) > 0.4 ? 1 : 0.01);
    sum += weight * load<f32>(grid.phi + at);
    weights += weight;
  }
  return sum / weights;
}

/** Items are planes. Writes to `Lattice.narrow` a density that has the level set's surface. */
export function sampleLevelSet(begin: i32, end: i32, grid: Grid, lattice: Lattice): void {
  for (let k = begin; k < end; k++)
    for (let j = 0; j < lattice.ny; j++)
      for (let i = 0; i < lattice.nx; i++) {
        const point = amongCentres(nodePoint(lattice, i, j, k), lastCell(grid));
        const at = nodeAt(lattice, i, j, k);
        const isClear = load<f32>(lattice.clearance + at) >= 1;
        const phi = isClear ? interpolate(grid.phi, grid.row, grid.slab, point) : levelBesideWall(grid, point);
        store<f32>(lattice.narrow + at, clampUnit(0.5 - SLOPE * phi));
      }
}

/** Items are particles. Writes to `marks` 1 for each that the surface will miss, and 0 for the rest. */
export function findDroplets(begin: i32, end: i32, lattice: Lattice, positions: usize, marks: usize): void {
  for (let n = usize(begin); n < usize(end); n++) {
    const node = amongNodes(lattice, read(positions + 16 * n));
    const wide = interpolate(lattice.wide, lattice.row, lattice.slab, node);
    const isAlone =
      wide < DROPLET_DENSITY && interpolate(lattice.narrow, lattice.row, lattice.slab, node) - wide < THINNEST;
    store<u8>(marks + n, u8(isAlone));
  }
}

function insideAt(lattice: Lattice, at: usize, smoothing: f32, swell: f32): v128 {
  const narrow = read(lattice.narrow + at);
  const wide = read(lattice.wide + at);
  const body = add(mix(narrow, wide, all(smoothing)), all(SLOPE * swell - 0.5));
  return most(body, sub(sub(narrow, wide), all(THINNEST)));
}

function enclosedAt(lattice: Lattice, at: usize, smoothing: f32, swell: f32): v128 {
  const inside = times(insideAt(lattice, at, smoothing, swell), 2 / SLOPE);
  return mul(openShare(read(lattice.clearance + at)), clamp(add(all(0.5), inside), all(0), all(1)));
}

/** Items are planes. Tallies the volume that `findInside` would enclose. */
export function measureEnclosed(begin: i32, end: i32, lattice: Lattice, smoothing: f32, swell: f32): void {
  for (let k = begin; k < end; k++) {
    let volume: f64 = 0;
    for (let j = 0; j < lattice.ny; j++) {
      const first = nodeAt(lattice, 0, j, k);
      const last = nodeAt(lattice, lattice.nx - 1, j, k);
      let sum = all(0);
      for (let at = first; at <= last; at += 16) sum = add(sum, enclosedAt(lattice, at, smoothing, swell));
      const ends = xOf(add(enclosedAt(lattice, first, smoothing, swell), enclosedAt(lattice, last, smoothing, swell)));
      volume += (total(sum) - 0.5 * f64(ends)) * f64(volumeInRow(lattice, j, k));
    }
    tally(lattice.tallies, k, 0, volume);
  }
}

/** Items are planes. Replaces `Lattice.wide` with the function. Bodies of liquid are grown by `swell` cells. */
export function findInside(begin: i32, end: i32, lattice: Lattice, smoothing: f32, swell: f32): void {
  for (let at = lattice.slab * usize(begin); at < lattice.slab * usize(end); at += 16) {
    const limit = add(read(lattice.clearance + at), all(OVERLAP));
    write(lattice.wide + at, least(insideAt(lattice, at, smoothing, swell), limit));
  }
}
