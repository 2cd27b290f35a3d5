import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { Random } from '../../src/core/random.ts';
import type { TrainedModel } from '../../src/core/trained.ts';
import { openFitter } from '../../src/learn/collisions/fit.ts';
import { modelToText } from '../../src/learn/model-file.ts';
import { bake } from '../../src/workflows/bake/bake.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import { openScene } from '../../src/workflows/open-scene.ts';
import { collectCollisions } from '../../src/worlds/particles/spheres/collect.ts';
import { deepestOverlap, dot, walled } from './spheres-support.ts';
import { apart, average, run, sceneOf, total } from './world-support.ts';

const gas = (fields) => ({ generator: 'gas', ...fields });
/** The paper's discs, with a frame as the unit of time. */
const DISCS = {
  fps: 1,
  duration: 500,
  particles: gas({ count: 20, radius: 20, temperature: 21 }),
  ...walled(512, 512),
};
const ROUGH = { restitution: 0.9, restitutionSpeed: 1, friction: 0.3 };
const BALLS = {
  fps: 1,
  duration: 20,
  particles: gas({ count: 200, radius: 0.5, packing: 0.1, temperature: 1 }),
  boundary: 'periodic',
};
const GRAVITY = [{ type: 'uniform-gravity' }];

async function collect(fields, count, options = {}) {
  const { scene, context } = await openScene(nodeHost, sceneOf(fields), { threads: 1 });
  return collectCollisions(scene, context, { count, seed: 1, ...options });
}

async function train(fields, count, plan) {
  const samples = await collect(fields, count);
  const heldOut = samples.splice(0, count / 5);
  return (await openFitter()).fit({ dimensions: 2, spin: true, training: samples, heldOut, seed: 1, ...plan });
}

const filesOf = (model) => ({
  'm.json': new TextEncoder().encode(typeof model === 'string' ? model : modelToText(model)),
});
const naming = (fields) => ({ ...fields, collisions: { ...fields.collisions, model: 'm.json' } });

async function play(model, fields, options = {}) {
  const warnings = [];
  const onWarning = (message) => warnings.push(message);
  return { ...(await run(naming(fields), { files: filesOf(model), onWarning, ...options })), warnings };
}

const headOn = (speed, fields = {}) => ({
  duration: 4 / speed,
  fps: speed / 4,
  particles: [
    { position: [0, 0], velocity: [speed, 0], radius: 0.5 },
    { position: [3, 0], radius: 0.5 },
  ],
  ...fields,
});

describe('viscoelastic restitution', () => {
  const collisions = { restitution: 0.8, restitutionSpeed: 2 };

  it.each([
    [2, 0.8],
    [64, 0.64],
    [1 / 16, Math.sqrt(0.8)],
  ])('at a speed of %f is %f', async (speed, restitution) => {
    const { velocities } = await run(headOn(speed, { collisions }));
    expect((velocities[1][0] - velocities[0][0]) / speed).toBeCloseTo(restitution, 12);
  });

  it('holds on walls, with their own coefficient', async () => {
    const particles = [{ position: [1, 1], velocity: [64, 0], radius: 0.5 }];
    const fields = { duration: 0.02, fps: 50, particles, ...walled(2, 2) };
    const { velocities } = await run({ ...fields, collisions: { ...collisions, wallRestitution: 0.5 } });
    expect(velocities[0][0]).toBeCloseTo(-64 * 0.25, 10);
  });
});

describe('collecting collisions', () => {
  it('gives distinct hits that obey the law, over several takes, and the same for the same seed', async () => {
    const fields = { ...BALLS, duration: 0.5, collisions: ROUGH };
    const samples = await collect(fields, 300);
    expect(new Set(samples.map(({ offset }) => offset[0])).size).toBe(300);
    for (const { offset, before, after } of samples) {
      const closing = ([a, b]) => dot(a.velocity, offset) - dot(b.velocity, offset);
      expect(Math.hypot(...offset)).toBeCloseTo(1, 12);
      expect(-closing(after) / closing(before)).toBeCloseTo(0.9 ** (closing(before) ** 0.2), 9);
    }
    expect(await collect(fields, 300)).toEqual(samples);
    expect(await collect(fields, 300, { seed: 2 })).not.toEqual(samples);
  });

  it('stops when a pause rejects', async () => {
    const pause = () => Promise.reject(new Error('stop'));
    await expect(collect({ ...DISCS, collisions: {} }, 1e5, { pause })).rejects.toThrow('stop');
  });

  it.each([
    [/^collisions: is missing/, DISCS],
    [/^duration: no two spheres hit/, { ...DISCS, duration: 0, collisions: {} }],
    [/^duration: the scene has 1 of the 10 hits/, headOn(1, { collisions: {} })],
  ])('says %s', (message, fields) => expect(collect(fields, 10)).rejects.toThrow(message));
});

describe('a collision model in a scene', () => {
  let elastic: TrainedModel;
  let rough: TrainedModel;
  let world: TrainedModel;
  beforeAll(async () => {
    elastic = await train({ ...DISCS, collisions: {} }, 300, { formulation: 'contact', layers: [5] });
    const plan = { formulation: 'contact', layers: [5], dimensions: 3, epochs: 60 };
    rough = await train({ ...BALLS, collisions: ROUGH }, 600, plan);
    world = await train({ ...DISCS, collisions: {} }, 600, { formulation: 'world', layers: [15], epochs: 40 });
  });

  it('keeps energy for 5,000 frames, and momentum in a periodic box', async () => {
    const { report, warnings } = await play(elastic, { ...DISCS, duration: 5000, boundary: 'periodic' });
    expect(report.learned.collisions).toBeGreaterThan(2000);
    expect(report.learned.collisions).toBe(report.collisions.particles);
    expect(Math.abs(report.energy.end.kinetic / report.energy.start.kinetic - 1)).toBeLessThan(0.01);
    expect(apart(report.momentum.end, report.momentum.start)).toBeLessThan(1e-9);
    expect(report.learned.velocityError.mean).toBeLessThan(0.0008);
    expect(warnings).toEqual([]);
  });

  it('drives the built-in example', async () => {
    const { learned } = (await run('learned-discs')).report;
    expect(learned.collisions).toBeGreaterThan(300);
    expect(learned.velocityError.worst).toBeLessThan(0.0008);
    expect(learned.outsideTraining).toBe(0);
  });

  it('cools a rough viscoelastic gas as the exact law does', async () => {
    const left = async (playing) => {
      const reports = await Promise.all([2, 3, 4].map((seed) => playing({ ...BALLS, seed, collisions: ROUGH })));
      return average(reports.map(({ report: { energy } }) => energy.end.kinetic / energy.start.kinetic));
    };
    const exact = await left(run);
    expect(exact).toBeLessThan(0.3);
    expect(Math.abs((await left((fields) => play(rough, fields))) / exact - 1)).toBeLessThan(0.05);
    // The scene's own law only measures the errors.
    const { report } = await play(rough, BALLS);
    expect(report.energy.end.kinetic / report.energy.start.kinetic).toBeLessThan(0.3);
    expect(report.learned.energyError.total).toBeCloseTo(report.energy.end.kinetic - report.energy.start.kinetic, 8);
  });

  it('measures a hit against the closed form, and carries a contact law to other masses and dimensions', async () => {
    const particles = [
      { position: [0, 0, 1], velocity: [8, 0, 0], radius: 0.5, mass: 3 },
      { position: [3, 0, 1], radius: 0.5 },
    ];
    const fields = { duration: 1, fps: 10, particles, collisions: { restitution: 0.5 } };
    const { velocities, report } = await play(elastic, fields);
    expect(velocities.map(([x]) => x)).toEqual([expect.closeTo(4, 6), expect.closeTo(12, 6)]);
    // The exact law leaves 5 and 9.
    expect(report.learned.velocityError).toEqual({ mean: expect.closeTo(2, 6), worst: expect.closeTo(2, 6) });
    // They meet at 0.25, and the frame ends at 0.3.
    expect(report.learned.positionError.mean).toBeCloseTo(2 * 0.05, 6);
    expect(report.learned.energyError.total).toBeCloseTo(96 - 78, 5);
  });

  it('works under gravity, among fixed spheres', async () => {
    const particles = [{ position: [256, 150], radius: 60, fixed: true }, DISCS.particles];
    const fields = { ...DISCS, particles, duration: 100, forces: [{ ...GRAVITY[0], acceleration: [0, -0.2] }] };
    const { report, positions } = await play(elastic, fields);
    expect(positions[0]).toEqual([256, 150, 0]);
    expect(Math.abs(total(report.energy.end) / total(report.energy.start) - 1)).toBeLessThan(0.01);
    const { learned, collisions } = (await play(world, fields)).report;
    expect(learned.collisions).toBeGreaterThan(20);
    expect(learned.collisions).toBeLessThan(collisions.particles);
  });

  it('plays a world model, and writes the error of each hit', async () => {
    const outputs = ['a.errors.csv', 'a.errors.svg'];
    const options = { files: filesOf(world), outputs, inMemory: true, onWarning() {} };
    const { report, files } = await bake(nodeHost, sceneOf(naming({ ...DISCS, duration: 2000 })), options);
    const [table, plot] = outputs.map((path) => new TextDecoder().decode(files.get(path)));
    const [header, ...lines] = table.trim().split('\n');
    const rows = lines.map((line) => line.split(',').map(Number));
    const column = (name) => rows.map((row) => row[header.split(',').indexOf(name)]);
    expect(rows.length).toBeGreaterThan(1000);
    expect(rows.length).toBe(report.learned.collisions);
    expect(column('time')).toEqual(column('time').toSorted((a, b) => a - b));
    expect(column('time').at(-1)).toBeCloseTo(2000, -2);
    expect(average(column('velocityError'))).toBeCloseTo(report.learned.velocityError.mean, 12);
    expect(report.learned.velocityError.mean).toBeLessThan(1);
    expect(plot).toContain(`worst ${Math.max(...column('velocityError')).toPrecision(2)}`);
    expect(plot).toContain('worst of each 2');
    await expect(bake(nodeHost, sceneOf(DISCS), options)).rejects.toThrow(/^a.errors.csv: .*"collisions.model"/);
  });

  /** Its answers are noise, with speeds and shifts of about these sizes. */
  const poor = (seed, speed, shift) => {
    const random = new Random(seed);
    const outputs = [shift, shift, speed, speed, speed, speed].map((size) => [-size, size]);
    return { ...world, design: { ...world.design, outputs }, weights: world.weights.map(() => 0.3 * random.normal()) };
  };

  it('never hangs or leaves an overlap, however poor the model', async () => {
    const guards = { stillClosing: 0, noRoom: 0, crowded: 0 };
    const sizes = [fc.constantFrom(0, 1e-6, 1, 8), fc.constantFrom(0, 2, 50)];
    const property = fc.asyncProperty(fc.nat(), ...sizes, fc.boolean(), async (seed, speed, shift, falls) => {
      const forces = falls ? [{ ...GRAVITY[0], acceleration: [0, -0.2] }] : [];
      const fields = { ...DISCS, ...walled(240, 240), duration: 40, seed, forces };
      const { report, positions } = await play(poor(seed, speed, shift), fields);
      expect(deepestOverlap(positions, Array(20).fill(20), [240, 240])).toBeLessThan(falls ? 0.02 : 1e-6);
      for (const name of Object.keys(guards)) guards[name] += report.learned.guards[name];
    });
    await fc.assert(property, { seed: 1, numRuns: 12 });
    expect(Math.min(...Object.values(guards))).toBeGreaterThan(100);
  });

  it('moves the discs by the shift that a world model gives', async () => {
    const outputs = [1, 0, -1, 0, 2, 0].map((value) => [value, value]);
    const particles = [
      { position: [0, 0], velocity: [5, 0], radius: 20 },
      { position: [50, 0], radius: 20 },
    ];
    const model = { ...world, design: { ...world.design, outputs } };
    const { positions, report } = await play(model, { duration: 3, fps: 1 / 3, particles });
    expect(positions.map(([x]) => x)).toEqual([expect.closeTo(10 - 1 - 1), expect.closeTo(50 + 1 + 2)]);
    // The exact law would leave them at 10 and 55.
    expect(report.learned.positionError.mean).toBeCloseTo(2, 12);
  });

  it('stops a runaway, within a frame', () =>
    expect(play(poor(1, 1e4, 0), { ...DISCS, fps: 1e-6, duration: 1e6 })).rejects.toThrow(
      /^collisions.model: m.json has multiplied the kinetic energy .* stopped/,
    ));

  it.each([1e4, 1e-6])('warns once of a gas %f times as hot as in training', async (factor) => {
    const particles = { ...DISCS.particles, temperature: 21 * factor };
    const duration = 500 / Math.sqrt(factor);
    const { warnings, report } = await play(elastic, { ...DISCS, particles, duration, fps: 1 / duration });
    expect(warnings).toEqual([expect.stringMatching(/^collisions.model: m.json is used well outside its training/)]);
    expect(report.learned.outsideTraining).toBeGreaterThan(50);
  });

  it('takes a collisionResponse as the law to measure from', async () => {
    const collisionResponse = (a, b) => {
      a.velocity[0] = b.velocity[0] = 4;
    };
    const { velocities, report, warnings } = await play(elastic, headOn(8), { physics: { collisionResponse } });
    expect(velocities[1][0]).toBeCloseTo(8, 6);
    expect(report.learned.velocityError.mean).toBeCloseTo(4, 6);
    expect(warnings).toEqual([expect.stringMatching(/^physics.collisionResponse: does not move/)]);
  });

  it('is refused by name if it is missing, damaged or does not suit', async () => {
    const refuses = (model, fields, cause) =>
      expect(play(model, fields)).rejects.toMatchObject({
        code: 'bad-input',
        message: expect.stringMatching(new RegExp(`^collisions.model: m.json: .*${cause}`)),
      });
    const heavy = { position: [30, 30], radius: 20, mass: 2 };
    await refuses(world, BALLS, 'this scene has 3 dimensions');
    await refuses(world, headOn(1), 'radius 20, and particle 0 has 0.5');
    await refuses(world, { ...DISCS, particles: [heavy, DISCS.particles] }, 'only equal masses');
    await refuses({ ...world, weights: world.weights.slice(1) }, DISCS, 'damaged');
    await refuses(modelToText(world).replace('"world"', '"contact"'), DISCS, 'checksum');
    await refuses({ ...world, kind: 'pressure-network' }, DISCS, 'is a pressure network');
    await expect(run(naming(DISCS))).rejects.toThrow(/^collisions.model: m.json: /);
  });
});
