import { expect, test } from 'vitest';
import { bake } from '../../src/workflows/bake/bake.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import type { Progress } from '../../src/workflows/types.ts';
import { largest, play, smallest, triples } from '../support/worlds.ts';
import { apart, fileOf, open, placesOf, sceneOf, strainGauge } from './support.ts';

const FLAG = { sheet: { size: [1.5, 1], segments: [15, 10] }, pins: 'left', wind: [8, 0, 1] };
const PNG = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
  'base64',
);
const WAVED = {
  at: 'left',
  easing: 'smooth',
  loop: true,
  keyframes: [
    { time: 0.5, position: [0, 1.5, 0.3] },
    { time: 1, position: [0, 1.5, 0] },
  ],
};

test('a sheet starts as given, with its picture upright from +Z', async () => {
  const world = await open({
    sheet: { size: [2, 1], segments: [2, 1], position: [1, 5, 3] },
    texture: fileOf('picture.jpg', PNG),
  });
  expect(placesOf(world)).toEqual([5, 4].flatMap((y) => [1, 2, 3].map((x) => [x, y, 3])));
  const [{ uvs, normals, material }] = world.stage.deformable.parts;
  expect([...uvs]).toEqual([0, 0, 0.5, 0, 1, 0, 0, 1, 0.5, 1, 1, 1]);
  expect(triples(normals).map(([, , z]) => z)).toEqual([1, 1, 1, 1, 1, 1]);
  expect(material).toMatchObject({ color: [1, 1, 1, 1], texture: { mimeType: 'image/png' } });
});

test.each([
  ['left', [0, 3, 6]],
  ['top-corners', [0, 2]],
  [
    ['bottom-right', 1],
    [1, 8],
  ],
  [{ box: { min: [0.4, 1.4, -1], max: [2, 3, 1] } }, [1, 2, 4, 5]],
])('pins %j hold %j', async (pins, held) => {
  const world = await open({ sheet: { segments: [2, 2] }, pins, gravity: [0, 0, 9] });
  play(world, 0.2);
  expect(placesOf(world).flatMap(([, , z], vertex) => (z === 0 ? [vertex] : []))).toEqual(held);
});

test.each([
  ['still', 'left'],
  ['moving', WAVED],
])('a loop with %s pins has no seam, and does not shrink', async (_name, pins) => {
  const rest = (await open(FLAG)).surface();
  const world = await open({ ...FLAG, pins, duration: 2, fps: 60, loop: true, settle: 1 });
  const areaOf = ({ positions, indices }) => {
    const places = triples(positions);
    return triples(indices).reduce((sum, [a, b, c]) => {
      const [p, q, r] = [apart(places[a], places[b]), apart(places[b], places[c]), apart(places[c], places[a])];
      return sum + Math.sqrt((p + q + r) * (q + r - p) * (p + r - q) * (p + q - r)) / 4;
    }, 0);
  };
  const first = world.points();
  const frames = play(world, 2, () => ({ places: placesOf(world), area: areaOf(world.surface()) / areaOf(rest) }));
  expect(world.points()).toEqual(first);
  expect(smallest(frames.map(({ area }) => area))).toBeGreaterThan(0.97);
  const jolts = frames.map(({ places }, at) => {
    const [before, after] = [frames.at(at - 1).places, frames[(at + 1) % frames.length].places];
    return Math.hypot(
      ...places.flatMap((place, vertex) =>
        place.map((part, axis) => before[vertex][axis] - 2 * part + after[vertex][axis]),
      ),
    );
  });
  expect(largest(jolts.slice(-5))).toBeLessThan(1.2 * largest(jolts.slice(0, -5)));
  const tips = frames.map(({ places }) => places[95]);
  expect(smallest(tips.map(([x]) => x))).toBeGreaterThan(0.9);
  expect(largest(tips.map(([, , z]) => z)) - smallest(tips.map(([, , z]) => z))).toBeGreaterThan(0.2);
});

test('the seed picks the gusts', async () => {
  const ends = [];
  for (const seed of [1, 1, 2]) {
    const world = await open({ ...FLAG, seed });
    play(world, 0.2);
    ends.push(Buffer.from(world.points().positions.buffer));
  }
  expect([ends[0].equals(ends[1]), ends[0].equals(ends[2])]).toEqual([true, false]);
});

test('a messy mesh is welded, rewound and kept whole', async () => {
  const corners = ['0 1 0', '0 0 0', '1 0 0', '1 1 0', '1.000001 1 0', '1 0 0', '2 0 0', '2 1 0', '1 0.5 0'];
  const faces = [
    '1/1 2/1 3/1',
    '1/1 3/1 4/1',
    '1/1 3/1 4/1',
    '5/2 6/2 7/2',
    '5/2 8/2 7/2',
    '1/1 1/1 2/1',
    '3/1 9/1 4/1',
  ];
  const obj = [...corners.map((corner) => `v ${corner}`), 'vt 0 0', 'vt 1 1', ...faces.map((face) => `f ${face}`)].join(
    '\n',
  );
  const world = await open({ mesh: { file: fileOf('messy.obj', obj) }, pins: 'left', wind: [5, 0, 1] });
  const [{ normals, uvs }] = world.stage.deformable.parts;
  expect(world.points().ids).toHaveLength(7);
  expect(triples(normals).filter(([, , z]) => z < 0)).toEqual([]);
  expect(new Set(uvs)).toEqual(new Set([0, 1]));
  const strains = strainGauge(world);
  expect(largest(play(world, 1, () => largest(strains())))).toBeLessThan(0.05);
});

test('a curved mesh falls unstrained, and does not shiver', async () => {
  const [vertices, faces] = [[], []];
  for (let at = 0; at < 24 * 9; at++) {
    const [row, next] = [Math.floor(at / 24), at - (at % 24) + ((at + 1) % 24)];
    const [radius, angle] = [0.15 + 0.03 * row, (at * Math.PI) / 12 + 0.13 * row];
    if (row < 8) faces.push(`f ${at + 1} ${next + 1} ${next + 25} ${at + 25}`);
    vertices.push(`v ${radius * Math.cos(angle)} ${1 - 0.05 * row} ${radius * Math.sin(angle)}`);
  }
  const obj = [...vertices, ...faces].join('\n');
  const world = await open({ mesh: { file: fileOf('skirt.obj', obj) }, damping: 0 });
  play(world, 3);
  expect(world.report().stretch.worst).toBeLessThan(1e-4);
});

test('grown strands keep their roots on a head that moves', async () => {
  const head = {
    name: 'head',
    sphere: { center: [0, 1, 0], radius: 0.1 },
    keyframes: [{ time: 0.5, position: [0.2, 1, 0] }],
  };
  const world = await open({
    strands: [{ grow: { from: 'head', count: 20, length: 0.3 }, segments: 8 }],
    obstacles: [head],
  });
  const start = placesOf(world);
  play(world, 1.5);
  placesOf(world).forEach(([x, y, z], vertex) => {
    if (vertex % 9 < 2) expect(apart([x - 0.2, y, z], start[vertex])).toBeLessThan(1e-6);
    else expect(apart([x, y, z], [0.2, 1, 0])).toBeGreaterThan(0.1);
    if (vertex % 9 === 8) expect(y).toBeLessThan(start[vertex][1]);
  });
});

test('a blow-up names the step and the vertex, and suggests a time step', async () => {
  const world = await open({ sheet: { segments: [2, 2] }, gravity: [0, -1e38, 0], substeps: 2 });
  expect(() => play(world, 1)).toThrow(/frame 1: .*vertex \d+ by step \d+\. Try "timeStep": /);
});

test('a loop shows progress while it settles, and can be interrupted then', async () => {
  const controller = new AbortController();
  const onProgress = ({ phase, done, total }: Progress) => {
    expect([phase, total]).toEqual(['settling', 18_045]);
    if (done >= 2) controller.abort();
  };
  const scene = sceneOf({ ...FLAG, loop: true, settle: 600 });
  const baking = bake(nodeHost, scene, { outputs: [], signal: controller.signal, onProgress });
  await expect(baking).rejects.toMatchObject({ code: 'interrupted', message: 'Interrupted.' });
});

test.each([
  [{ sheet: undefined }, /exactly one of "sheet", "strands" and "mesh"/],
  [{ pins: [999] }, /pins\[0\]: there is no vertex 999/],
  [{ pins: 'roots' }, /pins: only strands/],
  [{ pins: [{ at: 'top', follow: 'arm' }] }, /pins\[0\].follow: no obstacle is named "arm"/],
  [{ pins: WAVED, loop: true, duration: 1.5 }, /pins.keyframes: at 1.5 s it is not back/],
  [{ sheet: { segments: [9000, 9000] } }, /sheet.segments: .*Use fewer/],
  [{ loop: true, substeps: 1e6 }, /loop: takes 165000000 steps before frame 0, and the limit is 20 million/],
  [{ obstacles: [{ sphere: { center: [0, 0, 0], radius: 1e300 } }] }, /obstacles\[0\].sphere: reaches over 1e\+12 m/],
  [{ texture: import.meta.filename }, /texture: .* is not a PNG or a JPEG/],
])('refuses %j', async (fields, message) => {
  await expect(open({ ...FLAG, ...fields })).rejects.toThrow(message);
});
