// How far each face is open, from the distances at its corners.
//
// No obstacle is thinner than a cell, so a grid edge that crosses one has an end inside it. A cell can still have
// corners on both sides of a slanted wall. Such a cell is closed altogether, and then no path of open faces crosses.
import { along, clampUnit } from '../../../compute/kernels/lanes';
import { cellAt, faceCentre, strideOf } from './cells';
import { nearestShape, velocityAt } from './shapes';
import { Grid } from './structs';

/** A corner this close to an obstacle counts as inside, so that one which stands on the floor seals against it. */
const TOUCHING: f32 = 1e-3;
/** Shares this close to 0 or 1 are rounded. */
const NEGLIGIBLE: f32 = 0.01;

function cornerAt(grid: Grid, at: usize): f32 {
  return load<f32>(grid.solid + at) - TOUCHING;
}

/** The share of a triangle in which a linear function with these corner values is positive. */
function positiveShare(a: f32, b: f32, c: f32): f32 {
  const high = max(a, max(b, c));
  const low = min(a, min(b, c));
  const middle = max(min(a, b), min(max(a, b), c));
  if (low > 0) return 1;
  if (high <= 0) return 0;
  if (middle <= 0) return (high * high) / ((high - middle) * (high - low));
  return 1 - (low * low) / ((middle - low) * (high - low));
}

/** Whether a cell's corners outside the obstacles fall into groups that no edge joins. */
function isSplit(grid: Grid, at: usize): bool {
  let outside = 0;
  for (let corner = 0; corner < 8; corner++)
    if (cornerAt(grid, at + cellAt(grid, corner & 1, (corner >> 1) & 1, corner >> 2)) > 0) outside |= 1 << corner;
  let group = outside & -outside;
  for (let round = 0; round < 5; round++) {
    const acrossX = ((group & 0x55) << 1) | ((group & 0xaa) >> 1);
    const acrossY = ((group & 0x33) << 2) | ((group & 0xcc) >> 2);
    group = (group | acrossX | acrossY | (group << 4) | (group >> 4)) & outside;
  }
  return group !== outside;
}

function uncoveredShare(grid: Grid, at: usize, axis: i32, isOnWall: bool): f32 {
  const a = cornerAt(grid, at);
  if (abs(a) > 1.5) return a > 0 ? 1 : 0;
  const first = strideOf(grid, (axis + 1) % 3);
  const second = strideOf(grid, (axis + 2) % 3);
  const b = cornerAt(grid, at + first);
  const c = cornerAt(grid, at + first + second);
  const d = cornerAt(grid, at + second);
  if (a > 0 && b > 0 && c > 0 && d > 0) return 1;
  const mid: f32 = 0.25 * (a + b + c + d);
  const sum = positiveShare(a, b, mid) + positiveShare(b, c, mid) + positiveShare(c, d, mid) + positiveShare(d, a, mid);
  const share: f32 = 0.25 * sum;
  if (share < NEGLIGIBLE || (!isOnWall && (isSplit(grid, at) || isSplit(grid, at - strideOf(grid, axis))))) return 0;
  return share > 1 - NEGLIGIBLE ? 1 : share;
}

/** Writes `Grid.open`, and `Grid.wallFlux` if any obstacle moves. The block is as in solids.ts. */
export function measureFaces(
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
  anyMoves: bool,
): void {
  for (let k = k0 + begin; k < k0 + end; k++)
    for (let j = j0; j < j1; j++)
      for (let i = i0; i < i1; i++) {
        const at = cellAt(grid, i, j, k);
        const x = clampUnit(along(grid.size, 0) - f32(i));
        const y = clampUnit(along(grid.size, 1) - f32(j));
        const z = clampUnit(along(grid.size, 2) - f32(k));
        for (let axis = 0; axis < 3; axis++) {
          const inTank = axis === 0 ? y * z : axis === 1 ? x * z : x * y;
          if (inTank === 0) continue;
          const isOnWall = axis === 0 ? i === 0 || x === 0 : axis === 1 ? j === 0 || y === 0 : k === 0 || z === 0;
          const uncovered = uncoveredShare(grid, at, axis, isOnWall);
          const face = usize(axis) * grid.field + at;
          store<f32>(grid.open + face, isOnWall ? 0 : uncovered > 0 ? inTank * uncovered : -0.0);
          if (!anyMoves) continue;
          let speed: f32 = 0;
          if (uncovered < 1) {
            const point = faceCentre(axis, i, j, k);
            speed = along(velocityAt(nearestShape(shapes, shapeCount, point, 0), point), axis);
          }
          store<f32>(grid.wallFlux + face, inTank * (1 - uncovered) * speed);
        }
      }
}
