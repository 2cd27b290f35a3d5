import { expect, test } from 'vitest';
import { BALL, bench, dice, expectMatch, sidesOf, sum } from './support.ts';

/** The groups of cells that couplings join. */
function bodiesOf(cells, coupling) {
  const left = new Set(cells.map(String));
  return cells.flatMap((seed) => {
    if (!left.delete(String(seed))) return [];
    const body = [seed];
    for (const cell of body)
      for (const { other, face } of sidesOf(cell))
        if (coupling(face) > 0 && left.delete(String(other))) body.push(other);
    return [body];
  });
}

/** Checks the kernels against a flood fill, and returns the size of each sealed body. */
async function ground(obstacles, prepare) {
  const world = await bench({ obstacles });
  const { run, team, grid, cells, faces, field, open, phi, velocity, inflow, excess } = world;
  const { level } = world.projection;
  const [leak, roll] = [field(level.leak), dice()];
  world.carrier.toGrid();
  prepare(world);
  velocity.set(faces, () => roll(-1, 1));
  world.wallFlux.set(faces, () => roll(-1, 1));
  excess.set(cells, () => roll());
  run.buildSystem(grid.nz, grid.address, level.address, 1);
  const [oldLeak, oldInflow, oldExcess] = [leak, inflow, excess].map((each) => each.copy(cells));
  run.markVented(grid.nz, grid.address, level.address);
  team.alone.groundSealedBodies(grid.nz, grid.address, level.address, grid.mass);

  const liquid = cells.filter((cell) => phi(cell) < 0 && sidesOf(cell).some(({ face }) => open(face) > 0));
  const sealed = bodiesOf(liquid, field(level.coupling)).filter((body) => sum(body, oldLeak) === 0);
  const bodyOf = (cell) => sealed.find((each) => each.some((other) => String(other) === String(cell)));
  const balanced = (source) => (cell) => {
    const body = bodyOf(cell);
    return source(cell) - (body ? sum(body, source) / body.length : 0);
  };
  const suction = (cell) => {
    const body = leak(cell) === 1 && bodyOf(cell);
    return body ? Math.min(0, sum(body, oldInflow)) : 0;
  };
  expectMatch(cells, inflow, (cell) => balanced(oldInflow)(cell) + suction(cell));
  expectMatch(cells, excess, balanced(oldExcess));
  for (const body of sealed) expect(body.map(leak).filter(Boolean)).toEqual([1]);
  expect(cells.filter((cell) => leak(cell) !== oldLeak(cell))).toHaveLength(sealed.length);
  return sealed.map((body) => body.length);
}

const wetWhere =
  (isWet) =>
  ({ phi, cells }) =>
    phi.set(cells, (cell) => (isWet(cell) ? -1 : 1));
const shelf = (end) => ({ box: { min: [-1, 1.9, -1], max: [end, 3.1, 7] } });
const pool = wetWhere(([, j]) => j < 5);
const full = wetWhere(() => true);

test.each([
  ['an open pool', [BALL], pool, []],
  ['a pool under an overhang', [shelf(7.5)], pool, []],
  ['a tank with one bubble in a low corner', [BALL], wetWhere((cell) => sum(cell) > 0), []],
  ['a pool under a lid', [shelf(10)], pool, [9 * 2 * 6]],
  ['a full tank', [], full, [9 * 7 * 6]],
  ['a full tank with two floors', [shelf(10)], full, [9 * 2 * 6, 9 * 4 * 6]],
])('only sealed liquid is balanced and grounded: %s', async (_name, obstacles, prepare, sizes) => {
  expect(await ground(obstacles, prepare)).toEqual(sizes);
});

test('the sealed pockets of a random maze are all found', async () => {
  const roll = dice(5);
  const sizes = await ground([], ({ faces, cells, open, phi }) => {
    open.set(faces, (face) => (roll() < 0.27 ? open(face) : -0));
    phi.set(cells, () => roll(-1, 0.06));
  });
  expect(sizes.length).toBeGreaterThan(10);
});
