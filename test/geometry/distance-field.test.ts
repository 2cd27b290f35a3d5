import fc from 'fast-check';
import { Triangle as ThreeTriangle, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/random.ts';
import { add, byAxis, length, scale, type Vec3 } from '../../src/core/vector.ts';
import { type DistanceFieldOptions, distanceField } from '../../src/geometry/distance-field.ts';
import {
  box,
  damaged,
  fieldVolume,
  flipped,
  lathe,
  meshVolume,
  moved,
  sample,
  sphere,
  surface,
  type Triangle,
  toMesh,
  torus,
  worstError,
} from './meshes.ts';

const spacing = 1 / 16;
const band = 4 * spacing;
const wall = 1.1 * spacing;
const ORIGIN: Vec3 = [0, 0, 0];

const field = (triangles: Triangle[], role: DistanceFieldOptions['role'], more: Partial<DistanceFieldOptions> = {}) =>
  distanceField([toMesh(triangles)], {
    spacing,
    band,
    role,
    minHalfThickness: wall,
    region: { min: [-1.25, -1.25, -1.25], max: [1.25, 1.25, 1.25] },
    ...more,
  });

const boxDistance = (half: Vec3) => (point: Vec3) => {
  const gap = byAxis((axis) => Math.abs(point[axis]) - half[axis]);
  return length(byAxis((axis) => Math.max(0, gap[axis]))) + Math.min(0, Math.max(...gap));
};

const angles = fc.tuple(...[0, 1, 2].map(() => fc.integer({ min: -180, max: 180 }))) as fc.Arbitrary<Vec3>;
const profile = (...numbers: number[]): Triangle[] =>
  lathe(numbers.flatMap((radius, index) => (index % 2 ? [] : [[radius, numbers[index + 1]]])));
const cup = profile(0, -0.8, 0.6, -0.8, 0.6, 0.8);
const panels = [0, 1, 2, 3, 4, 5].flatMap((side) =>
  surface(1, 1, (u, v) => {
    const point = [side < 3 ? 0.7 : -0.7, 1.5 * u - 0.75, 1.5 * v - 0.75];
    return byAxis((axis) => point[(axis + side) % 3]);
  }),
);

describe.each(['volume', 'solid'] as const)('as a %s', (role) => {
  test('a sphere and a torus have their closed-form distances', () => {
    expect(worstError(field(sphere(0.9), role), band, (point) => length(point) - 0.9)).toBeLessThan(0.005);
    const ring = ([x, y, z]: Vec3): number => Math.hypot(Math.hypot(x, z) - 0.7, y) - 0.3;
    expect(worstError(field(torus(0.7, 0.3), role), band, ring)).toBeLessThan(0.006);
  });

  test.each<[Vec3]>([[[0.5, 0.75, 0.25]], [[0.53, 0.71, 0.3]]])('a box of %j is exact, corners included', (half) => {
    expect(worstError(field(box(half), role), band, boxDistance(half))).toBeLessThan(1e-6);
  });

  test('a turned box keeps its volume', () => {
    const check = (turn: Vec3): void => {
      expect(fieldVolume(field(moved(box([0.5, 0.6, 0.7]), ORIGIN, turn), role)) / 1.68).toBeCloseTo(1, 1.5);
    };
    fc.assert(fc.property(angles, check), { seed: 1, numRuns: 10 });
  });

  test('flipped and doubled triangles change nothing', () => {
    const clean = field(torus(0.7, 0.3, 24), role).values;
    const check = (seed: number, percent: number): void => {
      const { values } = field(damaged(torus(0.7, 0.3, 24), seed, { flip: percent / 100, double: 0.2 }), role);
      expect(values.reduce((worst, value, node) => Math.max(worst, Math.abs(value - clean[node])), 0)).toBeLessThan(
        1e-5,
      );
    };
    fc.assert(fc.property(fc.nat(), fc.nat(100), check), { seed: 2, numRuns: 8 });
  });

  test('holes are closed', () => {
    const whole = torus(0.7, 0.3);
    const check = (seed: number, percent: number): void => {
      const holed = damaged(whole, seed, { drop: percent / 100, flip: 0.2, double: 0.1 });
      expect(fieldVolume(field(holed, role)) / meshVolume(whole)).toBeCloseTo(1, 1.3);
    };
    fc.assert(fc.property(fc.nat(), fc.nat(20), check), { seed: 3, numRuns: 8 });
    expect(fieldVolume(field(box([0.5, 0.5, 0.5]).slice(1), role))).toBeCloseTo(1, 1.5);
  });

  test('overlapping parts are one body, even if one is inside out', () => {
    const right = moved(box([0.6, 0.5, 0.5]), [0.4, 0, 0]);
    for (const other of [right, flipped(right)]) {
      const union = field([...moved(box([0.6, 0.5, 0.5]), [-0.4, 0, 0]), ...other], role);
      expect(fieldVolume(union) / 2).toBeCloseTo(1, 1.5);
      expect(sample(union, [0.2, 0, 0])).toBeCloseTo(-band, 6);
    }
  });

  test('boxes that share a face are one body', () => {
    const pair = field(
      [-0.5, 0.5].flatMap((x) => moved(box([0.5, 0.5, 0.5]), [x, 0, 0])),
      role,
    );
    expect(fieldVolume(pair) / 2).toBeCloseTo(1, 1.5);
    expect(sample(pair, ORIGIN)).toBeCloseTo(-band, 6);
  });

  test('a modelled cavity stays empty', () => {
    const hollow = [...sphere(1), ...flipped(sphere(0.7))];
    for (const triangles of [hollow, flipped(hollow)])
      expect(fieldVolume(field(triangles, role)) / meshVolume(hollow)).toBeCloseTo(1, 1.7);
  });

  test('faces that meet in T-junctions, and panels that only cross, still enclose', () => {
    const cube = box([0.7, 0.7, 0.7]);
    const splitFace = surface(5, 5, (u, v) => [-0.7, 1.4 * v - 0.7, 1.4 * u - 0.7]);
    expect(worstError(field([...cube.slice(2), ...splitFace], role), band, boxDistance([0.7, 0.7, 0.7]))).toBeLessThan(
      1e-5,
    );
    expect(sample(field(panels, role), [0.5, 0.1, 0.2])).toBeLessThan(-0.15);
  });

  test('the mesh may reach far outside the region, or miss it', () => {
    const ground = moved(box([500, 500, 500]), [0, -500, 0]);
    expect(worstError(field(ground, role), band, ([, y]) => y)).toBeLessThan(1e-6);
    expect(worstError(field(box([500, 500, 500]), role), band, () => -band)).toBe(0);
    expect(worstError(field(moved(sphere(1), [-1e9, 0, 0]), role), band, () => band)).toBe(0);
    expect(worstError(field([], role), band, () => band)).toBe(0);
  });
});

test('a volume fills an open cup to its brim', () => {
  expect(fieldVolume(field(cup, 'volume')) / (Math.PI * 0.36 * 1.6)).toBeCloseTo(1, 1.5);
});

test('a volume is found in triangles that share no vertices', () => {
  const random = new Random(4);
  const shaken = sphere(0.9, 24).map(
    (triangle) => triangle.map((corner) => byAxis((axis) => corner[axis] + 0.004 * random.uniform())) as Triangle,
  );
  expect(fieldVolume(field(shaken, 'volume')) / meshVolume(shaken)).toBeCloseTo(1, 1.5);
});

describe('a solid', () => {
  test.each<[string, Triangle[]]>([
    ['cup', cup],
    ['cup that is inside out', flipped(cup)],
    ['two-sided cup', [...cup, ...flipped(cup)]],
    ['bowl', sphere(0.9, 32, -90, 0)],
    ['bottle', profile(0, -1, 0.6, -1, 0.6, 0.4, 0.15, 0.7, 0.15, 1)],
    ['upright pipe', profile(0.4, -1, 0.4, 1)],
    ['level pipe', moved(profile(0.4, -1, 0.4, 1), ORIGIN, [90, 0, 0])],
    ['ramp', surface(1, 1, (u, v) => [2 * u - 1, u - 0.5, 2 * v - 1])],
    ['hill', surface(12, 12, (u, v) => [2 * u - 1, 0.5 * Math.sin(3.14 * u) * Math.sin(3.14 * v), 2 * v - 1])],
  ])('%s of one sheet is only a wall', (_, triangles) => {
    expect(field(triangles, 'solid').values).toEqual(field(triangles, 'shell').values);
  });

  test('with no base, or with a hole in its side, is filled and not inflated', () => {
    for (const triangles of [moved(cup, ORIGIN, [180, 0, 0]), sphere(0.6, 48, -90, 75)]) {
      const solid = field(triangles, 'solid');
      expect(sample(solid, ORIGIN)).toBeCloseTo(-band, 6);
      expect(sample(solid, [0.6, 0, 0])).toBeCloseTo(0, 2);
    }
  });

  test('is a cup if its opening faces `up`', () => {
    expect(sample(field(moved(cup, ORIGIN, [180, 0, 0]), 'solid', { up: [0, -1, 0] }), ORIGIN)).toBeCloseTo(band, 6);
  });

  test.each([0, 0.001, 0.03, 0.06, 0.1])('plate of half thickness %f is at least a wall, about its middle', (half) => {
    const plate = field(moved(box([3, half, 3]), [0, 0.02, 0]), 'solid');
    expect(worstError(plate, band, ([, y]) => Math.abs(y - 0.02) - Math.max(half, wall))).toBeLessThan(1e-5);
  });

  test('keeps a wire that passes between the nodes', () => {
    const wire = field(moved(box([3, 0.002, 0.002]), [0, 0.03, 0.03]), 'solid');
    expect(worstError(wire, band, ([, y, z]) => Math.hypot(y - 0.03, z - 0.03) - wall)).toBeLessThan(0.003);
  });

  test('cup with thin closed walls has no gap at any angle, and stays hollow', () => {
    const check = (turn: Vec3, thousandths: number): void => {
      const gap = thousandths / 1000;
      const walls = profile(0, -0.8, 0.6, -0.8, 0.6, 0.8, 0.6 - gap, 0.8, 0.6 - gap, gap - 0.8, 0, gap - 0.8);
      const solid = field(moved(walls, ORIGIN, turn), 'solid');
      const middle = moved(profile(0, gap / 2 - 0.8, 0.6 - gap / 2, gap / 2 - 0.8, 0.6 - gap / 2, 0.7), ORIGIN, turn);
      for (const [a, b, c] of middle)
        for (const point of [a, scale(add(a, add(b, c)), 1 / 3)])
          expect(sample(solid, point)).toBeLessThan(-0.2 * spacing);
      expect(sample(solid, ORIGIN)).toBeCloseTo(band, 6);
    };
    fc.assert(fc.property(angles, fc.integer({ min: 1, max: 160 }), check), { seed: 5, numRuns: 12 });
  });

  test('thickens a fin and leaves the body that carries it', () => {
    const finned = field([...sphere(0.5), ...moved(box([0.4, 0.005, 0.2]), [0.7, 0, 0])], 'solid');
    expect(sample(finned, [0.9, wall, 0])).toBeCloseTo(0, 4);
    expect(sample(finned, [-0.5, 0, 0])).toBeCloseTo(0, 2);
  });
});

test('a shell is the distance to the nearest triangle, as three.js finds it, less the wall', () => {
  const coordinate = fc.integer({ min: -1500, max: 1500 }).map((value) => Math.fround(value / 1000));
  const point = fc.tuple(coordinate, coordinate, coordinate);
  const check = (triangle: Triangle): void => {
    const reference = new ThreeTriangle(...triangle.map((corner) => new Vector3(...corner)));
    fc.pre(reference.getArea() > 1e-4);
    const exact = (node: Vec3): number =>
      reference.closestPointToPoint(new Vector3(...node), new Vector3()).distanceTo(new Vector3(...node)) - wall;
    expect(worstError(field([triangle], 'shell', { spacing: 0.25, band: 2 }), 2, exact)).toBeLessThan(1e-6);
  };
  fc.assert(fc.property(fc.tuple(point, point, point), check), { seed: 6, numRuns: 200 });
});
