import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { lacksBrowser } from '../support/browser.ts';
import { root } from '../support/needs.ts';
import { button, see, studioPages } from './page.ts';

const PATIENCE = { timeout: 90_000 };

const POOL = { kind: 'liquid', resolution: 8, duration: 0.1, liquid: [{ box: { min: [0, 0, 0], max: [1, 0.5, 1] } }] };
const DISCS = {
  kind: 'particles',
  particles: { generator: 'gas', count: 30, radius: 0.04, temperature: 1 },
  boundary: 'walls',
  box: { min: [0, 0], max: [1, 1] },
  collisions: { restitution: 0.9 },
};
const STILL = { ...DISCS, particles: { position: [0.5, 0.5], radius: 0.1 } };
const SHEET = { kind: 'cloth', sheet: { segments: [40, 40] }, gravity: [0, 0, 0], substeps: 8 };

const textOf = (scene: object): string => JSON.stringify({ version: 1, ...scene });
const fact = async (page: Page, title: string): Promise<number> =>
  Number.parseFloat((await page.locator(`dt:text-is("${title}") + dd`).innerText()).replace(/,/g, ''));
const frameOf = async (page: Page): Promise<number> =>
  Number(await page.getByRole('slider', { name: 'Time' }).inputValue());

async function press(page: Page, ...keys: string[]): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

/** Lets a run that is playing go so many frames on, and pauses it. */
async function pauseAfter(page: Page, frames: number): Promise<void> {
  const from = await frameOf(page);
  await expect.poll(() => frameOf(page), PATIENCE).toBeGreaterThanOrEqual(from + frames);
  await button(page, /^Pause/).click();
}

/** From the middle of the picture, and without letting go. */
async function sweep(page: Page, right: number, down = 0): Promise<void> {
  const { x, y, width, height } = (await page.locator('.live-pane').first().boundingBox()) as DOMRect;
  await page.mouse.move(x + width / 2, y + height / 2 + down);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + right, y + height / 2 + down, { steps: 3 });
}

async function rewrite(page: Page, scene: object): Promise<void> {
  await page.getByRole('tab', { name: 'JSON' }).click();
  await page.locator('.cm-content').fill(textOf(scene));
  await page.getByRole('tab', { name: 'Live' }).click();
}

describe.skipIf(lacksBrowser())('a live scene', () => {
  const openPage = studioPages();

  async function open(scene: object): Promise<Page> {
    const page = await openPage();
    const file = { name: 'mine.json', mimeType: 'application/json', buffer: Buffer.from(textOf(scene)) };
    await page.getByLabel('Files to open').setInputFiles(file);
    await page.locator('.live-caption').waitFor();
    return page;
  }

  test('of liquid is stepped, measured, stirred, scrubbed, and played beside a network', async () => {
    const page = await open(POOL);
    await press(page, '.', '.', ',');
    await see(page, 'ms a frame');
    expect(await frameOf(page)).toBe(1);
    for (const legend of ['Velocity in m/s', 'Net force in N/m³', 'Pressure in Pa', 'Kinetic energy in J/m³']) {
      await press(page, 'v');
      await see(page, legend);
    }
    expect(await fact(page, 'Kinetic')).toBeLessThan(0.1);

    await button(page, 'Stir').click();
    await sweep(page, 40, 25);
    await page.mouse.up();
    await pauseAfter(page, 3);
    expect(await fact(page, 'Kinetic')).toBeGreaterThan(0.1);
    await page.getByRole('slider', { name: 'Time' }).fill('1');
    expect(await fact(page, 'Kinetic')).toBeLessThan(0.1);

    await button(page, 'Compare').click();
    await see(page, 'Exact: multigrid');
    await press(page, '.');
    await expect.poll(() => page.getByText('ms a frame').count(), PATIENCE).toBe(2);
    expect(await fact(page, 'Residual, learned')).toBeGreaterThan(await fact(page, 'Residual, exact'));
  });

  test('of discs is orbited, dragged, restarted, edited, compared with models, and baked', async () => {
    const page = await open(STILL);
    const picture = () => page.locator('.live-pane').screenshot();
    const before = await picture();
    await sweep(page, 30);
    await page.mouse.up();
    expect((await picture()).equals(before)).toBe(false);
    await page.mouse.move(0, 0);
    await press(page, 'f', '1', 'd', 'Enter');
    await button(page, /^Pause/).waitFor();
    await press(page, ' ', 'ArrowUp', 'ArrowLeft', '.', '.');
    expect(await button(page, '¼×').getAttribute('aria-pressed')).toBe('true');
    await expect.poll(() => fact(page, 'Kinetic'), PATIENCE).toBeGreaterThan(0);
    await press(page, 'r');
    await expect.poll(() => frameOf(page), PATIENCE).toBe(0);
    expect(await fact(page, 'Kinetic')).toBe(0);
    await press(page, 's', 'ArrowDown');
    await pauseAfter(page, 2);
    expect(await fact(page, 'Kinetic')).toBeGreaterThan(0);
    await press(page, '5');

    await rewrite(page, { ...DISCS, collisions: { model: 'lost.json' } });
    await page.getByRole('alert').getByText('has not been added').waitFor();
    await rewrite(page, DISCS);
    await see(page, '30 particles');
    await button(page, 'Compare').click();
    await see(page, 'Exact law');
    await button(page, /^Play/).click();
    await pauseAfter(page, 5);
    expect(await fact(page, 'Error in one hit')).toBeLessThan(1e-6);

    await page.getByLabel('Model file').setInputFiles(join(root, 'examples', 'flag.json'));
    await see(page, 'is not a trained model');
    await page.getByLabel('Model file').setInputFiles(join(root, 'examples', 'learned-discs.model.json'));
    await page.locator('.live-caption').getByText('learned-discs.model.json').waitFor();
    await button(page, /^Play/).click();
    await pauseAfter(page, 5);
    expect(await fact(page, 'Error in one hit')).toBeGreaterThan(0.01);
    expect(await fact(page, 'Distance from exact places')).toBeGreaterThan(0);

    await button(page, 'Baked').click();
    await page.getByLabel('The take').waitFor();
    await see(page, '/ 2.00 s');
  });

  test('of cloth starts as a draft, and is dragged by a finger', async () => {
    const page = await open(SHEET);
    await see(page, '676 vertices');
    await button(page, 'Full').click();
    await see(page, '1,681 vertices');
    await button(page, 'Drag').click();
    const { x, y, width, height } = (await page.locator('.live-pane').boundingBox()) as DOMRect;
    const screen = await page.context().newCDPSession(page);
    for (const [step, type] of (['touchStart', 'touchMove', 'touchMove'] as const).entries()) {
      const touchPoints = [{ x: x + width / 2 + 20 * step, y: y + height / 2 }];
      await screen.send('Input.dispatchTouchEvent', { type, touchPoints });
    }
    await page.locator('.live-ring.down').waitFor();
    await expect.poll(() => fact(page, 'Kinetic'), PATIENCE).toBeGreaterThan(0);
    await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await page.locator('.live-ring.down').waitFor({ state: 'detached' });
  });
});
