import { expect, test } from 'vitest';
import { AXES, BALL, bench, cellsBeside, dice, expectMatch, isWithin, moved, sum } from './support.ts';

test.each([1, 3])(
  'each layer takes the mean of those before, and no closed face feeds an open one (%i threads)',
  async (threads) => {
    const world = await bench({ obstacles: [BALL] }, threads);
    const { run, grid, counts, cells, faces, open, phi, velocity, impulse, shift, known } = world;
    const roll = dice();
    world.carrier.toGrid();
    phi.set(cells, ([i]) => (i < 3 && roll() < 0.1 ? -1 : 1));
    velocity.set(faces, () => roll(-1, 1));
    run.project(grid.nz + 1, grid.address, 0.3, 0.2, 0.1, 0.5, 0.1);

    const inner = faces.filter((face) => cellsBeside(face).every((cell) => isWithin(counts, cell)));
    const states = new Map(
      faces.map((face) => [
        String(face),
        { pair: [impulse(face), shift(face)], mark: known(face), layer: known(face) === 1 ? 0 : Infinity },
      ]),
    );
    const stateOf = (face) => states.get(String(face));
    for (const layer of [1, 2, 3, 4]) {
      run.extrapolateLayer(grid.nz + 1, grid.address, layer);
      for (const face of inner.filter((each) => stateOf(each).layer > layer)) {
        const sources = AXES.flatMap((axis) => [moved(face, axis, -1), moved(face, axis, 1)])
          .filter((other) => stateOf(other)?.layer < layer && (open(other) > 0 || open(face) === 0))
          .map(stateOf);
        if (sources.length === 0) continue;
        const pair = [0, 1].map((part) => sum(sources, (source) => source.pair[part]) / sources.length);
        states.set(String(face), { pair, layer, mark: (open(face) > 0 ? 0 : 128) + layer + 1 });
      }
    }
    expect(inner.map(known)).toEqual(expect.arrayContaining([0, 1, 5, 130, 133]));
    expectMatch(
      faces,
      (face) => [impulse(face), shift(face), known(face)],
      (face) => [...stateOf(face).pair, stateOf(face).mark],
    );
  },
);
