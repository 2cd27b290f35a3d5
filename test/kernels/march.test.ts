import { expect, test } from 'vitest';
import { cross, dot, length, scale, subtract } from '../../src/core/vector.ts';
import { march, reserveLattice } from '../../src/worlds/liquid/surface/lattice.ts';
import { trianglesOf, vertexOf, volumeOf } from '../support/mesh.ts';
import {
  AXES,
  cellsOf,
  clamp,
  dice,
  expectMatch,
  fieldIn,
  isWithin,
  moved,
  range,
  startTeam,
  sum,
  toBall,
} from './support.ts';

/** A lattice of nodes that come out a metre apart. `surfaceOf` goes round those at which a function is positive. */
async function latticeOf(counts, threads) {
  const team = await startTeam(threads);
  const lattice = reserveLattice(team.heap, { extent: counts.map((count) => (count - 1) / 2) });
  team.heap.commit();
  const [nodes, values] = [cellsOf(counts), fieldIn(team.heap, lattice.block, lattice.wide)];
  function surfaceOf(inside) {
    values.set(nodes, inside);
    return march(team, lattice, 2);
  }
  return { nodes, values, surfaceOf };
}

/** The vertices round which the triangles do not make one closed fan, with each edge once in each direction. */
function flawsOf({ positions, indices }) {
  const fans = range(positions.length / 3).map(() => []);
  for (let at = 0; at < indices.length; at += 3)
    for (const n of AXES) fans[indices[at + n]].push([indices[at + ((n + 1) % 3)], indices[at + ((n + 2) % 3)]]);
  return range(fans.length).filter((vertex) => {
    const next = new Map(fans[vertex]);
    const first = fans[vertex][0]?.[0];
    let [at, steps] = [next.get(first), 1];
    for (; at !== first && steps <= next.size; steps++) at = next.get(at);
    return steps < 3 || steps !== fans[vertex].length || at !== first;
  });
}

/** 1 inside a closed surface that faces outward, and 0 outside: the solid angle of Van Oosterom and Strackee. */
const windingOf = (mesh) => (point) =>
  sum([...trianglesOf(mesh)], (corners) => {
    const [a, b, c] = corners.map((corner) => subtract(corner, point)).map((ray) => scale(ray, 1 / length(ray)));
    return Math.atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a)) / (2 * Math.PI);
  });

const isSet = (bits, [x, y, z]) => (bits >> (x + 2 * y + 4 * z)) & 1;

test('all 256 cases are closed, face outward, and hold just the corners that are inside', async () => {
  const { surfaceOf } = await latticeOf([4, 4, 4]);
  for (const bits of range(256)) {
    const cornerOf = (node) => subtract(node, [1, 1, 1]);
    const mesh = surfaceOf((node) => (isWithin([2, 2, 2], cornerOf(node)) && isSet(bits, cornerOf(node)) ? 1 : -1));
    expect(flawsOf(mesh), `case ${bits}`).toEqual([]);
    const nodes = cellsOf([2, 2, 2]).map((corner) => corner.map((index) => index + 1));
    expectMatch(nodes, windingOf(mesh), (node) => isSet(bits, cornerOf(node)));
  }
});

test('all 256 cases are closed by the walls of a tank of one cube', async () => {
  const { surfaceOf } = await latticeOf([2, 2, 2]);
  for (const bits of range(256)) {
    const mesh = surfaceOf((node) => (isSet(bits, node) ? 1 : -1));
    expect(flawsOf(mesh), `case ${bits}`).toEqual([]);
    expect(Math.sign(volumeOf(mesh))).toBe(Math.sign(bits));
  }
  expect(volumeOf(surfaceOf(() => 1))).toBe(1);
});

test.each([9, 10, 11, 12])(
  'random fields %i nodes wide give closed manifolds, with a vertex on each crossing',
  async (width) => {
    const counts = [width, 7, 6];
    const { nodes, values, surfaceOf } = await latticeOf(counts);
    const roll = dice(width);
    for (const bias of [-0.6, 0, 0.6]) {
      const mesh = surfaceOf(() => (roll() < 0.05 ? 0 : roll(-1, 1) + bias));
      expect(flawsOf(mesh)).toEqual([]);

      const twins = nodes.flatMap((node) => {
        const crossings = AXES.flatMap((axis) => {
          const other = moved(node, axis, 1);
          if (!isWithin(counts, other) || values(node) > 0 === values(other) > 0) return [];
          return [moved(node, axis, clamp(values(node) / (values(node) - values(other)), 0.02, 0.98))];
        });
        const isOnWall = AXES.some((axis) => node[axis] % (counts[axis] - 1) === 0);
        return isOnWall && values(node) > 0 ? [...crossings, node] : crossings;
      });
      expect(mesh.positions.length).toBe(3 * twins.length);
      expectMatch(
        twins,
        (_, n) => vertexOf(mesh.positions, n),
        (point) => point,
      );
    }
  },
);

test.each([
  ['a ball', [11.3, 11.6, 11.4], 1],
  ['a ball in a corner', [23, 0, 23], 1 / 8],
])('%s has its volume, and the same bytes on three threads', async (_name, center, share) => {
  const inside = (node) => -toBall(node, { sphere: { center, radius: 10 } });
  const mesh = (await latticeOf([24, 24, 24])).surfaceOf(inside);
  expect(Math.abs(volumeOf(mesh) / ((share * 4000 * Math.PI) / 3) - 1)).toBeLessThan(0.01);
  expect((await latticeOf([24, 24, 24], 3)).surfaceOf(inside)).toEqual(mesh);
});
