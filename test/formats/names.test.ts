import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { readParticles } from '../../src/formats/particles/index.ts';
import { inspect } from '../../src/workflows/inspect/inspect.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import { openScene } from '../../src/workflows/open-scene.ts';
import type { SceneOptions, SceneSource } from '../../src/workflows/types.ts';
import { read, refusal } from './support.ts';

const [TYPED, FROM_A_MAC] = ['d\u00e9', 'de\u0301'];
const TRIANGLE = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';

const look = (scene: object | string, options: SceneOptions = {}) =>
  inspect(nodeHost, (typeof scene === 'string' ? scene : { version: 1, ...scene }) as SceneSource, options);

const dice = (name: string, body: string) => ({
  kind: 'rigid',
  bodies: [{ name, die: {}, position: [0, 1, 0] }],
  goals: [{ body, faceUp: 6 }],
});
const cloth = (file: string) => ({ kind: 'cloth', mesh: { file } });
const pair = (species: string) => ({
  kind: 'particles',
  particles: { file: 'a.csv' },
  forces: [{ type: 'lennard-jones', species: { [species]: { sigma: 2 } } }],
});

function folderWith(name: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'gambol-names-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  mkdirSync(join(folder, name));
  writeFileSync(join(folder, name, `${name}.obj`), TRIANGLE);
  return folder;
}

test.each([
  [TYPED, FROM_A_MAC],
  [FROM_A_MAC, TYPED],
])('a name is found however its accents are encoded', async (name, other) => {
  const { scene } = await openScene(nodeHost, { version: 1, ...dice(name, other) } as SceneSource, {});
  expect(scene).toMatchObject({ bodies: [{ name }], goals: [{ body: name }] });

  const files = { 'a.csv': `species,x,y,z\n${name},0,0,0\n${other},3,0,0\n`, [`${name}.obj`]: TRIANGLE };
  expect(JSON.stringify(await look(pair(other), { files }))).not.toContain(other);
  expect(await look(cloth(`${other}.obj`), { files })).toMatchObject({ vertices: 3 });

  const folder = folderWith(name);
  for (const slash of ['/', '\\'])
    expect(await look(cloth(join(folder, `${other}${slash}${other}.obj`)))).toMatchObject({ vertices: 3 });

  const [part] = await read({ 'a.obj': `mtllib a\nusemtl ${other}\n${TRIANGLE}`, a: `newmtl ${name}\nKd 0 1 0` });
  expect(part.material?.color).toEqual([0, 1, 0, 1]);
});

test.each<[string, object]>([
  ['white', dice('white', 'whtie')],
  ['Argon', pair('argon')],
  ['cue', { kind: 'table', balls: [{ name: 'cue', position: [0, 0] }], goals: [{ ball: 'Cue', pocket: 0 }] }],
  ['snake', { kind: 'creature', character: 'snak' }],
  [
    'head',
    {
      kind: 'cloth',
      strands: [{ grow: { from: 'haed', length: 1 } }],
      obstacles: [{ name: 'head', sphere: { center: [0, 0, 0], radius: 1 } }],
    },
  ],
])('a slip for the name "%s" is put right', async (meant, scene) => {
  const files = { 'a.csv': 'species,x,y,z\nArgon,0,0,0\n' };
  expect(await refusal(() => look(scene, { files }))).toContain(`Did you mean "${meant}"?`);
});

test('a slip for the name of a file is put right', async () => {
  const file = join(folderWith('shirt'), 'shirt', 'shrit.obj');
  expect(await refusal(() => look(cloth(file)))).toContain('Did you mean "shirt.obj"?');
});

test('species that differ only in case stay apart, with a warning', () => {
  const warnings: string[] = [];
  const text = `species,x,y\nAr,0,0\nAR,1,0\n${TYPED},2,0\n${FROM_A_MAC},3,0\n`;
  expect(readParticles(Buffer.from(text), 0, (one) => warnings.push(one)).species).toEqual(['Ar', 'AR', TYPED, TYPED]);
  expect(warnings).toEqual(['"Ar" and "AR" are read as two species. If they are one, spell them alike.']);
});
