// Finding and interpolating entries of the fields that structs.ts describes.
import {
  add,
  all,
  allX,
  allY,
  allZ,
  clamp,
  integers,
  mix,
  offsetOf,
  read,
  sub,
  times,
  unit,
  vector,
  write,
  xOf,
  xyz,
  yOf,
} from '../../../compute/kernels/lanes';
import { Grid } from './structs';

export function cellAt(grid: Grid, i: i32, j: i32, k: i32): usize {
  return 4 * usize(i) + grid.row * usize(j) + grid.slab * usize(k);
}

/** The end of a sweep over plane k that takes in the faces on the far walls. */
export function planeEnd(grid: Grid, k: i32): usize {
  return cellAt(grid, 0, grid.ny + 1, k);
}

export function strideOf(grid: Grid, axis: i32): usize {
  return axis === 0 ? 4 : axis === 1 ? grid.row : grid.slab;
}

export function strides(row: usize, slab: usize): v128 {
  return i32x4(4, i32(row), i32(slab), 0);
}

export function centreOf(i: i32, j: i32, k: i32): v128 {
  return vector(f32(i) + 0.5, f32(j) + 0.5, f32(k) + 0.5);
}

export function faceCentre(axis: i32, i: i32, j: i32, k: i32): v128 {
  return sub(centreOf(i, j, k), times(unit(axis), 0.5));
}

export function lastCell(grid: Grid): v128 {
  return vector(f32(grid.nx - 1), f32(grid.ny - 1), f32(grid.nz - 1));
}

/** The offset of the cell that holds a point of the tank. */
export function cellOf(point: v128, steps: v128): usize {
  return offsetOf(i32x4.mul(integers(f32x4.floor(point)), steps));
}

/** A point in coordinates whose integers are cell centres. Clamping it makes each wall a mirror. */
export function amongCentres(point: v128, last: v128): v128 {
  return clamp(sub(point, all(0.5)), all(0), last);
}

export function tally(tallies: usize, plane: i32, slot: i32, value: f64): void {
  store<f64>(tallies + 32 * usize(plane) + 8 * usize(slot), value);
}

function twoByTwo(address: usize, row: usize): v128 {
  return v128.load_lane<u64>(address + row, v128.load_zero<u64>(address), 1);
}

/** Trilinear interpolation at a point whose integers are the field's entries. */
export function interpolate(field: usize, row: usize, slab: usize, point: v128): f32 {
  const share = fraction(point);
  const at = field + cellOf(point, strides(row, slab));
  const face = mix(twoByTwo(at, row), twoByTwo(at + slab, row), allZ(share));
  const edge = mix(face, v128.shuffle<f32>(face, face, 2, 3, 2, 3), allY(share));
  return xOf(edge) + (yOf(edge) - xOf(edge)) * xOf(share);
}

/** Two pairs that are neighbours in x, interpolated in y and z. */
function pairsAt(at: usize, row: usize, slab: usize, y: v128, z: v128): v128 {
  return mix(mix(read(at), read(at + row), y), mix(read(at + slab), read(at + slab + row), y), z);
}

function pairSteps(grid: Grid): v128 {
  return i32x4.shl(strides(grid.row, grid.slab), 1);
}

function flowFields(grid: Grid): v128 {
  return i32x4(i32(grid.flow), i32(grid.flow + 2 * grid.field), i32(grid.flow + 4 * grid.field), 0);
}

/**
 * For each axis, the address in `Grid.flow` of the lowest of the eight faces round a point of the tank. The last lane is
 * twice the offset of the lowest of the eight cell centres.
 */
function facesAt(point: v128, last: v128, steps: v128, fields: v128): v128 {
  const centres = i32x4.mul(integers(f32x4.floor(amongCentres(point, last))), steps);
  const faces = i32x4.mul(integers(f32x4.floor(point)), steps);
  const own = i32x4.add(v128.shuffle<i32>(faces, v128.shuffle<i32>(centres, centres, 0, 0, 0, 0), 0, 1, 2, 7), fields);
  const next = v128.shuffle<i32>(centres, centres, 1, 2, 0, 1);
  return i32x4.add(i32x4.add(own, next), v128.shuffle<i32>(centres, centres, 2, 0, 1, 2));
}

export function fraction(point: v128): v128 {
  return sub(point, f32x4.floor(point));
}

/** The impulse at the point last given to `shiftAt`. Each thread has its own. */
export let impulseThere: v128 = f32x4(0, 0, 0, 0);

/** Interpolates `Grid.flow` at a point, from the three addresses of `facesAt`. `row` and `slab` are those of pairs. */
export function shiftAt(atU: usize, atV: usize, atW: usize, row: usize, slab: usize, last: v128, point: v128): v128 {
  const face = fraction(point);
  const centre = fraction(amongCentres(point, last));
  const u = pairsAt(atU, row, slab, allY(centre), allZ(centre));
  const v = pairsAt(atV, row, slab, allY(face), allZ(centre));
  const w = pairsAt(atW, row, slab, allY(centre), allZ(face));

  const uv = mix(
    v128.shuffle<f32>(u, v, 0, 4, 1, 5),
    v128.shuffle<f32>(u, v, 2, 6, 3, 7),
    allPairs(v128.shuffle<f32>(face, centre, 0, 4, 1, 5)),
  );
  const ww = mix(w, v128.shuffle<f32>(w, w, 2, 3, 2, 3), allX(centre));
  impulseThere = v128.shuffle<f32>(uv, ww, 0, 1, 4, 5);
  return xyz(v128.shuffle<f32>(uv, ww, 2, 3, 5, 5));
}

function allPairs(value: v128): v128 {
  return v128.shuffle<f32>(value, value, 0, 1, 0, 1);
}

/** `shiftAt` for any point, where speed matters less. */
export function shiftNear(grid: Grid, point: v128): v128 {
  const last = lastCell(grid);
  const inside = clamp(point, all(0), xyz(add(last, all(0.999))));
  const faces = facesAt(inside, last, pairSteps(grid), flowFields(grid));
  const atU = i32x4.extract_lane(faces, 0);
  const atV = i32x4.extract_lane(faces, 1);
  return shiftAt(atU, atV, i32x4.extract_lane(faces, 2), grid.row * 2, grid.slab * 2, last, inside);
}

/** Bytes of particles that are located at a time. grid.ts reserves this much for each plane. */
export const BATCH: usize = 4096;

/**
 * Works out `facesAt` for the points from offset `first` up to `stop`, and returns an array of them with the same offsets.
 * A loop that reads its addresses from memory runs half as fast again as one that waits for each to be worked out.
 */
export function locateBatch(grid: Grid, plane: i32, points: usize, first: usize, stop: usize): usize {
  const addresses = grid.batches + BATCH * usize(plane) - first;
  const last = lastCell(grid);
  const steps = pairSteps(grid);
  const fields = flowFields(grid);
  for (let n = first; n < stop; n += 16) write(addresses + n, facesAt(xyz(read(points + n)), last, steps, fields));
  return addresses;
}
