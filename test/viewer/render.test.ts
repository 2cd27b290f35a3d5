import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, it, vi } from 'vitest';
import { findBrowser, type PictureFormat, renderTake } from '../../src/workflows/render/index.ts';
import { resample } from '../../src/workflows/render/page/recorder.ts';
import { lacks } from '../support/needs.ts';
import { magentaPixels, mean, type Picture, toPicture } from './pictures.ts';
import { blockTake, crossing, lacksBrowser } from './takes.ts';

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
