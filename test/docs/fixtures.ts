// The files that stand for a reader's own, and the scenes into which fragments are merged.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document } from '@gltf-transform/core';
import { IcosahedronGeometry } from 'three';
import { blur, simulate } from '../recordings/support.ts';
import { root } from '../support/needs.ts';
import { chainsOf } from '../support/zoo.ts';
import { glbOf } from '../support/zoo-found.ts';
import { triangles } from '../support/zoo-model.ts';
import { io } from '../support/zoo-variants.ts';

const example = (name: string) => JSON.parse(readFileSync(join(root, 'examples', `${name}.json`), 'utf8'));

export const SCENES: Record<string, Record<string, unknown>> = {
  liquid: example('dam-break'),
  cloth: { version: 1, kind: 'cloth' },
  creature: { version: 1, kind: 'creature', character: 'dog' },
  table: example('three-pockets'),
  rigid: example('dice'),
  particles: {
    version: 1,
    kind: 'particles',
    particles: ['A', 'B'].map((species, at) => ({ species, position: [2 * at, 0, 0] })),
  },
};

const ROCK = [...new IcosahedronGeometry(0.15).translate(0, 0.12, 0).attributes.position.array];
const CORNERS = Array.from({ length: ROCK.length / 3 }, (_, at) => at);

function rockGlb(): Promise<Uint8Array> {
  const document = new Document();
  document.createBuffer();
  const mesh = document.createMesh().addPrimitive(triangles(document, ROCK, CORNERS));
  document.createScene().addChild(document.createNode('rock').setMesh(mesh));
  return io.writeBinary(document);
}

const rockObj = (): string =>
  [
    ...CORNERS.map((at) => `v ${ROCK.slice(3 * at, 3 * at + 3).join(' ')}`),
    ...CORNERS.filter((at) => at % 3 === 0).map((at) => `f ${at + 1} ${at + 2} ${at + 3}`),
  ].join('\n');

/** Discs of radius 3.5, in a box of 60. */
const tracks = (seed: number) => async () =>
  blur(
    await simulate({ restitution: 0.8, count: 4, radii: [3.5, 3.5], side: 60, duration: 400, fps: 3, seed }),
    0.002,
    2,
  );

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==';

type Contents = string | Uint8Array;

const FILES: Record<string, () => Contents | Promise<Contents>> = {
  'rock.glb': rockGlb,
  'rock.obj': rockObj,
  'broken.obj': () => 'v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 5\n',
  'fox.glb': () => glbOf(chainsOf('cow')),
  'hero.glb': () => glbOf(chainsOf('human')),
  'my-scene.json': () => JSON.stringify(SCENES.liquid),
  'my-flag.png': () => Buffer.from(PIXEL, 'base64'),
  'pucks.csv': tracks(1),
  'run1.csv': tracks(2),
  'run2.csv': tracks(3),
  'run.xyz': () => [1.5, 1.4, 1.3].map((x) => `2\n\nAr 0 0 0\nAr ${x} 0 0\n`).join(''),
};

const made = new Map<string, Contents>();

/** Puts each file that a text names into the current folder, unless the page has made its own. */
export async function supplyFiles(text: string): Promise<void> {
  for (const [name, make] of Object.entries(FILES)) {
    if (!RegExp(`(?<![\\w/-]|-o )${name}`).test(text) || existsSync(name)) continue;
    if (!made.has(name)) made.set(name, await make());
    writeFileSync(name, made.get(name) as Contents);
  }
}
