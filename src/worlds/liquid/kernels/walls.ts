// Free slip: the flow on closed faces may run along a wall but not into it. Liquid may not leave the wall either,
// though spray may.
import { along, dot, read, sub, times } from '../../../compute/kernels/lanes';
import { cellAt, faceCentre, shiftNear, strideOf } from './cells';
import { CLOSED, SOLVED } from './extrapolate';
import { nearestShape, normalAt, velocityAt } from './shapes';
import { Grid } from './structs';

/** `inward` is 1 on a low wall and −1 on a high one. */
function stopAtWall(grid: Grid, axis: i32, at: usize, inward: f32, kick: f32, keep: f32): void {
  const face = usize(axis) * grid.field + at;
  const pair = grid.flow + 2 * face;
  const isWet = load<f32>(grid.phi + (inward > 0 ? at : at - strideOf(grid, axis))) < 0;
  if (!isWet && load<f32>(pair, 4) * inward >= 0) return;
  store<f32>(pair, -keep * (load<f32>(grid.velocity + face) - kick));
  store<f32>(pair, 0, 4);
}

/** Items are planes. The other parameters are those of `project`. */
export function slipOnTank(begin: i32, end: i32, grid: Grid, x: f32, y: f32, z: f32, keep: f32): void {
  for (let k = begin; k < end; k++)
    for (let j = 0; j < grid.ny; j++) {
      stopAtWall(grid, 0, cellAt(grid, 0, j, k), 1, x, keep);
      stopAtWall(grid, 0, cellAt(grid, grid.nx, j, k), -1, x, keep);
      if (j > 0 && j < grid.ny - 1 && k > 0 && k < grid.nz - 1) continue;
      for (let i = 0; i < grid.nx; i++) {
        if (j === 0) stopAtWall(grid, 1, cellAt(grid, i, 0, k), 1, y, keep);
        if (j === grid.ny - 1) stopAtWall(grid, 1, cellAt(grid, i, grid.ny, k), -1, y, keep);
        if (k === 0) stopAtWall(grid, 2, cellAt(grid, i, j, 0), 1, z, keep);
        if (k === grid.nz - 1) stopAtWall(grid, 2, cellAt(grid, i, j, grid.nz), -1, z, keep);
      }
    }
}

/** Closed faces further than this many layers from the liquid are never sampled. */
const SAMPLED_LAYERS: i32 = 3;

/** A bit for each of the sixteen faces from cell i of a row that is inside an obstacle and near the liquid. */
function buriedFaces(grid: Grid, axis: i32, i: i32, j: i32, k: i32): i32 {
  const marks = read(grid.known + (usize(axis) * grid.field + cellAt(grid, i, j, k)) / 4);
  const layers = i8x16.sub(marks, i8x16.splat(i8(CLOSED + SOLVED)));
  return i8x16.bitmask(i8x16.le_u(layers, i8x16.splat(i8(SAMPLED_LAYERS)))) & ((1 << min(16, grid.nx - i)) - 1);
}

function slipAt(grid: Grid, axis: i32, i: i32, j: i32, k: i32, shapes: usize, shapeCount: i32, dt: f32): f32 {
  const at = cellAt(grid, i, j, k);
  const point = faceCentre(axis, i, j, k);
  const shape = nearestShape(shapes, shapeCount, point, 0);
  const normal = normalAt(shape, point, 0);
  const outward = dot(normal, sub(shiftNear(grid, point), times(velocityAt(shape, point), dt)));
  const isWet = min(load<f32>(grid.phi + at), load<f32>(grid.phi + at - strideOf(grid, axis))) < 0;
  return isWet || outward < 0 ? -outward * along(normal, axis) : 0;
}

/** Items are planes. Finds the change of shift on each face inside an obstacle, and parks it in `Grid.velocity`. */
export function findSlip(begin: i32, end: i32, grid: Grid, shapes: usize, shapeCount: i32, dt: f32): void {
  for (let k = begin; k < end; k++)
    for (let j = 0; j < grid.ny; j++)
      for (let axis = 0; axis < 3; axis++)
        for (let first = 0; first < grid.nx; first += 16)
          for (let bits = buriedFaces(grid, axis, first, j, k); bits !== 0; bits &= bits - 1) {
            const i = first + ctz(bits);
            const change = slipAt(grid, axis, i, j, k, shapes, shapeCount, dt);
            store<f32>(grid.velocity + usize(axis) * grid.field + cellAt(grid, i, j, k), change);
          }
}

/** Items are planes. Applies what `findSlip` found, once no thread is sampling the flow. */
export function applySlip(begin: i32, end: i32, grid: Grid, keep: f32, dt: f32): void {
  for (let k = begin; k < end; k++)
    for (let j = 0; j < grid.ny; j++)
      for (let axis = 0; axis < 3; axis++)
        for (let first = 0; first < grid.nx; first += 16)
          for (let bits = buriedFaces(grid, axis, first, j, k); bits !== 0; bits &= bits - 1) {
            const face = usize(axis) * grid.field + cellAt(grid, first + ctz(bits), j, k);
            const pair = grid.flow + 2 * face;
            const change = load<f32>(grid.velocity + face);
            store<f32>(pair, load<f32>(pair) + ((1 - keep) * change) / dt);
            store<f32>(pair, load<f32>(pair, 4) + change, 4);
          }
}
