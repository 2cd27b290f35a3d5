import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { COLOR_HELP } from '../../src/core/color.ts';
import { GambolError } from '../../src/core/errors.ts';
import { applyOverride, checkScene, parseJson } from '../../src/formats/scene-json.ts';
import { decodeText } from '../../src/formats/text.ts';
import { liquidSchema } from '../../src/worlds/liquid/schema.ts';
import { forceSchema } from '../../src/worlds/particles/forces/schema.ts';
import { lacksShared, shared } from '../support/needs.ts';
import { refusal, SEEDED } from './support.ts';

const check = (fields: object) => checkScene(liquidSchema, { version: 1, kind: 'liquid', ...fields });
const sphere = { center: [0, 0, 0], radius: 1 };
const obstacle = (fields: object) => ({ obstacles: [fields] });
const scaled = (scale: unknown) => obstacle({ mesh: { file: 'a.obj', scale } });

test('a checked scene has its defaults, at every depth', () => {
  expect(check(obstacle({ mesh: { file: 'a.obj' } }))).toMatchObject({
    fps: 30,
    pressure: { solver: 'multigrid' },
    obstacles: [{ mesh: { scale: 1, position: [0, 0, 0] }, keyframes: [] }],
  });
});

test.each<[object, string]>([
  [{ version: undefined }, 'version: is missing. Add it, as 1.'],
  [{ version: 2, newField: 1 }, 'version: is 2, and this release reads scenes up to version 1. Upgrade Gambol.'],
  [{ resolutoin: 8 }, 'resolutoin: is not a known field. Did you mean "resolution"?'],
  [{ flip_ratio: 1 }, 'flip_ratio: is not a known field. Did you mean "flipRatio"?'],
  [{ tolerance: 0.01 }, 'tolerance: is not a field here. Move it inside "pressure".'],
  [{ pressure: { fps: 3 } }, 'pressure.fps: is not a field here. Move it out one level, beside "pressure".'],
  [{ fps: 0 }, 'fps: must be more than 0, but is 0.'],
  [{ fps: Number.NaN }, 'fps: must be a number, but is NaN.'],
  [{ fps: '24' }, 'fps: must be a number, but is "24". Write it without quotes.'],
  [{ fps: null }, 'fps: must be a number, but is null. To get a default, leave the field out.'],
  [{ flipRatio: 97 }, 'flipRatio: must be at most 1, but is 97.'],
  [{ resolution: 6.5 }, 'resolution: must be a whole number, but is 6.5.'],
  [{ duration: '2s' }, 'duration: must be a number, but is "2s". Leave the unit out: units are SI, and degrees.'],
  [{ duration: '0,5' }, 'duration: must be a number, but is "0,5". Write it with a decimal point.'],
  [{ size: [1, 1] }, 'size: must be a list of 3 numbers, but is a list of 2.'],
  [{ size: [1, null, 1] }, 'size[1]: must be a number, but is null.'],
  [{ method: 'FLIP' }, 'method: must be "flip" or "grid", but is "FLIP". Did you mean "flip"?'],
  [{ method: 'ｆｌｉｐ' }, 'method: must be "flip" or "grid", but is "ｆｌｉｐ". Did you mean "flip"?'],
  [{ liquid: { sphere } }, 'liquid: must be a list in [ ], but is an object. Put [ ] round it.'],
  [obstacle({}), 'obstacles[0]: needs exactly one shape. Give one of "box", "sphere" and "mesh".'],
  [obstacle({ mesh: 'a.obj' }), 'obstacles[0].mesh: must be an object in { } with "file", but is "a.obj".'],
  [obstacle({ mesh: { file: '' } }), 'obstacles[0].mesh.file: is empty. Fill it in.'],
  [obstacle({ sphere, color: 'rust' }), `obstacles[0].color: "rust" is not a colour. Give ${COLOR_HELP}.`],
  [obstacle({ sphere: { radius: 1 } }), 'obstacles[0].sphere.center: is missing. Add it, as a list of 3 numbers.'],
  [
    obstacle({ sphere: { centre: [0, 0, 0], radius: 1 } }),
    'obstacles[0].sphere.centre: is not a known field. Did you mean "center"?',
  ],
  [
    obstacle({ sphere: { ...sphere, mass: 1 } }),
    'obstacles[0].sphere.mass: is not a known field. Remove it, or use one of "center" and "radius".',
  ],
  [
    obstacle({ sphere, keyframes: [{ time: 2 }, { time: 1 }] }),
    'obstacles[0].keyframes: the times do not increase. List the keys in order, each later than the one before.',
  ],
  [scaled(-1), 'obstacles[0].mesh.scale: must be more than 0, but is -1.'],
  [scaled([1, 0, 1]), 'obstacles[0].mesh.scale[1]: must be more than 0, but is 0.'],
  [scaled([1, 2]), 'obstacles[0].mesh.scale: must be a number, or a list of 3 numbers, but is a list of 2.'],
])('%j gives one line', async (fields, message) => {
  expect(await refusal(() => check(fields))).toBe(message);
});

test.each([
  ['acceleration', 'is not a field of "gravity". Remove it, or set "type" to "uniform-gravity".'],
  ['acceleraton', 'is not a known field. Remove it, or use one of "type", '],
  ['softenning', 'is not a known field. Did you mean "softening"?'],
])('a force is offered only the fields of its own type: %s', async (field, message) => {
  expect(await refusal(() => checkScene(forceSchema, { type: 'gravity', [field]: [0, -9.8, 0] }))).toContain(
    `${field}: ${message}`,
  );
});

test('the first few faults get a line each', async () => {
  const lines = (await refusal(() => check({ liquid: Array(1000).fill(1) }))).split('\n');
  expect(lines.map((line) => line.split(':')[0])).toEqual([
    ...[0, 1, 2, 3, 4].map((item) => `liquid[${item}]`),
    'More faults follow these.',
  ]);
});

test('any value in any field is taken, or is refused with that field as the place', () => {
  const scene = { version: 1, kind: 'liquid', obstacles: [{ mesh: { file: 'a.obj' } }] };
  const fields = ['size', 'method', 'pressure', 'inflows', 'obstacles[0].mesh.scale', 'obstacles[0].keyframes'];
  fc.assert(
    fc.property(fc.constantFrom(...fields), fc.json({ maxDepth: 3 }), (field, value) => {
      try {
        checkScene(liquidSchema, applyOverride(scene, `${field}=${value}`));
        return true;
      } catch (error) {
        return error instanceof GambolError && error.message.startsWith(field);
      }
    }),
    SEEDED,
  );
});

describe.skipIf(lacksShared())('the reference scenes', () => {
  test.each(['dam-break-64', 'fox-splash', 'martin-moyce', 'resting-pool'])('%s is taken as written', (name) => {
    const bytes = readFileSync(shared('scenes', `${name}.json`));
    expect(checkScene(liquidSchema, parseJson(decodeText(bytes)))).toMatchObject(JSON.parse(bytes.toString()));
  });
});
