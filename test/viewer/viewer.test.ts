import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import type { Page } from 'playwright-core';
import { afterEach, beforeAll, describe, expect, it } from 'vitest';
import type { Viewer } from '../../src/viewer/index.ts';
import { lacksBrowser, useBrowser } from '../support/browser.ts';
import { lacksShared, root, shared } from '../support/needs.ts';
import { at, ballOf, takeOf, writeTakes } from '../writers/prop-takes.ts';
import { writeTake } from '../writers/support.ts';
import { type Path, swarmTake } from '../writers/swarm-takes.ts';
import { bothWays, creatureFile } from './creatures.ts';
import { brightness, correlation, difference, magentaPixels, mean, type Picture, toPicture } from './pictures.ts';
import { type Block, blockTake, crossing } from './takes.ts';

declare const viewer: Viewer;
declare const canvas: HTMLCanvasElement;

const WIDTH = 320;
const HEIGHT = 180;
const pool: Block = { of: 'water', min: [0, 0, 0], max: [2, 0.4, 1] };
const cast = (block: Block): Block => ({ ...block, of: 'magenta' });

describe.skipIf(lacksBrowser())('Viewer', () => {
  const browser = useBrowser();
  let page: Page;
  const complaints: string[] = [];

  beforeAll(async () => {
    const contents = `import { Viewer } from './index.ts'; window.viewer = new Viewer(canvas);`;
    const script = await build({
      stdin: { contents, resolveDir: join(root, 'src/viewer') },
      bundle: true,
      write: false,
    });
    page = await browser().newPage();
    page.on('pageerror', (error) => complaints.push(error.message));
    page.on('console', (message) => /THREE|INVALID/.test(message.text()) && complaints.push(message.text()));
    await page.setContent(`<canvas id="canvas" width="${WIDTH}" height="${HEIGHT}"></canvas>`);
    await page.addScriptTag({ content: script.outputFiles[0].text });
  });
  afterEach(() => expect(complaints.splice(0)).toEqual([]));

  async function load(glb: Uint8Array | Promise<Uint8Array>): Promise<void> {
    const base64 = Buffer.from(await glb).toString('base64');
    await page.evaluate((text) => viewer.load(Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))), base64);
  }

  async function shoot(frame: number): Promise<Picture> {
    const base64 = await page.evaluate((frame) => {
      viewer.seek(frame / viewer.fps);
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext('2d', { willReadFrequently: true });
      copy?.drawImage(canvas, 0, 0);
      const bytes = copy?.getImageData(0, 0, canvas.width, canvas.height).data ?? [];
      return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
    }, frame);
    return toPicture(Buffer.from(base64, 'base64'));
  }

  it('shows each frame at its own time, and holds the last', async () => {
    await load(blockTake(crossing(8)));
    const columns: number[] = [];
    for (let frame = 0; frame < 9; frame++) columns.push(mean(magentaPixels(await shoot(frame)).map((i) => i % WIDTH)));
    for (let frame = 1; frame < 8; frame++) expect(columns[frame]).toBeGreaterThan(columns[frame - 1] + 5);
    expect(columns[8]).toBe(columns[7]);
    expect(await page.evaluate(() => viewer.time)).toBeCloseTo(7 / 30, 6);
  });

  it('plays many particles between their frames, and then a take with a floor again', async () => {
    const block = await blockTake(crossing(2));
    await load(block);
    const before = await shoot(0);
    const sweep: Path = (id, frame) => [1.6 * frame - 0.8, 0.1 * Math.sin(id), 0.1 * Math.cos(id)];
    const colors = new Float32Array(3 * 900).map((_, at) => (at % 3 === 1 ? 0 : 1));
    const { stage, frames } = swarmTake(sweep, 900, 2, { colors });
    await load((await writeTake('a.glb', { ...stage, view: { azimuth: 0, elevation: 0 } }, frames)).bytes);
    const columnAt = async (frame: number) => mean(magentaPixels(await shoot(frame)).map((i) => (i % WIDTH) / WIDTH));
    expect(await columnAt(0)).toBeLessThan(0.25);
    expect(await columnAt(0.5)).toBeCloseTo(0.5, 1);
    await load(block);
    expect(difference(await shoot(0), before)).toBe(0);
  });

  it('makes deep water bluer than a thin sheet', async () => {
    const sheet: Block = { of: 'water', min: [0.6, 0, 0.9], max: [1.4, 0.5, 0.92] };
    await load(blockTake([[cast(sheet)], [sheet], [{ ...sheet, min: [0, 0, 0] }]]));
    const face = magentaPixels(await shoot(0));
    const redShare = (picture: Picture) => mean(face.map((i) => picture[i][0] / picture[i][2]));
    const [thin, deep] = [redShare(await shoot(1)), redShare(await shoot(2))];
    expect(thin).toBeGreaterThan(0.65);
    expect(deep).toBeLessThan(0.7 * thin);
  });

  it('shows a solid through the water, dimmed', async () => {
    const stone: Block = { of: 'magenta', min: [0.8, 0, 0.7], max: [1.2, 0.25, 0.9] };
    await load(blockTake([[stone], [stone, pool]]));
    const [dry, wet] = [await shoot(0), await shoot(1)];
    const red = (picture: Picture) => mean(magentaPixels(picture).map((i) => picture[i][0]));
    expect(magentaPixels(wet).length).toBeGreaterThan(0.6 * magentaPixels(dry).length);
    expect(red(wet)).toBeLessThan(0.9 * red(dry));
  });

  it("casts a tinted shadow from water, lighter than a solid's", async () => {
    const column: Block = { of: 'water', min: [1.6, 0, 0.3], max: [2, 0.9, 0.7] };
    await load(blockTake([[], [cast(column)], [column]]));
    const [empty, solid, water] = [await shoot(0), await shoot(1), await shoot(2)];
    const body = new Set(magentaPixels(solid));
    const shadow = [...empty.keys()].filter((i) => !body.has(i) && brightness(solid[i]) < 0.8 * brightness(empty[i]));
    const kept = (picture: Picture, channel: number) =>
      mean(shadow.map((i) => picture[i][channel] / empty[i][channel]));
    expect(shadow.length).toBeGreaterThan(300);
    expect(kept(water, 1)).toBeLessThan(0.95);
    expect(kept(water, 1)).toBeGreaterThan(kept(solid, 1) + 0.03);
    expect(kept(water, 2)).toBeGreaterThan(kept(water, 0) + 0.05);
  });

  it('displaces the floor by the index of refraction', async () => {
    /** How well the edges of the tiles seen through the water line up with those of the dry floor. */
    async function alignment(refractiveIndex: number): Promise<number> {
      const patch: Block = { of: 'magenta', min: [0.3, 0, 0.3], max: [1.7, 0.001, 0.7] };
      await load(blockTake([[patch], [], [pool]], { refractiveIndex, tint: [1, 1, 1] }));
      const under = magentaPixels(await shoot(0));
      const edges = (picture: Picture) => under.map((i) => brightness(picture[i + 1]) - brightness(picture[i - 1]));
      return correlation(edges(await shoot(1)), edges(await shoot(2)));
    }
    expect(await alignment(1)).toBeGreaterThan(0.7);
    expect(await alignment(1.333)).toBeLessThan(0.3);
  });

  it('draws a 1 cm tank and a 100 m tank alike', async () => {
    await load(blockTake(crossing(2), { scale: 0.005 }));
    const small = await shoot(0);
    await load(blockTake(crossing(2), { scale: 50 }));
    expect(difference(await shoot(0), small)).toBeLessThan(0.2);
    expect(difference(await shoot(1), small)).toBeGreaterThan(2);
  });

  it('frames the whole motion of a file that states no bounds', async () => {
    const frames = crossing(2).map(([block]) => [block]);
    await load(blockTake(frames, { plain: true, scale: 300 }));
    const columns = [...magentaPixels(await shoot(0)), ...magentaPixels(await shoot(1))].map((i) => i % WIDTH);
    const [left, right] = [Math.min(...columns), Math.max(...columns)];
    expect(left).toBeGreaterThan(0);
    expect(right).toBeLessThan(WIDTH - 1);
    expect(right - left).toBeGreaterThan(0.8 * WIDTH);
  });

  it.skipIf(lacksShared())('plays a skinned, textured model', async () => {
    await load(readFile(shared('data/rigs/khronos-Fox.glb')));
    const first = await shoot(0);
    expect(first.filter(([red, , blue]) => red > blue + 80).length).toBeGreaterThan(1500);
    expect(difference(first, await shoot(30))).toBeGreaterThan(0.5);
  });

  it("lists the clips, starts with Gambol's first that travels, and shows another when asked", async () => {
    await load(
      creatureFile([{ name: 'Own', plain: true, duration: 2 }, { name: 'Own', plain: true }, ...bothWays('walk')]),
    );
    const state = () => page.evaluate(() => [viewer.clip, viewer.duration, viewer.time]);
    expect(await page.evaluate(() => viewer.clips)).toEqual(['Own', 'Own (2)', 'walk-loop', 'walk-travel-loop']);
    const first = await shoot(0);
    await page.evaluate(() => viewer.seek(1.25));
    expect(await state()).toEqual(['walk-travel-loop', 0.5, 0.25]);
    await page.evaluate(() => viewer.selectClip('Own'));
    expect(await state()).toEqual(['Own', 2, 0]);
    expect(difference(await shoot(30), first)).toBeGreaterThan(2);
    await page.evaluate(() => viewer.selectClip('walk-travel-loop'));
    expect(difference(await shoot(0), first)).toBe(0);
    await expect(page.evaluate(() => viewer.selectClip('fly'))).rejects.toThrow(/no clip "fly". Give one of: Own, /);
  });

  it('shows any take of props from the stated view, with nothing left of the last', async () => {
    const view = { azimuth: 180, elevation: 30 };
    const roll = takeOf([ballOf('ball', 0.1)], [(time) => at([0.8 * time, 0.1, 0])], { name: 'roll', view });
    const wait = takeOf([{ ...ballOf('ball', 0.1), pose: at([-0.8, 0.1, 0]) }], [], { name: 'wait', frames: 16 });
    await load(writeTakes('a.glb', [roll, wait]));
    const column = async (frame: number) => mean(magentaPixels(await shoot(frame)).map((i) => i % WIDTH)) / WIDTH;
    expect(await column(0)).toBeCloseTo(0.5, 1);
    expect(await column(30)).toBeLessThan(0.2);
    await page.evaluate(() => viewer.selectClip('wait'));
    expect(await page.evaluate(() => [viewer.clips, viewer.duration])).toEqual([['roll', 'wait'], 0.5]);
    expect(await column(0)).toBeGreaterThan(0.8);
  });

  it('moves the floor under a loop with no jump at the seam, and alike for a clip in place', async () => {
    await load(creatureFile(bothWays('walk', { speed: 90, turnRate: 30 })));
    const [start, before, after, later] = [await shoot(0), await shoot(14.99), await shoot(15.01), await shoot(3001)];
    expect(magentaPixels(start).length).toBeGreaterThan(0.15 * WIDTH * HEIGHT);
    expect(magentaPixels(later).length / magentaPixels(start).length).toBeCloseTo(1, 2);
    expect(difference(before, start)).toBeGreaterThan(2);
    expect(difference(before, after)).toBeLessThan(0.2);
    await page.evaluate(() => viewer.selectClip('walk-loop'));
    expect(difference(await shoot(3001), later)).toBeLessThan(0.05);
  });

  it('keeps only the frame on show in GPU buffers', async () => {
    await load(blockTake(crossing(12)));
    const { made, freed } = await page.evaluate(() => {
      viewer.seek(0);
      const gl = canvas.getContext('webgl2') as WebGL2RenderingContext;
      const { createBuffer, deleteBuffer } = gl;
      const counts = { made: 0, freed: 0 };
      gl.createBuffer = () => {
        counts.made++;
        return createBuffer.call(gl);
      };
      gl.deleteBuffer = (buffer) => {
        counts.freed++;
        deleteBuffer.call(gl, buffer);
      };
      for (let frame = 1; frame < 12; frame++) viewer.seek(frame / 30);
      Object.assign(gl, { createBuffer, deleteBuffer });
      return counts;
    });
    expect(made).toBeGreaterThan(11);
    expect(freed).toBe(made);
  });

  it('plays, pauses, orbits and resizes', async () => {
    await load(blockTake(crossing(3), { fps: 0.01 }));
    const home = await shoot(0);
    await page.evaluate(() => viewer.play());
    await page.waitForFunction(() => viewer.time > 0);
    const drift = await page.evaluate(async () => {
      viewer.pause();
      const paused = viewer.time;
      for (let tick = 0; tick < 2; tick++) await new Promise(requestAnimationFrame);
      return viewer.time - paused;
    });
    expect(drift).toBe(0);

    await page.mouse.move(100, 100);
    await page.mouse.down();
    await page.mouse.move(130, 100);
    await page.mouse.up();
    expect(difference(await shoot(0), home)).toBeGreaterThan(2);

    await page.evaluate(() => viewer.resize(90, 160));
    expect(await shoot(0)).toHaveLength(90 * 160);
    await page.evaluate(([width, height]) => viewer.resize(width, height), [WIDTH, HEIGHT]);
  });

  it('refuses bytes that are not a GLB, and keeps what it had', async () => {
    await load(blockTake(crossing(2)));
    const before = await shoot(0);
    await expect(load(Buffer.from('not a model'))).rejects.toThrow(/cannot be played.*Give a whole GLB/);
    expect(difference(await shoot(0), before)).toBe(0);
  });
});
