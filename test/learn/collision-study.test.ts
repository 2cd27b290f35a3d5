import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mean } from '../../src/core/numbers.ts';
import { Random } from '../../src/core/random.ts';
import { scale, type Vec3 } from '../../src/core/vector.ts';
import { study } from '../../src/index.node.ts';
import { fitBaseline, nearestNeighbours, radialBasis } from '../../src/learn/collision-study/baselines.ts';
import { collectSamples, exactLaw, moving, PixelBox, SMALL_BOX } from '../../src/learn/collision-study/pixel-box.ts';
import { drive } from '../../src/learn/collision-study/score.ts';
import { solveSymmetric } from '../../src/learn/collision-study/symmetric.ts';
import { meanErrors } from '../../src/learn/collisions/errors.ts';
import type { CollisionLaw } from '../../src/learn/collisions/sample.ts';
import { publishedFor } from '../../src/workflows/study/collisions/published.ts';
import { complaintsAbout } from '../support/glb.ts';
import { play } from '../writers/support.ts';

/** A box of 256 pixels, with x, y, vx, vy for each disc. */
function boxOf(...discs: number[][]): PixelBox {
  const box = new PixelBox({ side: 256, discs: discs.length }, new Random(1));
  for (const [at, [x, y, vx, vy]] of discs.entries()) {
    box.positions[at] = [x, y, 0];
    box.velocities[at] = [vx, vy, 0];
  }
  return box;
}

function afterOneFrame(...discs: number[][]): number[][] {
  const box = boxOf(...discs);
  box.step(exactLaw);
  return box.positions.map(([x, y], at) => [x, y, ...box.velocities[at].slice(0, 2)].map((value) => value + 0));
}

describe("the paper's rules", () => {
  test.each([
    ['moves by whole pixels', '100 100 2.5 0.4', '103 100 2.5 0.4'],
    ['stops at a wall, and turns', '234 21 5 -3', '236 20 -5 3'],
    ['lets discs overlap by two pixels', '100 100 2 0, 140 100 0 0', '102 100 2 0, 140 100 0 0'],
    ['floors the shift', '100 100 5 1, 140 101 0 0', '103 101 0 1, 142 101 5 0'],
    ['turns back a pair that is parting', '100 100 -1 0, 133 100 0 0', '96 100 0 0, 136 100 -1 0'],
  ])('%s', (_, before, after) => {
    const parse = (text: string): number[][] => text.split(', ').map((disc) => disc.split(' ').map(Number));
    expect(afterOneFrame(...parse(before))).toEqual(parse(after));
  });

  test('the exact law keeps its energy, has no error, and collides as often as kinetic theory says', () =>
    fc.assert(
      fc.property(fc.nat(), (seed) => {
        const box = new PixelBox(SMALL_BOX, new Random(seed));
        const relativeSpeed = Math.sqrt((Math.PI * box.energy) / 5);
        const dilute = (10 * 2 * 38 * relativeSpeed * 3000) / 216 ** 2;
        const { score } = drive(box, exactLaw, 3000);
        expect(score).toMatchObject({ velocityError: 0, positionError: 0, stuck: false, blownUp: false });
        expect(score.energyDrift).toBeCloseTo(0, 10);
        expect(Math.abs(score.collisions / dilute - 1)).toBeLessThan(0.25);
      }),
      { seed: 1, numRuns: 5 },
    ));
});

describe('a run', () => {
  test('has the errors of Tables 4.1 and 4.2', () => {
    const law: CollisionLaw = () => ({ after: [moving([3, 4, 0]), moving([5, 1, 0])], shift: [2.4, 2.6, 0] });
    const { score } = drive(boxOf([100, 100, 5, 0], [140, 100, 0, 0]), law, 1);
    expect(score).toMatchObject({ velocityError: 3, positionError: 3, collisions: 1 });
    expect(score.energyDrift).toBeCloseTo(51 / 25 - 1);
  });

  test('has no errors if nothing meets', () =>
    expect(drive(boxOf([100, 100, 1, 0]), exactLaw, 9).score).toMatchObject({ velocityError: null, collisions: 0 }));

  test('is marked if it sticks or blows up, and its errors stay finite', () => {
    const still: Vec3 = [0, 0, 0];
    const glue: CollisionLaw = () => ({ after: [moving(still), moving(still)], shift: still });
    const dynamite: CollisionLaw = (meeting) => {
      const { after, shift } = exactLaw(meeting);
      return { after: [moving(scale(after[0].velocity, 2)), moving(scale(after[1].velocity, 2))], shift };
    };
    const [stuck, blown] = [glue, dynamite].map((law) => drive(new PixelBox(SMALL_BOX, new Random(2)), law, 5000));
    expect(stuck.score).toMatchObject({ stuck: true, blownUp: false });
    expect(blown.score.blownUp).toBe(true);
    expect(Object.values(blown.score).map(Number).every(Number.isFinite)).toBe(true);
  });
});

describe('the baselines', () => {
  test('the symmetric solver undoes a product', () =>
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 1, max: 12 }), (seed, size) => {
        const random = new Random(seed);
        const rows = Array.from({ length: size }, (_, row) =>
          Float64Array.from({ length: row + 1 }, (_, column) => random.uniform() + (column === row ? size : 0)),
        );
        const wanted = rows.map(() => random.normal());
        const entry = (row: number, column: number): number => rows[Math.max(row, column)][Math.min(row, column)];
        const side = Float64Array.from(wanted, (_, row) => size * mean(wanted.map((x, at) => x * entry(row, at))));
        solveSymmetric(rows, [side]);
        expect([...side]).toEqual(wanted.map((x) => expect.closeTo(x, 10)));
      }),
      { seed: 1, numRuns: 20 },
    ));

  test('interpolate their examples', () => {
    const examples = [0, 1, 3, 9].map((x): [number[], number[]] => [[x, 0], [x * x]]);
    const nearest = nearestNeighbours(2, 1)(examples);
    expect(nearest([2, 0])[0]).toBeCloseTo(5);
    expect(nearest([3, 0])[0]).toBeCloseTo(9);
    expect(radialBasis(2, 0, 2)(examples)([3, 0])[0]).toBeCloseTo(9);
  });

  test('tune themselves, and learn from more samples', () => {
    const unseen = collectSamples(100, new Random(2));
    const errorOf = (...[baseline, count]: [Parameters<typeof fitBaseline>[0], number]): number =>
      meanErrors(fitBaseline(baseline, collectSamples(count, new Random(1))), unseen).velocity;
    expect(errorOf('nearest-neighbor', 300)).toBeLessThan(0.8 * errorOf('nearest-neighbor', 30));
    expect(errorOf('radial-basis', 160)).toBeLessThan(errorOf('nearest-neighbor', 300) / 5);
  });
});

describe('study collisions', () => {
  const small = { layouts: [[5, 5]], samples: [20, 76], seeds: 3, frames: 200, filmFrames: 40, baselines: false };

  test("meets the paper's error in its formulation, and a hundredth of it in ours", async () => {
    const overrides = { layouts: [[10, 10]], samples: [672], seeds: 1, baselines: false };
    const { report } = await study('collisions', { overrides, outputs: [] });
    const [world, contact] = report.rows as Record<string, number>[];
    expect(world).toMatchObject({ formulation: 'world', layers: [10, 10], samples: 672 });
    expect(world.velocityError).toBeLessThanOrEqual(0.15);
    expect(contact).toMatchObject({ formulation: 'contact', samples: 672, unstable: 0 });
    expect(contact.velocityError).toBeLessThanOrEqual(0.0008);
    expect(contact.energyDrift).toBeLessThanOrEqual(0.01);
    expect(contact.collisions).toBeGreaterThan(300);
    expect(report).toMatchObject({ published: [{ paperVelocity: 0.7738, velocityError: world.velocityError }] });
  }, 120_000);

  test('reports the median of the runs in its table, and draws and films them', async () => {
    const outputs = ['plot.svg', 'runs.csv', 'film.glb'];
    const { report, files } = await study('collisions', { overrides: small, outputs, inMemory: true });
    const [plot, table] = outputs.slice(0, 2).map((name) => new TextDecoder().decode(files.get(name)));
    const runs = [...table.matchAll(/^world,5-5,76,\d,small,([^,]*)/gm)].map(([, error]) => Number(error));
    expect(new Set(runs).size).toBe(3);
    expect(report.rows[1].velocityError).toBe(runs.sort((a, b) => a - b)[1]);
    expect(plot).toContain('Position error and its mean, 20 discs');
    expect(plot + table).not.toMatch(/NaN|Infinity|undefined/);

    const glb = files.get('film.glb') as Uint8Array;
    expect(await complaintsAbout(glb)).toEqual([]);
    const names = (await play(glb)).scene.children.map(({ name }) => name);
    expect(names.filter((name) => name.endsWith('label'))).toEqual(['exact_label', 'paper_5-5_label', 'ours_5_label']);
    expect(names.filter((name) => name.includes('disc'))).toHaveLength(60);
  });

  test('gives one fit the same figures alone as among others', async () => {
    const figures = async (overrides: object, row: number): Promise<object> => {
      const { report } = await study('collisions', { overrides: { ...small, seeds: 1, ...overrides }, outputs: [] });
      return { ...report.rows[row], trainSeconds: 0 };
    };
    expect(await figures({ samples: [76], contactLayouts: [] }, 0)).toEqual(
      await figures({ layouts: [[7], [5, 5]] }, 3),
    );
  });

  test('keeps the finished rows when it is interrupted', async () => {
    const stop = new AbortController();
    const running = study('collisions', {
      overrides: { ...small, seeds: 1 },
      outputs: ['plot.svg'],
      inMemory: true,
      signal: stop.signal,
      onProgress: ({ phase, done }) => phase === 'fitting' && done > 0 && stop.abort(),
    });
    await expect(running).rejects.toThrow('Wrote plot.svg, with the rows so far');
    await expect(running).rejects.toMatchObject({ partial: { report: { outputs: [{ path: 'plot.svg' }] } } });
  });

  test('has no published figure where the paper has none', () =>
    expect([publishedFor([25], 76), publishedFor([25], 100), publishedFor([7], 672)]).toEqual([null, null, null]));

  test.each([
    [{ layouts: [[40, 40]] }, /layouts\[0\].*over 1000 weights/],
    [{ layouts: [[5], [5]] }, /layouts.*twice/],
    [{ layouts: [], contactLayouts: [] }, /layouts.*Give a network/],
    [{ samples: [3] }, /samples\[0\]/],
  ])('refuses %j', (overrides, message) =>
    expect(study('collisions', { overrides, outputs: [] })).rejects.toThrow(message),
  );
});
