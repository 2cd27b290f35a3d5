// Puts the obstacles on the grid. Each kernel works on the block of cells from (i0, j0, k0) up to i1 and j1, and its
// items are planes counted from k0, so a moving obstacle costs only the cells near it.
import { add, along, clampUnit, vector } from '../../../compute/kernels/lanes';
import { cellAt } from './cells';
import { distanceToAny } from './shapes';
import { Grid } from './structs';

/** Every eighth of a cell is wholly on one side of the obstacles if the cell's lowest corner is this far from them. */
const CLEAR_OF_EIGHTHS: f32 = 1.6;
/** The same for all the eighths from which a cell gathers mass. */
const CLEAR_OF_ROOM: f32 = 2.5;

/** The centre of an eighth of the cell whose lowest corner is `corner`. Bits 0, 1 and 2 choose the half in x, y and z. */
export function eighthCentre(corner: v128, eighth: i32): v128 {
  const halves = vector(0.5 * f32(eighth & 1), 0.25 * f32(eighth & 2), 0.125 * f32(eighth & 4));
  return add(add(corner, halves), vector(0.25, 0.25, 0.25));
}

/** Writes `Grid.solid` and `Grid.eighths`. */
export function measureSolids(
  begin: i32,
  end: i32,
  grid: Grid,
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
        const at = cellAt(grid, i, j, k);
        const corner = vector(f32(i), f32(j), f32(k));
        const distance = distanceToAny(shapes, shapeCount, corner, 0);
        store<f32>(grid.solid + at, distance);
        if (shapeCount === 0) continue;
        if (abs(distance) > CLEAR_OF_EIGHTHS) store<i64>(grid.eighths + 2 * at, distance > 0 ? -1 : 0);
        else
          for (let eighth = 0; eighth < 8; eighth++) {
            const outside = clampUnit(0.5 + 2 * distanceToAny(shapes, shapeCount, eighthCentre(corner, eighth), 0));
            store<u8>(grid.eighths + 2 * at + usize(eighth), u8(255 * outside + 0.5));
          }
      }
}

/** Along one axis, the mass that cell `index` gathers from the part of half-cell `half` that is in the tank. */
function gathered(index: i32, half: i32, cells: i32, size: f32): f32 {
  const width: f32 = half < 0 ? 0 : 0.5 * clampUnit(2 * size - f32(half));
  const middle: f32 = min<f32>(max<f32>((f32(half) + width - 1) / 2, 0), f32(cells - 1));
  return width * clampUnit(1 - abs(middle - f32(index)));
}

function roomAlong(grid: Grid, axis: i32, index: i32, cells: i32): f32 {
  if (index < cells - 2) return 1;
  let sum: f32 = 0;
  for (let half = 2 * index - 1; half <= 2 * index + 2; half++)
    sum += gathered(index, half, cells, along(grid.size, axis));
  return sum;
}

function roomAmongSolids(grid: Grid, i: i32, j: i32, k: i32): f32 {
  const firstX = max(2 * i - 1, 0);
  const weightsX = f32x4(
    gathered(i, firstX, grid.nx, along(grid.size, 0)),
    gathered(i, firstX + 1, grid.nx, along(grid.size, 0)),
    gathered(i, firstX + 2, grid.nx, along(grid.size, 0)),
    gathered(i, firstX + 3, grid.nx, along(grid.size, 0)),
  );
  let sum = f32x4.splat(0);
  for (let z = max(2 * k - 1, 0); z <= 2 * k + 2; z++) {
    const weightZ = gathered(k, z, grid.nz, along(grid.size, 2));
    for (let y = max(2 * j - 1, 0); y <= 2 * j + 2; y++) {
      const line = grid.eighths + 2 * cellAt(grid, 0, y >> 1, z >> 1) + usize(2 * (y & 1) + 4 * (z & 1));
      const outside = i32x4(
        eighthAlong(line, firstX),
        eighthAlong(line, firstX + 1),
        eighthAlong(line, firstX + 2),
        eighthAlong(line, firstX + 3),
      );
      const weight = f32x4.splat(weightZ * gathered(j, y, grid.ny, along(grid.size, 1)));
      sum = add(sum, f32x4.mul(weight, f32x4.convert_i32x4_s(outside)));
    }
  }
  sum = f32x4.mul(sum, weightsX);
  return (along(sum, 0) + along(sum, 1) + along(sum, 2) + f32x4.extract_lane(sum, 3)) / 255;
}

function eighthAlong(line: usize, half: i32): i32 {
  return i32(load<u8>(line + usize(8 * (half >> 1) + (half & 1))));
}

/** Writes `Grid.room`. */
export function measureRoom(begin: i32, end: i32, grid: Grid, i0: i32, j0: i32, k0: i32, i1: i32, j1: i32): void {
  for (let k = k0 + begin; k < min(k0 + end, grid.nz); k++)
    for (let j = j0; j < min(j1, grid.ny); j++) {
      const acrossRow = roomAlong(grid, 1, j, grid.ny) * roomAlong(grid, 2, k, grid.nz);
      for (let i = i0; i < min(i1, grid.nx); i++) {
        const at = cellAt(grid, i, j, k);
        const distance = load<f32>(grid.solid + at);
        let room: f32 = 0;
        if (distance > CLEAR_OF_ROOM) room = acrossRow * roomAlong(grid, 0, i, grid.nx);
        else if (distance > -CLEAR_OF_ROOM) room = roomAmongSolids(grid, i, j, k);
        store<f32>(grid.room + at, room);
      }
    }
}
