import { describe, expect, test } from 'vitest';
import type { Hand } from '../../src/core/hand.ts';
import { mean, most, times } from '../../src/core/numbers.ts';
import type { Readings } from '../../src/core/probe.ts';
import { addScaled, distance, type Vec3 } from '../../src/core/vector.ts';
import { checkScene, parseJson } from '../../src/formats/scene-json.ts';
import type { Draft } from '../../src/studio/document.ts';
import { studioHost } from '../../src/studio/engine/host.ts';
import { differenceOf } from '../../src/studio/live/difference.ts';
import { History } from '../../src/studio/live/history.ts';
import { draftScene } from '../../src/studio/live/quality.ts';
import type { Moment } from '../../src/studio/live/types.ts';
import { Run } from '../../src/studio/live/worker/run.ts';
import { fitModel } from '../../src/studio/live/worker/service.ts';
import { exampleScene } from '../../src/workflows/examples.ts';
import { libraryOn } from '../../src/workflows/library.ts';
import { loadKind } from '../../src/workflows/open-scene.ts';
import type { Scene } from '../../src/worlds/kinds.ts';

const G = 9.81;
const host = { ...studioHost, cores: () => 1 };

const sceneOf = (kind: string, fields: object): Scene => ({ version: 1, kind, ...fields }) as Scene;
const open = (scene: Scene, files = {}): Promise<Run> => Run.open(host, { scene, files });
const along = (values: ArrayLike<number>, axis: number): number[] =>
  times(values.length / 3, (at) => values[3 * at + axis]);
const placeOf = ({ positions }: Readings, id: number): Vec3 => [...positions.subarray(3 * id, 3 * id + 3)] as Vec3;
const totalOf = ({ totals }: Readings): number => totals.kinetic + totals.potential;

function play(run: Run, frames: number, handAt?: (frame: number) => Hand): Readings {
  return times(frames, (frame) => run.advance(handAt?.(frame)))[frames - 1].readings;
}

/** A hand that is seen along −z, and moves evenly for so many frames and then rests. */
function stroke(tool: Hand['tool'], anchor: Vec3, move: Vec3, frames: number, radius: number, held?: number) {
  const at = (frame: number): Vec3 => addScaled(anchor, move, Math.min(1, frame / frames));
  return (frame: number): Hand => ({
    tool,
    press: 1,
    anchor,
    from: at(frame),
    to: at(frame + 1),
    sight: [0, 0, -1],
    radius,
    held,
  });
}

const POOL = { resolution: 12, liquid: [{ box: { min: [0, 0, 0], max: [1, 0.5, 1] } }] };
const GAS = {
  particles: { generator: 'gas', count: 60, radius: 0.03, temperature: 1 },
  boundary: 'walls',
  box: { min: [0, 0], max: [1, 1] },
};
const CRYSTAL = {
  particles: { lattice: 'fcc', cells: [3, 3, 3], spacing: 1.58, temperature: 0.1, mass: 0.01 },
  forces: [{ type: 'lennard-jones' }],
};
const CURTAIN = { sheet: { size: [1, 1], segments: [10, 10] }, pins: 'top' };

describe.each(['flip', 'grid'])('a liquid by %s', (method) => {
  test('at rest has hydrostatic pressure, no net force, and the energy of its height', async () => {
    const readings = play(await open(sceneOf('liquid', { ...POOL, method })), 4);
    const heights = along(readings.positions, 1);
    const misses = heights.map((y, at) => Math.abs(readings.pressure[at] - 1000 * G * (0.5 - y)));
    expect(heights).toHaveLength(12 * 6 * 12);
    expect(most(misses)).toBeLessThan(0.03 * 1000 * G * 0.5);
    expect(mean([...readings.force].map(Math.abs))).toBeLessThan(0.01 * 1000 * G);
    expect(readings.totals.potential / (500 * G * 0.25)).toBeCloseTo(1, 1);
  });

  test('in free fall has the speed g t, its weight as its force, and no pressure', async () => {
    const liquid = [{ sphere: { center: [0.5, 0.75, 0.5], radius: 0.2 } }];
    const readings = play(await open(sceneOf('liquid', { resolution: 16, method, liquid })), 6);
    expect(mean(along(readings.velocity, 1)) / (-G * 0.2)).toBeCloseTo(1, 1);
    expect(mean(along(readings.force, 1)) / (-1000 * G)).toBeCloseTo(1, 1);
    expect(mean([...readings.energy]) / (500 * (G * 0.2) ** 2)).toBeCloseTo(1, 1);
    expect(most([...readings.pressure].map(Math.abs))).toBeLessThan(50);
  });

  test('follows a rod', async () => {
    const readings = play(
      await open(sceneOf('liquid', { ...POOL, method })),
      4,
      stroke('stir', [0.3, 0.3, 0.5], [0.2, 0, 0], 4, 0.15),
    );
    const near = along(readings.velocity, 0).filter((_, at) => distance(placeOf(readings, at), [0.5, 0.3, 0.5]) < 0.1);
    expect(mean(near)).toBeGreaterThan(0.4);
    expect(mean(near)).toBeLessThan(1.5);
  });
});

describe('particles', () => {
  test('in free fall have the speed g t and their weight as their force, in SI units', async () => {
    const run = await open(
      sceneOf('particles', { particles: { position: [0, 5, 0], mass: 2 }, forces: [{ type: 'uniform-gravity' }] }),
    );
    expect(run.snapshot().readings.force[1]).toBeCloseTo(-2 * G, 9);
    const readings = play(run, 15);
    expect(readings.velocity[1]).toBeCloseTo(-G / 2, 9);
    expect(readings.energy[0]).toBeCloseTo((G / 2) ** 2, 9);
    expect(totalOf(readings)).toBeCloseTo(2 * G * 5, 9);
    expect(run.facts().legends.force?.unit).toBe('N');
  });

  test('feel Newton’s gravity, in the scene’s own units', async () => {
    const particles = [
      { position: [0, 0, 0], mass: 3 },
      { position: [2, 0, 0], velocity: [0, 1, 0] },
    ];
    const run = await open(sceneOf('particles', { particles, forces: [{ type: 'gravity', constant: 1 }] }));
    const readings = play(run, 5);
    expect(Math.hypot(...readings.force.subarray(3))).toBeCloseTo(
      3 / distance(placeOf(readings, 0), placeOf(readings, 1)) ** 2,
      5,
    );
    expect(run.facts().legends.force?.unit).toBe('M·L/T²');
  });

  test('show a hit as its impulse over a frame', async () => {
    const particles = { position: [0.88, 0.5], velocity: [3, 0], radius: 0.1, mass: 2 };
    const { force } = play(await open(sceneOf('particles', { ...GAS, particles })), 1);
    expect(force[0]).toBeCloseTo(-2 * 2 * 3 * 30, 6);
  });

  test.each([2, 3])('of a gas in %i dimensions have the pressure n k T, whatever its drift', async (dimensions) => {
    const [min, max] = [0, 2].map((end) => times(dimensions, () => end));
    const particles = { generator: 'gas', count: 3000, temperature: 0.5, velocity: [9, 0, 0].slice(0, dimensions) };
    const run = await open(sceneOf('particles', { particles, boundary: 'periodic', box: { min, max } }));
    expect(mean([...play(run, 1).pressure]) / ((3000 / 2 ** dimensions) * 0.5)).toBeCloseTo(1, 1);
  });

  test('can be dragged through a gas of hard discs, and stay in their plane', async () => {
    const run = await open(sceneOf('particles', { ...GAS, collisions: {} }));
    const start = placeOf(run.snapshot().readings, 0);
    const readings = play(run, 30, stroke('drag', start, [0.5 - start[0], 0.5 - start[1], 0.3], 10, 0.05, 0));
    expect(distance(placeOf(readings, 0), [0.5, 0.5, 0])).toBeLessThan(0.06);
    expect(new Set(along(readings.positions, 2))).toEqual(new Set([0]));
  });

  test.each(['stir', 'drag'] as const)('of a crystal survive a wild %s', async (tool) => {
    const run = await open(
      sceneOf('particles', { ...CRYSTAL, boundary: 'walls', box: { min: [-1, -1, -1], max: [6, 6, 6] } }),
    );
    const before = run.snapshot().readings;
    play(run, 8, stroke(tool, placeOf(before, 0), [12, 12, 0], 8, 2, 0));
    const { readings, warnings } = run.advance();
    expect(readings.totals.kinetic).toBeGreaterThan(2 * before.totals.kinetic);
    expect(warnings).toEqual([]);
  });
});

describe('a cloth', () => {
  test('in free fall has the speed g t and its weight as its force, and keeps its energy', async () => {
    const run = await open(sceneOf('cloth', { ...CURTAIN, pins: 'none', density: 0.2 }));
    const readings = play(run, 9);
    expect(mean(along(readings.velocity, 1))).toBeCloseTo(-G * 0.3, 2);
    expect(mean(along(readings.force, 1))).toBeCloseTo(-0.2 * G, 2);
    expect(totalOf(readings) / (0.2 * G * 1.5)).toBeCloseTo(1, 2);
  });

  test('held across a wind has the pressure ½ ρ C v²', async () => {
    const fields = { ...CURTAIN, pins: 'edges', wind: [0, 0, 4], gusts: 0, gravity: [0, 0, 0], damping: 20 };
    const { pressure } = play(await open(sceneOf('cloth', fields)), 15);
    expect(pressure[60] / (0.5 * 1.2 * 1.2 * 16)).toBeCloseTo(1, 1);
  });

  test('follows a hand, and does not tear when that goes beyond its reach', async () => {
    const run = await open(sceneOf('cloth', CURTAIN));
    const corner = placeOf(run.snapshot().readings, 120);
    const held = play(run, 20, stroke('drag', corner, [0, 0.5, 0.5], 8, 0.15, 120));
    expect(distance(placeOf(held, 120), addScaled(corner, [0, 0.5, 0.5], 1))).toBeLessThan(0.05);
    const pulled = play(run, 10, stroke('drag', corner, [50, 0, 0], 1, 0.15, 120));
    expect(most([...pulled.pressure])).toBeLessThan(15);
  });
});

test.each([
  sceneOf('liquid', { ...POOL, gravity: [3, -9, 0] }),
  sceneOf('particles', { ...CRYSTAL, forces: [...CRYSTAL.forces, { type: 'drag', linear: 0.01 }] }),
  sceneOf('cloth', { ...CURTAIN, wind: [0, 0, 3] }),
])('a live $kind that is only read moves as a baked one does', async (scene) => {
  const [run, world] = await Promise.all([open(scene), libraryOn(host).createWorld(scene)]);
  run.snapshot();
  const { surface, readings } = times(3, () => run.advance())[2];
  times(3, () => world.step());
  const baked = surface ? world.surface() : world.points();
  expect((surface ?? readings).positions).toEqual(new Float32Array(baked.positions));
});

describe('a comparison', () => {
  const readingsOf = (fields: Partial<Readings> & { positions: Float32Array }): Readings =>
    ({
      velocity: new Float64Array(fields.positions.length).fill(1),
      energy: new Float64Array(fields.positions.length / 3),
      ...fields,
    }) as Readings;

  test('counts the cells that only one run wets, and measures round a periodic cell', () => {
    const [wet, other] = [
      [1, 2, 3, 4],
      [2, 3, 4, 9],
    ].map((ids) => readingsOf({ ids: new Uint32Array(ids), positions: new Float32Array(12) }));
    expect(differenceOf(wet, { ...other, velocity: other.velocity.map(() => 1.5) })).toEqual({
      velocity: 0.5,
      misplaced: 0.25,
    });
    const [left, right] = [0.125, 0.875].map((x) => readingsOf({ positions: new Float32Array([x, 0, 0]) }));
    const vectors: [Vec3, Vec3, Vec3] = [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ];
    expect(differenceOf(left, right, { origin: [0, 0, 0], vectors, periodic: [true, true, true] }).distance).toBe(0.25);
  });

  test('fits a model even to a scene with one hit', async () => {
    const particles = [
      { position: [0, 0], velocity: [2, 0], radius: 0.1 },
      { position: [0.5, 0], radius: 0.1 },
    ];
    const scene = sceneOf('particles', { particles, collisions: { restitution: 0.5 } });
    const model = await fitModel({ scene, files: {} }, { signal: new AbortController().signal, emit() {} });
    const run = await open(sceneOf('particles', { particles, collisions: { model: 'm.json' } }), { 'm.json': model });
    expect(play(run, 10).velocity[3]).toBeCloseTo(1.5, 3);
  });
});

describe('a draft', () => {
  async function draftOf(scene: Scene): Promise<Scene | undefined> {
    return draftScene({ scene, checked: checkScene((await loadKind(scene)).schema, scene) } as Draft);
  }

  test.each([
    ['dam-break', '35 × 22 × 16 cells'],
    ['galaxy-collision', '3,000 particles'],
    ['tablecloth', '720 vertices'],
    ['hair', '1,320 vertices'],
  ])('of %s has %s', async (name, size) => {
    const scene = await draftOf(parseJson(exampleScene(name)) as Scene);
    expect((await open(scene as Scene)).facts().size).toBe(size);
  });

  test('leaves alone what is light, or is numbered', async () => {
    const springs = {
      particles: { generator: 'gas', count: 9000, density: 1 },
      forces: [{ type: 'springs', stiffness: 1, pairs: [[0, 8999]] }],
    };
    const scenes = [
      sceneOf('liquid', POOL),
      sceneOf('cloth', { sheet: { segments: [80, 80] }, pins: [{ at: [80] }] }),
      sceneOf('particles', springs),
    ];
    expect(await Promise.all(scenes.map(draftOf))).toEqual([undefined, undefined, undefined]);
  });
});

test('the history keeps the newest frames that fit in its memory', () => {
  const entryOf = (frame: number) => ({ frame, moments: [{ bytes: 100 * 2 ** 20 } as Moment] });
  const history = new History(entryOf(0));
  for (const frame of [1, 2, 3]) history.add(entryOf(frame));
  expect([0, 2, 3, 9].map((frame) => history.at(frame).frame)).toEqual([2, 2, 3, 3]);
});
