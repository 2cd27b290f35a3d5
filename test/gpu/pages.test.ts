// The studio and the example page, on Chromium's software adapter.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { box, sceneOf } from '../liquid/support.ts';
import { serveStudio } from '../studio/file-host.ts';
import { studioPages } from '../studio/page.ts';
import { lacksBrowser } from '../support/browser.ts';
import { ifThorough, root } from '../support/needs.ts';
import { WEBGPU_FLAGS } from './software.ts';

const PATIENCE = { timeout: 90_000 };
const POOL = sceneOf({ size: [1, 0.6, 0.5], resolution: 12, fps: 10, liquid: [box([0, 0, 0], [1, 0.35, 1])] });

/** The shares of a screenshot that are the water's blue and the ball's orange, and the mean x of the orange. */
async function coloursOf(page: Page, selector: string) {
  const png = (await page.locator(selector).screenshot()).toString('base64');
  return page.evaluate(async (png) => {
    const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
    const context = new OffscreenCanvas(image.width, image.height).getContext('2d');
    context.drawImage(image, 0, 0);
    const { data } = context.getImageData(0, 0, image.width, image.height);
    let [water, ball, x] = [0, 0, 0];
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue] = data.subarray(at);
      if (blue > 130 && green > red + 30) water++;
      if (red > blue + 50) [ball, x] = [ball + 1, x + ((at / 4) % image.width)];
    }
    return { water: (4 * water) / data.length, ball: (4 * ball) / data.length, x: x / ball / image.width };
  }, png);
}

/** Stops a page from drawing as fast as it can, which in software starves all else. Gives a way to draw one frame. */
async function holdFrames(page: Page): Promise<() => Promise<void>> {
  const held = await page.evaluateHandle(() => {
    const [request, waiting] = [requestAnimationFrame, [] as FrameRequestCallback[]];
    window.requestAnimationFrame = (draw) => waiting.push(draw);
    return () => {
      for (const draw of waiting.splice(0)) request(draw);
      return new Promise<void>((drawn) => request(() => drawn()));
    };
  });
  return () => held.evaluate((release) => release());
}

describe.skipIf(lacksBrowser())('with WebGPU', () => {
  const openPage = studioPages(WEBGPU_FLAGS);

  test('the studio simulates and draws on the GPU, names it, and lets a ball be pushed through', async () => {
    const page = await openPage('', { width: 760, height: 400 });
    const buffer = Buffer.from(JSON.stringify({ ...POOL, device: 'gpu' }));
    await page.getByLabel('Files to open').setInputFiles({ name: 'pool.json', mimeType: 'application/json', buffer });
    await page.getByText(/^GPU: \w+/).waitFor();
    const colours = () => coloursOf(page, '.live-pane canvas');
    await expect.poll(async () => (await colours()).water, PATIENCE).toBeGreaterThan(0.05);
    const onGpu = await colours();

    await page.keyboard.press('p');
    await page.keyboard.press('ArrowUp');
    await expect.poll(async () => (await colours()).ball, PATIENCE).toBeGreaterThan(onGpu.ball + 0.001);

    // An overlay needs the CPU, whose water must look the same.
    await page.getByRole('button', { name: /^Pause/ }).click();
    await page.getByLabel('Overlay').selectOption('velocity');
    await page.locator('.live-caption').getByText('CPU').waitFor();
    await page.getByLabel('Overlay').selectOption('');
    await page.getByRole('button', { name: 'CPU', exact: true }).click();
    await page.locator('.live-caption').getByText('CPU').waitFor();
    await expect.poll(async () => Math.abs((await colours()).water / onGpu.water - 1), PATIENCE).toBeLessThan(0.15);
  });

  describe('the example page', () => {
    let folder: string;
    let host: Awaited<ReturnType<typeof serveStudio>>;
    beforeAll(async () => {
      folder = mkdtempSync(join(tmpdir(), 'gambol-live-'));
      const example = join(root, 'examples', 'live-liquid');
      cpSync(join(example, 'index.html'), join(folder, 'index.html'));
      const entryPoints = { main: join(example, 'main.js'), worker: join(root, 'dist', 'live', 'worker.js') };
      await build({ entryPoints, bundle: true, splitting: true, format: 'esm', outdir: join(folder, 'bundle') });
      host = await serveStudio(folder);
    });
    afterAll(() => {
      host?.close();
      rmSync(folder, { recursive: true, force: true });
    });

    test.each([
      ['the GPU when it is named', '?set=device=gpu&set=resolution=14&set=fps=15', /^On (?!the CPU)/],
      ...ifThorough(['the CPU when the adapter is only software', '', /^On the CPU/]),
    ])('runs on %s, and the ball follows the pointer', async (_, query, caption) => {
      const page = await openPage(host.site + query, { width: 240, height: 160 });
      const drawFrame = await holdFrames(page);
      await page.getByText(caption).waitFor();
      const colours = () => drawFrame().then(() => coloursOf(page, 'canvas'));
      await expect.poll(async () => (await colours()).water, PATIENCE).toBeGreaterThan(0.03);
      await page.mouse.move(215, 125);
      await expect.poll(async () => (await colours()).x, PATIENCE).toBeGreaterThan(0.75);
    });
  });
});

describe.skipIf(lacksBrowser())('without WebGPU', () => {
  const openPage = studioPages(['--disable-features=WebGPUService']);

  test('the studio says why a scene for the GPU cannot run, and offers the CPU', async () => {
    const page = await openPage();
    const buffer = Buffer.from(JSON.stringify({ ...POOL, device: 'gpu' }));
    await page.getByLabel('Files to open').setInputFiles({ name: 'pool.json', mimeType: 'application/json', buffer });
    await page
      .getByText(/WebGPU.*Set "device" to "cpu"/)
      .first()
      .waitFor();
    await page.getByRole('button', { name: 'CPU', exact: true }).click();
    await page.locator('.live-caption').getByText('CPU').waitFor();
  });
});
