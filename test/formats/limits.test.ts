import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { expect, onTestFinished, test } from 'vitest';
import * as z from 'zod';
import { checkData } from '../../src/formats/json/check.ts';
import { gather, JSON_LIMIT } from '../../src/formats/limits.ts';
import { readParticles } from '../../src/formats/particles/index.ts';
import { decodeText } from '../../src/formats/text.ts';
import { bake } from '../../src/workflows/bake/bake.ts';
import { inspect } from '../../src/workflows/inspect/inspect.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import type { SceneSource } from '../../src/workflows/types.ts';
import { toGlb, toGltf, triangle } from './gltf-files.ts';
import { read, refusal } from './support.ts';

test.each([
  ['scene.json', 65e6, 'is over 64 MB, the limit for a scene or other JSON'],
  ['holiday.mp4', 65e6, 'is over 64 MB, the limit for a scene or other JSON'],
  ['scan.obj', 501e6, 'is over 500 MB, the limit for a text file'],
  ['run.csv', 501e6, 'is over 500 MB, the limit for a text file'],
  ['city.glb', 2.1e9, 'is over 2,000 MB, the limit for a file'],
])('%s is refused by its size', async (name, size, message) => {
  const folder = mkdtempSync(join(tmpdir(), 'gambol-limits-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), '');
  truncateSync(join(folder, name), size);
  expect(await refusal(() => inspect(nodeHost, join(folder, name)))).toContain(`${name}: ${message}`);
});

test('a stream is joined in order, and an endless one is cut off', async () => {
  const pieces = [Uint8Array.of(1, 2), Uint8Array.of(3)];
  expect(await gather(Readable.from(pieces), JSON_LIMIT)).toEqual(Uint8Array.of(1, 2, 3));
  async function* endless() {
    for (const piece = new Uint8Array(1e6); ; ) yield piece;
  }
  expect(await refusal(() => gather(endless(), JSON_LIMIT))).toMatch(/^is over 64 MB/);
});

const particles = (text: string) => () => readParticles(Buffer.from(text));
const accessor = (fields: object) => () =>
  read({ 'a.glb': toGlb(triangle(({ json }) => Object.assign(json.accessors[0], fields))) });
const nested = () => toGltf(triangle()).replace('{', `{"extras": ${'['.repeat(70)}${']'.repeat(70)},`);

test.each<[string, () => unknown]>([
  ['has over 25,000,000 lines', () => decodeText(Buffer.alloc(26e6, '\r'))],
  ['line 2: has over 2,000,000 characters', particles(`x,y\n${'1,'.repeat(1.1e6)}`)],
  ['line 1: makes over 10,000,000 particles', particles('99999999999\n\nAr 0 0 0\n')],
  ['line 1: has over 2,000,000 characters', () => read({ 'a.obj': `f 1 2 3${' 1 \\\n'.repeat(1e6)}` })],
  ['more than 10 million triangles', () => read({ 'a.obj': `v 0 0 0${`\nf${' 1'.repeat(1e5)}`.repeat(101)}` })],
  ['accessors[0]: needs 108000000 bytes of bufferViews[0], which has 36', accessor({ count: 9e6 })],
  ['accessors[0]: claims 9000000 elements', accessor({ count: 9e6, bufferView: undefined })],
  ['is nested more than 64 levels deep', () => read({ 'a.gltf': nested() })],
])('a file is refused: %s', async (message, action) => {
  expect(await refusal(action)).toContain(message);
});

test.each<[string, object]>([
  ['a radius', { particles: [{ position: [0, 0, 0], radius: 1e300 }] }],
  ['"die"', { kind: 'rigid', bodies: [{ name: 'die', die: {}, position: [1e300, 1, 0] }] }],
  [
    'the scene',
    { particles: [{ position: [1, 1, 1] }], boundary: 'walls', box: { min: [0, 0, 0], max: [1e300, 2, 2] } },
  ],
])('%s that is too large for glTF is refused', async (what, fields) => {
  const scene = { version: 1, kind: 'particles', ...fields } as SceneSource;
  const baking = () => bake(nodeHost, scene, { outputs: ['a.glb'], inMemory: true });
  expect(await refusal(baking)).toContain(`a.glb: ${what} reaches over 3e38`);
});

test('a long list is checked only as far as its first fault', async () => {
  const message = await refusal(() => checkData(z.array(z.string()), Array(200_000).fill(1)));
  expect(message).toBe('[0]: must be text in double quotes, but is 1.');
});

const ball = { position: [0, 0] };
const die = { name: 'die', die: {}, position: [0, 1, 0] };
const grid = (name: string) => ({ name, sphere: { radius: 1 }, repeat: { count: [100, 100, 1], step: [1, 1, 1] } });

test.each<[string, object]>([
  ['duration: makes 30,000,000,000 frames at 30 a second', { kind: 'liquid', duration: 1e9 }],
  ['linger: makes', { kind: 'table', balls: [ball], linger: 1e9 }],
  ['balls: must have at most 5000 items', { kind: 'table', balls: Array(5001).fill(ball) }],
  ['regions[2]: brings the regions to over 20000', { kind: 'rigid', bodies: [die], regions: [...'abc'].map(grid) }],
  ['particles need', { kind: 'particles', particles: { lattice: 'fcc', cells: [1e5, 1e5, 1e5] } }],
  ['and a cloth can have 500000', { kind: 'cloth', sheet: { segments: [1e6, 1e6] } }],
])('a small scene is refused: %s', async (message, scene) => {
  expect(await refusal(() => inspect(nodeHost, { version: 1, ...scene } as never))).toContain(message);
});
