import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import type { BodySketch } from '../../src/core/rig.ts';
import { add } from '../../src/core/vector.ts';
import { findBrowser, type PictureFormat, renderTake } from '../../src/workflows/render/index.ts';
import { resample } from '../../src/workflows/render/page/recorder.ts';
import { lacksBrowser } from '../support/browser.ts';
import { lacks } from '../support/needs.ts';
import { clothTake, ripples } from '../writers/cloth-takes.ts';
import { at, ballOf, takeOf, writeTakes } from '../writers/prop-takes.ts';
import { writeTake } from '../writers/support.ts';
import { type Path, swarmTake } from '../writers/swarm-takes.ts';
import { bothWays, creatureFile, FORWARD, ORIGIN } from './creatures.ts';
import { magentaPixels, mean, type Picture, toPicture } from './pictures.ts';
import { blockTake, crossing } from './takes.ts';

const folder = mkdtempSync(join(tmpdir(), 'gambol-render-'));
const size: [number, number] = [192, 108];
const discard = { format: 'gif', write: async () => {} } as const;

afterEach(() => vi.unstubAllEnvs());
afterAll(() => rmSync(folder, { recursive: true }));

async function saveTake(name: string, frames: number, fps: number): Promise<string> {
  const path = join(folder, `${name}.glb`);
  writeFileSync(path, await blockTake(crossing(frames), { fps }));
  return path;
}

async function saveCreature(name: string, ...args: Parameters<typeof creatureFile>): Promise<string> {
  const path = join(folder, `${name}.glb`);
  writeFileSync(path, await creatureFile(...args));
  return path;
}

/** Writes each format beside the take, as `take.glb.png` and so on. */
async function render(take: string, formats: PictureFormat[], options: Parameters<typeof renderTake>[2]) {
  const files = await Promise.all(formats.map((format) => open(`${take}.${format}`, 'w')));
  const outputs = formats.map((format, i) => ({
    format,
    write: async (bytes: Uint8Array, position: number) => void (await files[i].write(bytes, 0, bytes.length, position)),
  }));
  await renderTake(take, outputs, options).finally(() => Promise.all(files.map((file) => file.close())));
}

function decode(path: string): { width: number; height: number; duration: number; frames: Picture[] } {
  const facts = execFileSync('ffprobe', ['-v', 'error', '-of', 'json', '-show_streams', '-show_format', path]);
  const { streams, format } = JSON.parse(facts.toString());
  const { width, height } = streams[0];
  const raw = ['-vsync', 'passthrough', '-f', 'rawvideo', '-pix_fmt', 'rgba', '-'];
  const pixels = toPicture(execFileSync('ffmpeg', ['-v', 'error', '-i', path, ...raw], { maxBuffer: 2 ** 28 }));
  const area = width * height;
  const frames = Array.from({ length: pixels.length / area }, (_, i) => pixels.slice(i * area, (i + 1) * area));
  return { width, height, duration: Number(format.duration), frames };
}

const blockColumn = (picture: Picture, width: number): number => mean(magentaPixels(picture).map((i) => i % width));

/** How many separate shapes the magenta pixels make. */
function countBlocks(picture: Picture, width: number): number {
  const left = new Set(magentaPixels(picture));
  let blocks = 0;
  for (const seed of left) {
    blocks++;
    const reached = [seed];
    for (const i of reached) reached.push(...[i - 1, i + 1, i - width, i + width].filter((next) => left.delete(next)));
  }
  return blocks;
}

function expectRising(values: number[]): void {
  for (let i = 1; i < values.length; i++) expect(values[i]).toBeGreaterThan(values[i - 1]);
}

describe('findBrowser', () => {
  it('takes GAMBOL_BROWSER first', () => {
    vi.stubEnv('GAMBOL_BROWSER', process.execPath);
    expect(findBrowser()).toBe(process.execPath);
  });

  it('searches PATH', () => {
    const program = join(folder, process.platform === 'win32' ? 'msedge.exe' : 'msedge');
    writeFileSync(program, '', { mode: 0o755 });
    vi.stubEnv('GAMBOL_BROWSER', '');
    vi.stubEnv('PATH', folder);
    expect(findBrowser()).toBe(program);
  });

  it('says when GAMBOL_BROWSER is not a program', () => {
    vi.stubEnv('GAMBOL_BROWSER', folder);
    expect(findBrowser).toThrow(`GAMBOL_BROWSER is "${folder}", which is not a program`);
  });

  it('says what to install when there is none', ({ onTestFinished }) => {
    // Windows is the platform whose install places all come from the environment.
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
    onTestFinished(() => platform.mockRestore());
    for (const name of ['GAMBOL_BROWSER', 'PATH', 'PROGRAMFILES', 'PROGRAMFILES(X86)', 'LOCALAPPDATA'])
      vi.stubEnv(name, '');
    expect(findBrowser).toThrow(/need Chrome, Edge or Chromium.*Install one.*GAMBOL_BROWSER/);
  });
});

describe('resample', () => {
  it('drops frames evenly only above the limit', () => {
    const reel = { frames: 9, fps: 100, width: 16, height: 16 };
    expect(resample(reel, 50)).toEqual({ frames: new Set([0, 2, 4, 6, 8]), fps: 50 });
    expect(resample(reel, 240)).toEqual({ frames: new Set([0, 1, 2, 3, 4, 5, 6, 7, 8]), fps: 100 });
  });
});

describe('renderTake without a browser', () => {
  it('refuses a bad size and a missing take', async () => {
    const missing = join(folder, 'missing.glb');
    await expect(renderTake(missing, [discard], { size: [0, 100] })).rejects.toThrow('cannot be 0 × 100');
    await expect(renderTake(missing, [discard])).rejects.toMatchObject({ code: 'bad-input', file: missing });
  });

  it('explains, in one line, a browser that does not start', async () => {
    vi.stubEnv('GAMBOL_BROWSER', process.execPath);
    await expect(renderTake(await saveTake('unstarted', 1, 30), [discard])).rejects.toThrow(/^.*did not start.*$/);
  });
});

describe.skipIf(lacksBrowser() || lacks('ffmpeg', !spawnSync('ffprobe', ['-version']).error))('renderTake', () => {
  it('plays takes of props in turn with their stillness trimmed, and gives each a tile with its path', async () => {
    const [ball, view] = [ballOf('ball', 0.15), { azimuth: 0, elevation: 30 }];
    const takes = [1, -1].map((way) =>
      takeOf([ball], [(time) => at([way * 0.8 * Math.min(2 * time, 1), 0.15, 0])], {
        name: `${way}`,
        fps: 6,
        frames: 61,
        view,
      }),
    );
    const take = join(folder, 'props.glb');
    writeFileSync(take, await writeTakes('a.glb', takes));
    await render(take, ['png', 'gif'], { size });
    const video = decode(`${take}.gif`).frames;
    const columns = video.map((frame) => blockColumn(frame, size[0]));
    // Only what has changed is drawn again, which must leave no trail.
    expect(video.map((frame) => countBlocks(frame, size[0]))).toEqual(Array(20).fill(1));
    expect(magentaPixels(video[9]).length / magentaPixels(video[0]).length).toBeCloseTo(1, 0);
    expect(columns).toHaveLength(20);
    expectRising(columns.slice(0, 4));
    expectRising(columns.slice(10, 14).reverse());

    const { width, frames } = decode(`${take}.png`);
    const marked = magentaPixels(frames[0]).map((i) => (i % width) / width);
    const [left, right] = [marked.filter((x) => x < 0.5), marked.filter((x) => x > 0.5)];
    // Each ball ends toward the sheet's middle, and its path reaches back to the middle of its tile.
    expect(Math.min(...left)).toBeCloseTo(0.25, 1);
    expect(Math.max(...right)).toBeCloseTo(0.75, 1);
    expect(mean(left)).toBeGreaterThan(0.35);
    expect(mean(right)).toBeLessThan(0.65);
  });

  it.each([
    ['atoms, with a node each', 'spheres', 2, 1e-10, 1e14],
    ['stars, in the compact form', 'stars', 900, 1e20, 1e-15],
  ] as const)('draws %s, at a rate that can be watched', async (_, look, count, unit, fps) => {
    const sweep: Path = (id, frame) => [0.5 * frame - 0.75, 0.1 * Math.sin(id), 0.1 * Math.cos(id)];
    const colors = new Float32Array(3 * count).map((_, at) => (at % 3 === 1 ? 0 : 1));
    const { stage, frames } = swarmTake(sweep, count, 4, { look, colors, links: Uint32Array.of(0, 1) }, unit);
    const take = join(folder, `${look}.glb`);
    writeFileSync(take, (await writeTake('a.glb', { ...stage, fps }, frames)).bytes);
    await render(take, ['gif'], { size });
    const video = decode(`${take}.gif`);
    expect([video.frames.length, video.duration]).toEqual([4, expect.closeTo(4 / 30, 1)]);
    expectRising(video.frames.map((frame) => blockColumn(frame, size[0])));
  });

  it('shows cloth from behind, and does not repeat the first frame of a loop', async () => {
    const { stage, frames, part } = clothTake(ripples, 4, { view: { azimuth: 170, elevation: 10 } });
    Object.assign(part, { material: { name: 'silk', color: [1, 0, 1, 1], roughness: 1 } });
    const take = join(folder, 'cloth.glb');
    writeFileSync(take, (await writeTake('a.glb', stage, frames)).bytes);
    await render(take, ['gif'], { size });
    const video = decode(`${take}.gif`).frames;
    expect(video.map((frame) => magentaPixels(frame).length > 0.3 * size[0] * size[1])).toEqual([true, true, true]);
    expect(video[1]).not.toEqual(video[0]);
  });

  it('draws each frame once, and writes it to every format in order', async () => {
    const take = await saveTake('all', 12, 30);
    const progress: number[][] = [];
    await render(take, ['png', 'gif', 'webm', 'mp4'], { size, onProgress: (...counts) => progress.push(counts) });
    expect(progress).toEqual(Array.from({ length: 13 }, (_, done) => [done, 12]));

    let columns: number[] = [];
    for (const format of ['webm', 'mp4', 'gif']) {
      const video = decode(`${take}.${format}`);
      expect([video.width, video.height, video.frames.length], format).toEqual([...size, 12]);
      expect(video.duration, format).toBeCloseTo(12 / 30, 2);
      columns = video.frames.map((frame) => blockColumn(frame, video.width));
      expectRising(columns);
    }

    const { width, height, frames } = decode(`${take}.png`);
    expect([width, height]).toEqual([3 * 128 + 8, 3 * 72 + 8]);
    const tileOf = (i: number) => Math.floor((i % width) / 132) + 3 * Math.floor(i / width / 76);
    const block = magentaPixels(frames[0]);
    const tiles = Array.from({ length: 9 }, (_, tile) =>
      mean(block.filter((i) => tileOf(i) === tile).map((i) => 1.5 * ((i % width) % 132))),
    );
    expectRising(tiles);
    expect(Math.abs(tiles[0] - columns[0])).toBeLessThan(2);
    expect(Math.abs(tiles[8] - columns[11])).toBeLessThan(2);
  });

  it('writes a one-frame take, at an odd size and a slow rate', async () => {
    const take = await saveTake('still', 1, 0.4);
    await render(take, ['png', 'gif', 'webm', 'mp4'], { size: [101, 75] });
    expect(decode(`${take}.png`)).toMatchObject({ width: 101, height: 75 });
    for (const format of ['gif', 'webm', 'mp4']) {
      const { frames, duration } = decode(`${take}.${format}`);
      expect([frames.length, duration], format).toEqual([1, 2.5]);
      expect(magentaPixels(frames[0]).length, format).toBeGreaterThan(50);
    }
  });

  it("draws a creature's actions as a gait sheet, and plays them in turn", async () => {
    const footfalls = [{ foot: 'left', down: 0.4, up: 0.1 }];
    const clips = [...bothWays('walk', { footfalls }), ...bothWays('sit', { loop: false, speed: 0 })];
    const take = await saveCreature('gaits', clips, { fps: 2 });
    const progress: number[][] = [];
    await render(take, ['png', 'gif'], { size, onProgress: (...counts) => progress.push(counts) });
    expect(progress.at(-1)).toEqual([32 + 12, 32 + 12]);

    const sheet = decode(`${take}.png`);
    expect(sheet.width).toBe(2 * size[0]);
    expect(countBlocks(sheet.frames[0], sheet.width)).toBe(32);
    const { frames } = decode(`${take}.gif`);
    expect(frames).toHaveLength(8 + 4);
    for (const frame of frames) expect(Math.abs(blockColumn(frame, size[0]) - size[0] / 2)).toBeLessThan(5);
  });

  it('draws a body inside a ghost of the character, with a colour for each part', async () => {
    const take = await saveCreature('body', bothWays('walk'));
    const [tail, middle, nose] = [-45, 0, 45].map((x) => add(ORIGIN, [x, 30, 0]));
    const sketch: BodySketch = {
      forward: FORWARD,
      capsules: [
        { part: 'trunk', from: tail, to: middle, radius: 14 },
        { part: 'head', from: nose, to: nose, radius: 14 },
      ],
      joints: [{ part: 'head', position: nose, parent: middle }],
    };
    await render(take, ['png'], { size, sketch });
    const { width, height, frames } = decode(`${take}.png`);
    expect(magentaPixels(frames[0])).toEqual([]);
    // In the side view, under the legend, the blue head is to the right of the orange trunk.
    const side = [...frames[0].keys()].filter(
      (i) => i % width < 0.65 * width && i > 15 * width && i < 0.45 * width * height,
    );
    const column = (sign: number) =>
      mean(side.filter((i) => sign * (frames[0][i][0] - frames[0][i][2]) > 80).map((i) => i % width));
    expect(column(-1)).toBeGreaterThan(column(1) + 20);
  });

  it.each(['Draco', 'meshopt', 'KTX2'] as const)('draws a file that requires %s', async (packing) => {
    const take = await saveCreature(packing, [], { packing });
    await render(take, ['png'], { size });
    expect(magentaPixels(decode(`${take}.png`).frames[0]).length).toBeGreaterThan(3000);
  });

  it('reports damaged Draco data', async () => {
    const path = join(folder, 'damaged-draco.glb');
    const glb = Buffer.from(await creatureFile([], { packing: 'Draco' }));
    writeFileSync(path, glb.fill(0, 28 + glb.readUInt32LE(12)));
    await expect(renderTake(path, [discard], { size })).rejects.toThrow(/cannot be played \(\w.*whole GLB/);
  });

  it('stops when it is aborted', async () => {
    const stop = new AbortController();
    const options = { size, signal: stop.signal, onProgress: () => stop.abort() };
    const rendering = renderTake(await saveTake('aborted', 60, 30), [discard], options);
    await expect(rendering).rejects.toMatchObject({ code: 'interrupted' });
  });

  it('reports a write that fails', async () => {
    const full = { format: 'png', write: () => Promise.reject(new Error('no space left')) } as const;
    await expect(renderTake(await saveTake('full', 1, 30), [full], { size })).rejects.toMatchObject({
      code: 'failed',
      message: 'The .png file could not be written: no space left.',
    });
  });

  it('reports a damaged take', async () => {
    const path = join(folder, 'damaged.glb');
    writeFileSync(path, (await blockTake(crossing(2))).subarray(0, 500));
    await expect(renderTake(path, [discard], { size })).rejects.toThrow(/^The take could not be drawn: .*whole GLB.*$/);
  });
});
