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
  vector,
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
  const share = sub(point, f32x4.floor(point));
  const at = field + cellOf(point, strides(row, slab));
  const face = mix(twoByTwo(at, row), twoByTwo(at + slab, row), allZ(share));
  const edge = mix(face, v128.shuffle<f32>(face, face, 2, 3, 2, 3), allY(share));
  return xOf(edge) + (yOf(edge) - xOf(edge)) * xOf(share);
}

/** Two pairs that are neighbours in x, interpolated in y and z. */
function pairsAt(at: usize, row: usize, slab: usize, y: v128, z: v128): v128 {
  return mix(mix(read(at), read(at + row), y), mix(read(at + slab), read(at + slab + row), y), z);
}

/** The impulse at the point last given to `shiftAt`. Each thread has its own. */
export let impulseThere: v128 = f32x4(0, 0, 0, 0);

/** Interpolates `Grid.flow` at a point of the tank. `row`, `slab`, `field` and `steps` are those of pairs. */
export function shiftAt(
  flow: usize,
  row: usize,
  slab: usize,
  field: usize,
  steps: v128,
  last: v128,
  point: v128,
): v128 {
  const centred = amongCentres(point, last);
  const wholeFace = f32x4.floor(point);
  const wholeCentre = f32x4.floor(centred);
  const face = sub(point, wholeFace);
  const centre = sub(centred, wholeCentre);
  const centreParts = i32x4.mul(integers(wholeCentre), steps);
  const toFace = i32x4.sub(i32x4.mul(integers(wholeFace), steps), centreParts);
  const at = flow + offsetOf(centreParts);

  const u = pairsAt(at + i32x4.extract_lane(toFace, 0), row, slab, allY(centre), allZ(centre));
  const v = pairsAt(at + field + i32x4.extract_lane(toFace, 1), row, slab, allY(face), allZ(centre));
  const w = pairsAt(at + 2 * field + i32x4.extract_lane(toFace, 2), row, slab, allY(centre), allZ(face));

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
  const steps = i32x4.shl(strides(grid.row, grid.slab), 1);
  const inside = clamp(point, all(0), xyz(add(last, all(0.999))));
  return shiftAt(grid.flow, 2 * grid.row, 2 * grid.slab, 2 * grid.field, steps, last, inside);
}
