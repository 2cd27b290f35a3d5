// Gaits as a player sees them, by a gauge that shares no code with Gambol. Searches are short or skipped here:
// `npm run bench -- gaits` runs them in full.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { validateBytes } from 'gltf-validator';
import { afterAll, describe, expect, test } from 'vitest';
import { bake, evolve } from '../../src/index.node.ts';
import { ifThorough, lacksBlender, lacksShared, shared } from '../support/needs.ts';
import { chainsOf } from '../support/zoo.ts';
import { glbOf } from '../support/zoo-found.ts';
import { creatureScene, openBuiltIn, QUIET } from './scenes.ts';

const folder = mkdtempSync(join(tmpdir(), 'gambol-'));
afterAll(() => rmSync(folder, { recursive: true }));

async function untrained(character, options = {}) {
  const path = join(folder, 'out.glb');
  const { report } = await evolve(character, { ...QUIET, generations: 0, outputs: [path], ...options });
  return { path, report };
}

async function zooFile(species) {
  const path = join(folder, `${species}.glb`);
  writeFileSync(path, await glbOf(chainsOf(species)));
  return path;
}

const zooWalks = {};

/** Learned once, however many tests look at it. */
async function zooWalk(species) {
  const path = join(folder, `${species}-walk.glb`);
  zooWalks[species] ??= untrained(await zooFile(species), { outputs: [path] });
  return { path, report: (await zooWalks[species]).report };
}

async function gauge(path, name) {
  const { measureGait } = await import(shared('tools', 'gait.mjs'));
  const glb = (await import(shared('tools', 'glb.mjs'))).openGlb(path);
  return measureGait(
    glb,
    glb.json.animations.find((clip) => clip.name === name),
  );
}

function expectClean(gait) {
  expect(Math.abs(gait.heading)).toBeLessThan(3);
  expect(gait.slide).toBeLessThanOrEqual(0.03);
  expect(gait.sink).toBeLessThanOrEqual(0.01);
  expect(gait.lift).toBeGreaterThanOrEqual(0.025);
  expect(gait.seam).toBeLessThanOrEqual(0.001);
}

async function expectWalk(path, travels = true) {
  const gait = await gauge(path, 'walk-loop');
  expectClean(gait);
  expect(gait.stride).toBeGreaterThanOrEqual(0.45);
  expect(gait.posture).toBeGreaterThanOrEqual(0.85);
  expect(gait.jitter).toBeLessThanOrEqual(0.2);
  expect(gait.travel).toBeLessThan(1e-4);
  if (travels) expect(Math.abs((await gauge(path, 'walk-travel-loop')).travel / gait.stride - 1)).toBeLessThan(0.03);
}

describe.skipIf(lacksShared())('by the gauge', () => {
  const RIGS = ['khronos-Fox', 'm2m-dog', 'm2m-human-male', 'm2m-spider', 'quaternius-Horse', 'three-RobotExpressive'];
  test.each(RIGS)('%s walks, and the validator finds nothing new', async (rig) => {
    const input = shared('data', 'rigs', `${rig}.glb`);
    const { path } = await untrained(input);
    // The gauge does not normalise weights, and those of the robot's hands sum to 1.76, so they outrun its body.
    await expectWalk(path, rig !== 'three-RobotExpressive');
    const [before, after] = await Promise.all([input, path].map((file) => validateBytes(readFileSync(file))));
    expect(after.issues.numErrors).toBe(before.issues.numErrors);
  });

  test.each([
    ['khronos-Fox', [-1]],
    ['m2m-dog', [-1]],
    ['quaternius-Horse', [1]],
    ['dog', [-1, 1]],
  ])('the foreleg of %s folds back at an elbow, and forward at a wrist', async (rig, ways) => {
    const { creature } = await openBuiltIn(rig === 'dog' ? rig : shared('data', 'rigs', `${rig}.glb`));
    expect(creature.body.legs[2].hinges.flatMap(({ fold }) => Math.sign(fold) || [])).toEqual(ways);
  });

  test.each(['theropod', 'cow', ...ifThorough('crocodile', 'ant')])('the %s walks', async (species) => {
    await expectWalk((await zooWalk(species)).path);
  });

  test('a run has flights, a crawl stays low, and each starts on the same foot as a walk', async () => {
    const { path, report } = await untrained('dog', { actions: ['walk', 'run', 'crawl'] });
    const [walk, run, crawl] = await Promise.all(
      ['walk', 'run', 'crawl'].map((action) => gauge(path, `${action}-loop`)),
    );
    for (const gait of [walk, run, crawl]) expectClean(gait);
    expect(walk.airborne).toBe(0);
    expect(report.actions[1].footfalls[0].up).toBeLessThan(report.actions[1].cycleSeconds / 2);
    expect(run.speed).toBeGreaterThan(2 * walk.speed);
    expect(crawl.posture).toBeLessThan(0.8);
    for (const { footfalls } of report.actions) expect(footfalls[0]).toMatchObject({ foot: 'hind_paw_L', down: 0 });
  });

  test('a gallop is learned, in which all four feet leave the ground', async () => {
    const { path } = await untrained(shared('data', 'rigs', 'khronos-Fox.glb'), {
      actions: ['gallop'],
      generations: 3,
    });
    const gallop = await gauge(path, 'gallop-loop');
    expectClean(gallop);
    expect(gallop.airborne).toBeGreaterThan(0.05);
  });

  test('a sit ends low, above the floor', async () => {
    const { posture, sink } = await gauge((await untrained('man', { actions: ['sit'] })).path, 'sit');
    expect(posture).toBeLessThan(0.75);
    expect(sink).toBeLessThanOrEqual(0.01);
  });
});

test('a walk keeps to the speed and the turn that are asked for', async () => {
  const { report } = await untrained(await zooFile('dachshund'), { speed: 0.3, turnRate: -30 });
  const [{ speed, turnRate, terms }] = report.actions;
  expect(Math.abs(speed / 0.3 - 1)).toBeLessThan(0.1);
  expect(turnRate).toBeCloseTo(-30, 6);
  expect(terms.veer).toBeLessThan(0.2);
});

test.each([
  ['snake', 1.6],
  ['inchworm', 0.3],
])('the %s goes more than its own length in 5 s', async (name, length) => {
  const { report } = await bake(creatureScene(name, { duration: 5 }), { ...QUIET, outputs: [] });
  expect(report.distance).toBeGreaterThan(length);
});

describe.skipIf(lacksShared() || lacksBlender())('Blender', () => {
  test('plays a walk with the skin where the gauge has it', async () => {
    const { path, report } = await zooWalk('cow');
    const script = fileURLToPath(new URL('blender-walk.py', import.meta.url));
    const times = [0, 0.3, 0.7].map((share) => share * report.actions[0].cycleSeconds);
    const args = ['-b', '--factory-startup', '-P', script, '--', path, 'walk-travel-loop', ...times.map(String)];
    const { stdout, stderr } = spawnSync('blender', args, { encoding: 'utf8' });
    const found = /^REPORT (.*)$/m.exec(stdout);
    expect(found, stdout + stderr).not.toBeNull();
    const { meshesAt, openGlb } = await import(shared('tools', 'glb.mjs'));
    const glb = openGlb(path);
    const clip = glb.json.animations.find(({ name }) => name === 'walk-travel-loop');
    for (const [at, bounds] of JSON.parse(found[1]).entries()) {
      const positions = meshesAt(glb, clip, times[at]).flatMap((mesh) => [...mesh.positions]);
      for (let axis = 0; axis < 3; axis++) {
        const along = positions.filter((_, index) => index % 3 === axis);
        expect(bounds[axis][0]).toBeCloseTo(Math.min(...along), 2);
        expect(bounds[axis][1]).toBeCloseTo(Math.max(...along), 2);
      }
    }
  });
});
