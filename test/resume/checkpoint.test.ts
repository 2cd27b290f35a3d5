import { rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { packParcel, readParcel } from '../../src/formats/storage/parcel.ts';
import { type BakeOptions, bake } from '../../src/index.node.ts';
import { SMALL_SCENE, TETRAHEDRON, withMesh, workspace } from '../cli/run.ts';
import { bakeUntil, QUIET } from './support.ts';

afterEach(() => vi.restoreAllMocks());

/** A bake with a mesh, stopped in its third frame. */
async function stopped() {
  const space = workspace();
  space.write('rock.obj', TETRAHEDRON);
  space.write('small.json', withMesh('rock.obj'));
  const options = { ...QUIET, threads: 1, outputs: [space.path('a.glb')] };
  const error = await bakeUntil(2.5, space.path('small.json'), options);
  const resume = (more: BakeOptions = {}) => bake(space.path('small.json'), { ...options, resume: true, ...more });
  return { space, error, resume };
}

/** Makes every write of more than `bytes` fail, as on a full disk. */
async function failWritesOver(bytes: number): Promise<void> {
  const handle = await open(new URL(import.meta.url));
  const prototype = Object.getPrototypeOf(handle);
  const { write } = prototype;
  await handle.close();
  vi.spyOn(prototype, 'write').mockImplementation(function (this: unknown, ...given) {
    const isFull = Number(given[2]) > bytes;
    return isFull ? Promise.reject(Object.assign(new Error(), { code: 'ENOSPC' })) : write.apply(this, given);
  });
}

test('a parcel gives back what JSON would lose', async () => {
  const value = {
    odd: [-0, NaN, -Infinity, undefined, null, 0.1],
    bytes: Uint8Array.of(1, 2, 3),
    none: new Float64Array(),
  };
  const start = { position: 0, checksum: 7 };
  const { chunks, end } = packParcel(value, start);
  const bytes = new Uint8Array(Buffer.concat(chunks));
  const file = { size: bytes.length, read: async (from: number, length: number) => bytes.slice(from, from + length) };
  expect(await readParcel(file, start)).toEqual({ value, end });
  for (let at = 0; at < bytes.length; at++) {
    bytes[at] ^= 0x80;
    expect(await readParcel(file, start)).toBeUndefined();
    bytes[at] ^= 0x80;
  }
});

describe('a resume is refused by name, and leaves the checkpoint', () => {
  test('of another scene or mesh, or for an output that needs more', async () => {
    const { space, error, resume } = await stopped();
    expect(error.message).toMatch(/Kept 2 of 4 frames.* is saved in .*a\.checkpoint: .* --resume\.$/);
    await expect(resume({ seed: 5 })).rejects.toThrow(/a\.checkpoint: cannot be resumed, as seed was 1 and is now 5/);
    await expect(resume({ outputs: [space.path('a.csv')] })).rejects.toThrow('its frames hold no points');
    space.write('rock.obj', TETRAHEDRON.replace('0 3 0', '0 2 0'));
    await expect(resume()).rejects.toThrow('as rock.obj has changed');
    space.write('rock.obj', TETRAHEDRON);
    await resume({ overrides: { description: 'New words.' }, outputs: [space.path('a.ply')] });
    expect(space.list().filter((name) => !name.endsWith('.ply'))).toEqual(['a.glb', 'rock.obj', 'small.json']);
  });

  test('if either file is damaged, cut short or missing', async () => {
    const { space, resume } = await stopped();
    const earlier = space.read('a.glb');
    for (const name of ['a.checkpoint', 'a.checkpoint.frames']) {
      const bytes = space.read(name);
      const flipped = bytes.map((byte, at) => (at === bytes.length - 9 ? byte ^ 1 : byte));
      for (const damaged of [flipped, bytes.subarray(0, -1), bytes.subarray(0, 45)]) {
        writeFileSync(space.path(name), damaged);
        await expect(resume()).rejects.toMatchObject({ code: 'bad-input', file: space.path(name) });
      }
      writeFileSync(space.path(name), bytes);
    }
    rmSync(space.path('a.checkpoint.frames'));
    await expect(resume()).rejects.toThrow('a.checkpoint.frames: is missing');
    space.write('a.checkpoint', '{"kind":"bake-checkpoint","version":2}\n');
    await expect(resume()).rejects.toThrow('is from a later release');
    expect([space.list().length, space.read('a.glb')]).toEqual([4, earlier]);
  });
});

test('a checkpoint that is named stays, and never replaces another file', async () => {
  const space = workspace();
  const options = { threads: 1, outputs: [space.path('a.glb')], checkpoint: space.path('small.json') };
  await expect(bake(SMALL_SCENE, options)).rejects.toThrow("small.json: is not a bake's checkpoint");
  const { report } = await bake(SMALL_SCENE, { ...options, checkpoint: space.path('kept') });
  const again = await bake(SMALL_SCENE, {
    outputs: [space.path('b.glb')],
    checkpoint: report.checkpoint,
    resume: true,
  });
  expect(again.report).toMatchObject({ steps: report.steps, warnings: [] });
  expect(space.read('b.glb')).toEqual(space.read('a.glb'));
  expect(space.list()).toEqual(['a.glb', 'b.glb', 'kept', 'kept.frames', 'small.json']);
});

test('after kill -9 the command goes on to the same bytes, and clears up', async () => {
  const space = workspace();
  const endless = ['--set', 'duration=600', '--set', 'substeps=100', '--checkpoint', 'saved', '--threads', '1'];
  const runUntil = async (file: string, signal: NodeJS.Signals, ...more: string[]) => {
    const { child, ended } = space.start('bake', 'small.json', ...endless, ...more);
    await vi.waitUntil(() => space.list().includes(file), { timeout: 120_000, interval: 10 });
    child.kill(signal);
    return ended;
  };
  const hidden = () => space.list().filter((name) => name.endsWith('.tmp'));
  await runUntil('saved', 'SIGKILL', '-o', 'a.glb', '-o', 'a#.ply');
  expect(space.list()).not.toContain('a.glb');
  expect(hidden()).not.toEqual([]);

  const next = space.list().filter((name) => name.endsWith('.ply')).length;
  const { stderr } = await runUntil(`b${next}.ply`, 'SIGINT', '-o', 'b#.ply', '--resume');
  expect([stderr, hidden()]).toEqual([expect.stringMatching(/^resuming/), []]);
  const overrides = { duration: next / 30, substeps: 100 };
  const { files } = await bake(SMALL_SCENE, { overrides, outputs: ['b#.ply'], inMemory: true, threads: 1 });
  expect(files.size).toBe(next + 1);
  for (const [name, bytes] of files) expect(space.read(name).equals(bytes)).toBe(true);
});

describe('earlier outputs', () => {
  test('outlive an interrupt, whose frames go beside them', async () => {
    const space = workspace();
    const options = { threads: 1, outputs: ['a.glb', 'a_#.ply'].map(space.path) };
    await bake(SMALL_SCENE, options);
    const [names, before] = [space.list(), space.list().map(space.read)];
    const { message } = await bakeUntil(2, SMALL_SCENE, { ...options, seed: 9 });
    expect(message).toMatch(/Kept 2 of 4 frames in .*a-partial\.glb, .*a-partial_#\.ply\./);
    expect(names.map(space.read)).toEqual(before);
    const added = space.list().filter((name) => !names.includes(name));
    expect(added).toEqual([
      'a-partial.glb',
      'a-partial_0.ply',
      'a-partial_1.ply',
      'a.checkpoint',
      'a.checkpoint.frames',
    ]);
  });

  test('outlive a disk that fills, and one that is full is found before the first step', async () => {
    const space = workspace();
    const options = { ...QUIET, threads: 1, outputs: ['a.csv', 'a.glb'].map(space.path), onProgress: vi.fn() };
    for (const name of ['a.csv', 'a.glb']) space.write(name, 'earlier');
    await failWritesOver(0);
    await expect(bake(SMALL_SCENE, options)).rejects.toMatchObject({ code: 'failed', file: space.path('a.csv') });
    expect(options.onProgress).not.toHaveBeenCalled();
    vi.restoreAllMocks();
    await failWritesOver(250_000);
    await expect(bake(SMALL_SCENE, { ...options, overrides: { duration: 1 } })).rejects.toThrow('the disk is full');
    expect(space.list()).toEqual(['a-partial.glb', 'a.csv', 'a.glb', 'small.json']);
    expect(`${space.read('a.csv')} ${space.read('a.glb')}`).toBe('earlier earlier');
  });
});

test('a checkpoint that cannot be written costs only a warning', async () => {
  const space = workspace();
  await failWritesOver(100_000);
  const options = { ...QUIET, threads: 1, outputs: [space.path('a.glb')], checkpoint: space.path('saved') };
  const { report } = await bake(SMALL_SCENE, options);
  expect(report.warnings).toEqual([expect.stringMatching(/saved.*the disk is full.*The bake goes on/)]);
  expect([report.checkpoint, space.list()]).toEqual([undefined, ['a.glb', 'small.json']]);
});
