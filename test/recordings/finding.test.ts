import { describe, expect, test } from 'vitest';
import { mean, sum, times } from '../../src/core/numbers.ts';
import { Random } from '../../src/core/random.ts';
import { quaternionFromEuler } from '../../src/core/trigonometry.ts';
import { addScaled, byAxis, dot, length, rotate, scale, subtract, unit, type Vec3 } from '../../src/core/vector.ts';
import type { CollisionSample } from '../../src/learn/collisions/sample.ts';
import type { Host } from '../../src/workflows/host.ts';
import { inspect } from '../../src/workflows/inspect/inspect.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import { recordedSamples } from '../../src/workflows/train/collisions/tracks/samples.ts';
import type { TracksSpec } from '../../src/workflows/train/collisions/tracks/schema.ts';
import { blur, bytesOf, contextWith, simulate } from './support.ts';

type Body = (time: number) => Vec3;

const HIT = 0.503;
const NORMAL: Vec3 = [0.8, 0.6, 0];
const REST: Vec3 = [0, 0, 0];

/** Passes `place` at the moment `HIT`, and there takes a kick, spread over the time `lasting`. */
function body(place: Vec3, velocity: Vec3, kick = REST, lasting = 1e-12): Body {
  return (time) => {
    const into = Math.max(0, Math.min(lasting, time - HIT + lasting / 2));
    const carried = (into * into) / (2 * lasting) + Math.max(0, time - HIT - lasting / 2);
    return addScaled(addScaled(place, velocity, time - HIT), kick, carried);
  };
}

/** A disc at 1 along x meets one at rest that is `ratio` times as heavy, with a restitution of 0.7. Radii are 0.05. */
function pair(ratio = 1, lasting?: number): Body[] {
  const kick = (1.7 * 0.8) / (1 + ratio);
  return [
    body(REST, [1, 0, 0], scale(NORMAL, -kick * ratio), lasting),
    body(scale(NORMAL, 0.1), REST, scale(NORMAL, kick), lasting),
  ];
}

function film(bodies: Body[], noise = 3e-4, edit = (row: unknown[], _frame: number): unknown[] => row): string {
  const random = new Random(3);
  const rows = times(100, (frame) => {
    const places = bodies.flatMap((at) => at(frame / 100).map((x) => x + noise * random.normal()));
    return edit([frame / 100, ...places], frame);
  });
  return [['t', ...bodies.flatMap((_, id) => [...[...'xyz'].map((axis) => axis + (id + 1))])], ...rows].join('\n');
}

async function find(text: string, spec: Partial<TracksSpec> = {}) {
  const context = contextWith({ 'a.csv': text });
  return { ...(await recordedSamples({ file: 'a.csv', ...spec }, context)), warnings: context.warnings };
}

function speedsOf({ offset, before, after }: CollisionSample): number[] {
  return [before, after].map(([a, b]) => dot(subtract(a.velocity, b.velocity), unit(offset)));
}

describe('one collision', () => {
  test('gives its normal, velocities, radii and masses', async () => {
    const { samples, dimensions } = await find(film(pair(3)), { unit: 'cm' });
    const [{ offset, before, after, radii, masses }] = samples;
    const expected = [scale(NORMAL, 0.1), [1, 0, 0], REST, [1 - 0.816, -0.612, 0], scale(NORMAL, 0.34)] as Vec3[];
    const found = [offset, ...[...before, ...after].map(({ velocity }) => velocity)];
    expect([samples.length, dimensions]).toEqual([1, 2]);
    for (const [index, vector] of found.entries())
      expect(length(subtract(scale(vector, 100), expected[index]))).toBeLessThan(1.5e-3);
    expect(100 * (radii[0] + radii[1])).toBeCloseTo(0.1, 3);
    expect(masses[1] / masses[0]).toBeCloseTo(3, 1);
  });

  const tilt = quaternionFromEuler([30, 50, 10]);
  const moved = (move: (place: Vec3, time: number) => Vec3): Body[] => pair().map((at) => (t) => move(at(t), t));
  test.each<[string, string, Partial<TracksSpec>?]>([
    ['with no noise', film(pair(), 0)],
    ['in a tilted plane', film(moved((place) => rotate(tilt, place)))],
    ['in free fall', film(moved((place, t) => addScaled(place, [0, -9.81, 0], (t * t) / 2)))],
    ['hidden for eight frames', film(pair(), 3e-4, (row, frame) => (frame > 46 && frame < 55 ? [row[0]] : row))],
    ['with stray positions', film(pair(), 3e-4, (row, frame) => (frame % 11 === 3 ? row.with(1, 0).with(5, 9) : row))],
    ['with a contact of six frames', film(pair(1, 0.06), 3e-5)],
    ['with a body that does not move', film(pair(1e6)), { masses: [1, 1e6], radii: 0.05 }],
  ])('is measured %s', async (_, text, spec) => {
    const { facts, dimensions, warnings } = await find(text, spec);
    expect([facts.collisions, dimensions, warnings]).toEqual([1, 2, []]);
    expect(facts.restitution).toBeCloseTo(0.7, 2);
  });

  test('is measured in whole pixels, where half of one in 44 turns the normal', async () => {
    const rounded = moved((place) => byAxis((axis) => Math.round(437 * place[axis])));
    const { facts } = await find(film(rounded, 0));
    expect(Math.abs(Number(facts.restitution) - 0.7)).toBeLessThan(0.02);
  });

  test.each<[Partial<TracksSpec>, RegExp]>([
    [{ radii: 5 }, /^a.csv: bodies touch .* 0.0(1|099)\d* times .* file's unit/],
    [{ radii: 0.1 }, /Are they diameters\?/],
    [{ masses: [3, 1] }, /masses\[1\] is 0.3333 times masses\[0\], and the tracks say (2.9|3)/],
  ])('overrules %j, and says so', async (spec, message) => {
    const { samples, warnings } = await find(film(pair(3)), spec);
    expect(warnings).toEqual([expect.stringMatching(message)]);
    expect(samples[0].radii[0]).toBeCloseTo(0.05, 3);
    expect(samples[0].masses[1] / samples[0].masses[0]).toBeCloseTo(3, 1);
  });

  test('needs a mass for each body', () =>
    expect(find(film(pair()), { masses: [1, 2, 3] })).rejects.toThrow(
      'a.csv: follows 2 bodies, and tracks.masses lists 3',
    ));
});

test.each<[string, Body[], string]>([
  ['a near miss', [body(REST, [1, 0, 0]), body([0, 0.101, 0], [-1, 0, 0])], 'walls: 0, tangled with other hits: 0'],
  ['a bounce beside a bystander', [body(REST, [1, 0, 0], [-2, 0, 0]), body([0.1, 0.02, 0], [0, 1, 0])], 'walls: 1,'],
  ['two bounces at once', [body(REST, [-1, 0, 0], [2, 0, 0]), body([0.1, 0, 0], [1, 0, 0], [-2, 0, 0])], 'walls: 2,'],
  [
    'a hit on two at once',
    [
      body(REST, [1, 0, 0], [-1.12, 0, 0]),
      ...[0.6, -0.6].map((y) => body([0.08, y / 10, 0], REST, [0.56, 0.7 * y, 0])),
    ],
    'walls: 0, tangled with other hits: 2',
  ],
])('%s is no collision', (_, bodies, counts) => expect(find(film(bodies))).rejects.toThrow(counts));

test('noise does not flatten the law, over many short recordings', async () => {
  const random = new Random(5);
  const files = times(200, () => {
    const row = (frame: number): number[] => pair().flatMap((at) => at(HIT + (frame - 7.5) / 100).slice(0, 2));
    const rows = times(16, (frame) => [frame / 100, ...row(frame).map((x) => x + 0.003 * random.normal())]);
    return ['t,x1,y1,x2,y2', ...rows].join('\n');
  });
  const spec = { file: files.map((_, index) => `${index}`) };
  const { samples } = await recordedSamples(spec, contextWith({ ...files } as never));
  const speeds = samples.map(speedsOf);
  const slope = -sum(speeds.map(([u, w]) => u * w)) / sum(speeds.map(([u]) => u * u));
  expect(samples.length).toBeGreaterThan(100);
  expect(Math.abs(slope - 0.7)).toBeLessThan(0.02);
  expect(Math.abs(mean(speeds.map(([u]) => u)) - 0.8)).toBeLessThan(0.03);
});

describe('inspect', () => {
  const report = (name: string, text: string, overrides?: string[]) => {
    const source = () => ({ name, fileName: name, read: async () => bytesOf(text) });
    return inspect({ ...nodeHost, source } as unknown as Host, name, { overrides, onWarning: () => {} });
  };
  const bare = film(pair()).replace(/^.*\n/, '');

  test('lists the collisions of a recording', async () => {
    const events = [{ time: expect.closeTo(HIT, 3), bodies: ['1', '2'], closingSpeed: expect.closeTo(0.8, 2) }];
    expect(await report('a.txt', film(pair()))).toMatchObject({ kind: 'recording', bodies: 2, frames: 100, events });
    const columns = 'tracks.columns=["t","x1","y1","z1","x2","y2","z2"]';
    expect(await report('a.csv', bare, [columns])).toMatchObject({ kind: 'recording', events });
  });

  test('adds them to what it says of our own tracks, with the drag', async () => {
    const tracks = await simulate({ restitution: 0.8, duration: 3, forces: [{ type: 'drag', linear: 0.2 }] });
    expect(await report('a.csv', blur(tracks, 0.001, 2))).toMatchObject({
      ...{ kind: 'particle-file', particles: 12, frames: 301 },
      recording: { flight: { drag: expect.closeTo(0.2, 2) }, noise: expect.closeTo(0.001, 4) },
    });
  });

  test('names the line of a fault in a recording', () =>
    expect(report('a.csv', film(pair()).replace('\n0.02,', '\nsoon,'))).rejects.toThrow('a.csv: line 4: t is "soon"'));
});
