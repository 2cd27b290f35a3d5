import {
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { DiskStorage } from '../../src/formats/storage/node-storage.ts';
import { MemoryStorage } from '../../src/formats/storage/storage.ts';
import { createWriter, TAKE_FORMATS } from '../../src/formats/writers.ts';
import { stageOf, waves, writeTake } from './support.ts';

let folder: string;
let disk: DiskStorage;
const encode = (text: string) => new TextEncoder().encode(text);
const textOf = (name: string) => readFileSync(join(folder, name), 'utf8');
const options = { warn: () => {} };

beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), 'gambol-'));
  disk = new DiskStorage(folder);
});
afterEach(() => {
  vi.restoreAllMocks();
  rmSync(folder, { recursive: true });
});

describe('storage', () => {
  test('both kinds append, overwrite, read back and remove alike', async () => {
    const memory = new MemoryStorage();
    for (const storage of [disk, memory]) {
      const [file, scratch] = [await storage.create('new/folder/a.txt'), await storage.scratch('new/folder/a.txt')];
      await scratch.write(encode('hello '));
      await scratch.write(encode('world'));
      await file.write(await scratch.read(6, 5));
      await file.write(encode('W'), 0);
      await file.write(encode('!'));
      await file.commit();
      await Promise.all([file.discard(), scratch.discard()]);
    }
    expect(textOf('new/folder/a.txt')).toBe('World!');
    expect(memory.files.get('new/folder/a.txt')).toEqual(encode('World!'));
    for (const storage of [disk, memory])
      expect([await storage.remove('new/folder/a.txt'), await storage.remove('new/folder/a.txt')]).toEqual([
        true,
        false,
      ]);
    expect(readdirSync(join(folder, 'new/folder'))).toEqual([]);
  });

  test('an older file stays whole until the commit, and a link stays a link', async () => {
    writeFileSync(join(folder, 'real.txt'), 'old');
    symlinkSync('real.txt', join(folder, 'link.txt'));
    const file = await disk.create('link.txt');
    await file.write(encode('new'));
    expect(textOf('real.txt')).toBe('old');
    await file.commit();
    expect(textOf('real.txt')).toBe('new');
    expect(lstatSync(join(folder, 'link.txt')).isSymbolicLink()).toBe(true);
  });

  test.each([
    ['folder.glb', /^folder\.glb: this is a folder/],
    ['file/a.glb', /^file\/a\.glb: part of this path is a file/],
    [`${'a'.repeat(300)}.glb`, /the name is too long/],
  ])('a path that cannot be written is refused at the start (%#)', async (path, message) => {
    mkdirSync(join(folder, 'folder.glb'));
    writeFileSync(join(folder, 'file'), '');
    const opening = createWriter(path, stageOf(), disk, options);
    await expect(opening).rejects.toMatchObject({ code: 'bad-input', message: expect.stringMatching(message) });
  });

  test('a full disk is named, and leaves the older file and no litter', async () => {
    writeFileSync(join(folder, 'a.glb'), 'old');
    const writer = await createWriter('a.glb', stageOf(), disk, options);
    const handle = await open(join(folder, 'a.glb'));
    vi.spyOn(Object.getPrototypeOf(handle), 'write').mockRejectedValue(Object.assign(new Error(), { code: 'ENOSPC' }));
    await handle.close();
    const full = { code: 'failed', message: expect.stringMatching(/^a\.glb: the disk is full/) };
    await expect(writer.write({ index: 0, time: 0, poses: [], surface: waves(6) })).rejects.toMatchObject(full);
    await expect(writer.finish()).rejects.toMatchObject(full);
    expect(readdirSync(folder)).toEqual(['a.glb']);
    expect(textOf('a.glb')).toBe('old');
  });

  test.each(TAKE_FORMATS)('an aborted .%s leaves nothing', async (format) => {
    const stage = stageOf({ hasPoints: true, measures: [{ name: 'kinetic', group: 'energy' }] });
    await (await createWriter(`a.${format}`, stage, disk, options)).abort();
    expect(readdirSync(folder)).toEqual([]);
  });

  test('a GLB has the same bytes on disk as in memory', async () => {
    const frames = [0, 1, 2].map((index) => ({ index, time: index / 30, poses: [], surface: waves(10, index) }));
    const writer = await createWriter('a.glb', stageOf(), disk, options);
    for (const frame of frames) await writer.write(frame);
    await writer.finish();
    expect(readdirSync(folder)).toEqual(['a.glb']);
    expect(readFileSync(join(folder, 'a.glb')).equals((await writeTake('a.glb', stageOf(), frames)).bytes)).toBe(true);
  });
});
