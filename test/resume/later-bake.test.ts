// A bake's checkpoint in a release other than the one that wrote it.
import { afterEach, expect, onTestFinished, test, vi } from 'vitest';
import * as z from 'zod';
import { Keeper } from '../../src/core/keeper.ts';
import type { WorldKind } from '../../src/core/world.ts';
import { type BakeOptions, bake, type Progress, type Scene } from '../../src/index.node.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import { KINDS } from '../../src/worlds/kinds.ts';
import { LiquidWorld } from '../../src/worlds/liquid/world.ts';
import { SMALL_SCENE, workspace } from '../cli/run.ts';
import { bakeUntil, QUIET } from './support.ts';

afterEach(() => vi.restoreAllMocks());

const liquid: WorldKind = await KINDS.liquid();
const { stateVersion = 0, create } = liquid;
const RESTART =
  /saved is from Gambol .*, which simulated this scene differently, so the bake runs again from the start/;

/** Until the test ends, this is a release in which a liquid differs so. */
function upgrade(changes: Partial<WorldKind>): void {
  const before = { ...liquid };
  onTestFinished(() => void Object.assign(liquid, before));
  Object.assign(liquid, changes);
  vi.spyOn(nodeHost, 'release').mockResolvedValue('9.0.0');
}

/** Its physics differs too, so that a splice would show. */
const NEXT_VERSION: Partial<WorldKind> = {
  stateVersion: stateVersion + 1,
  create: (scene, ...rest) => create(Object.assign({}, scene, { gravity: [0, -5, 0] }), ...rest),
};

/** A bake that was stopped, or else finished. `again` gives the frame from which it simulated, the report and the GLB. */
async function saved(stopAt?: number, given: Scene = SMALL_SCENE) {
  const space = workspace();
  const options = { ...QUIET, threads: 1, outputs: [space.path('a.glb')], checkpoint: space.path('saved') };
  const again = async (more: BakeOptions = { resume: true }, scene = given) => {
    let from: number | undefined;
    const onProgress = ({ phase, done }: Progress): void => {
      if (phase === 'simulating') from ??= done;
    };
    const { report } = await bake(scene, { ...options, onProgress, ...more });
    return { from, report: { ...report, seconds: 0 }, glb: space.read('a.glb') };
  };
  const first = stopAt ? void (await bakeUntil(stopAt, given, options)) : await again({});
  return { space, again, first };
}

test('goes on if the state has the same version', async () => {
  const { again } = await saved(2.5);
  upgrade({});
  const { from, report, glb } = await again();
  expect([from, report.warnings]).toEqual([2, []]);
  expect(glb.equals((await again({})).glb)).toBe(true);
});

test('runs from the start, with a warning, if the version is older', async () => {
  const { again } = await saved(2.5);
  upgrade(NEXT_VERSION);
  const { from, report, glb } = await again();
  expect([from, report.warnings]).toEqual([1, [expect.stringMatching(RESTART)]]);
  expect(await again()).toMatchObject({ from: 4, report: { warnings: [] } });
  expect(glb.equals((await again({})).glb)).toBe(true);
});

test('runs from the start if the layout has changed, though the version was not raised', async () => {
  const { again } = await saved(2.5);
  const { keepState } = LiquidWorld.prototype;
  vi.spyOn(LiquidWorld.prototype, 'keepState').mockImplementation(function (this: LiquidWorld, keeper) {
    keeper.value(0);
    return keepState.call(this, keeper);
  });
  expect(await again()).toMatchObject({ from: 1, report: { warnings: [expect.stringMatching(RESTART)] } });
});

test('writes a finished take from its frames, unless they lack what an output needs', async () => {
  const { space, again, first } = await saved();
  upgrade(NEXT_VERSION);
  expect(await again()).toEqual({ ...first, from: 4 });
  const { from, report, glb } = await again({ resume: true, outputs: ['a.glb', 'a.csv'].map(space.path) });
  expect([from, report.warnings]).toEqual([1, [expect.stringMatching(RESTART)]]);
  expect(glb).not.toEqual(first?.glb);
});

test('runs from the start if the frames of a finished take no longer suit the stage', async () => {
  const { again } = await saved();
  const obstacles = [{ name: 'new', sphere: { center: [0.8, 0.2, 0.5], radius: 0.15 } }];
  upgrade({ create: (_, ...rest) => create(liquid.schema.parse({ ...SMALL_SCENE, obstacles }), ...rest) });
  expect(await again()).toMatchObject({ from: 1, report: { warnings: [expect.stringMatching(RESTART)] } });
});

test('is refused by an earlier one, and left as it was', async () => {
  const { space, again } = await saved(2.5);
  const before = space.read('saved');
  upgrade({ stateVersion: stateVersion - 1 });
  await expect(again()).rejects.toThrow('saved: is from a later release');
  expect(space.read('saved').equals(before)).toBe(true);
});

test("takes a field that has been added for no change, but still sees the user's", async () => {
  const { again } = await saved(2.5, { ...SMALL_SCENE, flipRatio: 0.5 } as Scene);
  const { shape } = liquid.schema as unknown as z.ZodObject;
  const inner = (shape.pressure as z.ZodPrefault<z.ZodObject>).unwrap();
  const pressure = inner.safeExtend({ patience: z.number().default(3) }).prefault({});
  upgrade({ schema: z.strictObject({ ...shape, pressure, foam: z.number().default(0) }) as never });
  const withOverrides = (overrides: BakeOptions['overrides']) => again({ resume: true, overrides });
  await expect(withOverrides({ foam: 1 })).rejects.toThrow('as foam was 0 and is now 1');
  await expect(withOverrides({ 'liquid[0].box.max[1]': 0.4 })).rejects.toThrow('liquid[0].box.max[1] was 0.5 and is');
  await expect(again({ resume: true }, SMALL_SCENE)).rejects.toThrow('as flipRatio was 0.5 and is now');
  expect(await withOverrides({ foam: 0, fps: 30 })).toMatchObject({ from: 2, report: { warnings: [] } });
});

test('takes two encodings of a name in one scene for no change', async () => {
  const obstacles = [{ name: 'm\u00e2t', sphere: { center: [3, 3, 3], radius: 0.1 } }];
  const pins = [{ at: 'top', follow: 'ma\u0302t' }];
  const scene = { version: 1, kind: 'cloth', duration: 0.1, sheet: { segments: [4, 4] }, obstacles, pins };
  const { again, first } = await saved(undefined, scene as Scene);
  expect(await again()).toEqual({ ...first, from: 4 });
});

test.each<[string, unknown[]]>([
  ['too short an array', [2, new Float32Array(5), { speed: 1 }]],
  ['too long an array', [2, new Float32Array(7), { speed: 1 }]],
  ['an array of another type', [2, new Uint32Array(6), { speed: 1 }]],
  ['a count beyond its arrays', [2 ** 28, new Float32Array(6), { speed: 1 }]],
  ['a count that is not whole', [1.5, new Float32Array(6), { speed: 1 }]],
  ['a field of another type', [2, new Float32Array(6), { speed: '1' }]],
  ['too few parts', [2, new Float32Array(6)]],
  ['too many parts', [2, new Float32Array(6), { speed: 1 }, 0]],
])('a keeper refuses a state with %s', (_name, state) => {
  const restore = (saved: unknown[]) => {
    const [keeper, owner] = [new Keeper(saved), { speed: 0 }];
    keeper.array(new Float32Array(3 * keeper.count(0)));
    keeper.fields(owner);
    keeper.finish();
    return owner;
  };
  expect(restore([2, new Float32Array(6), { speed: 1 }])).toEqual({ speed: 1 });
  expect(() => restore(state)).toThrow('does not fit');
});
