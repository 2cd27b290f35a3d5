import { strFromU8, unzipSync } from 'fflate';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { isModelKind } from '../../src/core/trained.ts';
import { bake, type Scene } from '../../src/index.node.ts';
import { exampleAssets, listExamples } from '../../src/workflows/examples.ts';
import { lacksBrowser } from '../support/browser.ts';
import { downloadOf, studioPages } from './page.ts';

const PATIENCE = { timeout: 60_000 };
const BALL = `{
  "version": 1,
  "kind": "rigid",
  // Mine
  "duration": 0.2,
  "fps": 10,
  "bodies": [{ "name": "ball", "sphere": { "radius": 0.10 }, "position": [0, 0.4, 0] }]
}
`;

const until = <Value>(read: () => Promise<Value>) => expect.poll(read, PATIENCE);
const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name });
const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true }).click();
const field = (page: Page, name: string) => page.getByLabel(name, { exact: true });

async function enter(page: Page, name: string, text: string): Promise<void> {
  await field(page, name).fill(text);
  await page.keyboard.press('Enter');
}

async function jsonOf(page: Page): Promise<string> {
  await tab(page, 'JSON');
  await page.locator('.cm-line').first().waitFor();
  return (await page.locator('.cm-line').allTextContents()).join('\n');
}

const choose = (page: Page, name: string, text: string): Promise<void> =>
  field(page, 'Files to open').setInputFiles({ name, mimeType: 'text/plain', buffer: Buffer.from(text) });

const drop = (page: Page, name: string, text: string): Promise<void> =>
  page.evaluate(
    ([name, text]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, text],
  );

const download = (page: Page, name: RegExp) =>
  downloadOf(page, () => page.getByRole('dialog').getByRole('button', { name }).click());

describe.skipIf(lacksBrowser())('the studio', () => {
  const open = studioPages();

  test('shows every example, fits a narrow screen, and keeps a changed example', async () => {
    const page = await open('', { width: 375, height: 500 });
    const overflow = () => page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth);
    const pictures = page.locator('.cards img');
    await until(() => pictures.count()).toBe(listExamples().filter(({ kind }) => !isModelKind(kind)).length);
    await until(() => pictures.first().evaluate((image: HTMLImageElement) => image.naturalWidth)).toBeGreaterThan(0);
    expect([await overflow(), await page.evaluate(() => crossOriginIsolated)]).toEqual([0, false]);

    await page.getByRole('link', { name: /^Three pockets/ }).press('Enter');
    await tab(page, 'Scene');
    await enter(page, 'Seed', '7');
    expect(await overflow()).toBe(0);
    await page.getByRole('link', { name: 'Gallery' }).click();
    const kept = page.getByRole('region', { name: 'Your scenes' }).getByRole('link');
    await kept.waitFor();
    await page.reload();
    await kept.click();
    await tab(page, 'Scene');
    expect(await field(page, 'Seed').inputValue()).toBe('7');
  });

  test('plays, scrubs, steps and orbits, by mouse and by keyboard', async () => {
    const page = await open('', { width: 780, height: 300 });
    await choose(page, 'ball.json', BALL);
    const clock = () => page.getByRole('timer').textContent();
    await until(clock).toBe('0.00 / 0.20 s');
    await page.keyboard.press('.');
    await until(clock).toMatch(/^0\.10/);
    await page.getByRole('slider', { name: 'Time' }).fill('2');
    await until(clock).toMatch(/^0\.20/);
    await button(page, /^Previous frame/).click();
    await until(clock).toMatch(/^0\.10/);

    const canvas = page.locator('.stage canvas');
    const { x, y, width, height } = (await canvas.boundingBox()) as DOMRect;
    await canvas.focus();
    const clip = { x: x + width / 4, y: y + height / 4, width: width / 2, height: height / 2 };
    const look = async () => (await page.screenshot({ clip })).toString('base64');
    const before = await look();
    await page.keyboard.press('ArrowLeft');
    await until(look).not.toBe(before);
    const turned = await look();
    await page.mouse.move(x + 20, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + 60, y + height / 2);
    await page.mouse.up();
    await until(look).not.toBe(turned);

    for (const [at, speed] of ['¼×', '½×', '1×', '2×', '4×'].entries()) {
      await page.keyboard.press(String(at + 1));
      await until(() => page.locator('.transport [aria-pressed=true]').textContent()).toBe(speed);
    }
    await page.keyboard.press('Space');
    await until(clock).not.toMatch(/^0\.10/);
  });

  test('edits a scene by its controls and its JSON, with faults in place and one history', async () => {
    const page = await open();
    await choose(page, 'ball.json', BALL);
    await tab(page, 'Scene');
    await enter(page, 'Frame rate', '-1');
    await page
      .locator('.control', { has: field(page, 'Frame rate') })
      .getByText('Must be more than 0')
      .waitFor();
    await button(page, 'Reset Frame rate to 30').click();
    await enter(page, 'Gravity y', '-1.62');
    await button(page, /^Body 0/).click();
    await page.getByRole('region', { name: 'Body 0' }).getByLabel('Add a setting').selectOption({ label: 'Die' });
    await field(page, 'Sides').selectOption('20');
    const edited = await jsonOf(page);
    expect(edited).toContain('  // Mine\n  "duration": 0.2,\n  "bodies"');
    expect(JSON.parse(edited.replace('// Mine', ''))).toEqual({
      version: 1,
      kind: 'rigid',
      duration: 0.2,
      bodies: [{ name: 'ball', position: [0, 0.4, 0], die: expect.objectContaining({ sides: 20 }) }],
      gravity: [0, -1.62, 0],
    });

    const editor = field(page, "The scene's JSON");
    await editor.fill(BALL.replace('"fps"', '"fsp"'));
    await until(() => page.locator('.cm-lintRange-error').allTextContents()).toEqual(['"fsp": 10']);
    expect(await page.getByRole('alert').textContent()).toContain('Did you mean "fps"?');
    await editor.press('ControlOrMeta+z');
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await button(page, /^Redo/).click();
    await tab(page, 'Scene');
    await button(page, 'Remove fsp').click();
    await page.getByRole('alert').waitFor({ state: 'detached' });
  });

  test('asks for a file that a scene names, and keeps it through a reload', async () => {
    const page = await open('', { width: 780, height: 300 });
    const [[, mesh]] = exampleAssets('wave-tank');
    await drop(page, 'cat.fbx', 'Kaydara FBX Binary');
    await page.getByText('cat.fbx: is an FBX file.').waitFor();
    await button(page, 'Dismiss').click();
    await drop(page, 'ramp.json', BALL.replace('"sphere": { "radius": 0.10 }', '"mesh": { "file": "props/ramp.obj" }'));
    await page.getByRole('alert').getByText('has not been added').waitFor();
    await drop(page, 'ramp.obj', mesh);
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await until(() => page.getByRole('timer').textContent()).toContain('0.20 s');
    await page.reload();
    await button(page, 'Download').click();
    const files = unzipSync((await download(page, /^Scene with its files/)).bytes);
    expect(Object.keys(files)).toEqual(['props/ramp.obj', 'ramp.json']);
    expect(strFromU8(files['props/ramp.obj'])).toBe(mesh);
  });

  test('downloads what the command would write, and can cancel', async () => {
    const page = await open('', { width: 780, height: 300 });
    const scene: Scene = { version: 1, kind: 'cloth', duration: 0.1, fps: 10, sheet: { segments: [3, 3] } };
    await choose(page, 'rag.json', JSON.stringify(scene));
    const { files } = await bake(scene, { outputs: ['rag.glb', 'rag.ply'], inMemory: true, threads: 1 });
    await button(page, 'Download').click();
    expect(strFromU8((await download(page, /^Scene/)).bytes)).toBe(JSON.stringify(scene));
    const glb = await download(page, /^Animated GLB/);
    expect([glb.name, new Uint8Array(glb.bytes)]).toEqual(['rag.glb', files.get('rag.glb')]);
    files.delete('rag.glb');
    expect(unzipSync(new Uint8Array((await download(page, /^PLY/)).bytes))).toEqual(Object.fromEntries(files));
    await field(page, 'Size of pictures').selectOption('480 × 270');
    expect((await download(page, /^WebM/)).bytes.subarray(0, 4).toString('hex')).toBe('1a45dfa3');

    await page.keyboard.press('Escape');
    await tab(page, 'Scene');
    await enter(page, 'Substeps', '100000');
    await enter(page, 'Duration', '5000');
    await button(page, 'Download').click();
    await button(page, /^Tracks/).click();
    await page.getByText('Tracks: simulating').waitFor();
    await button(page, 'Cancel').click();
    expect((await download(page, /^Scene/)).name).toBe('rag.json');
  });
});
