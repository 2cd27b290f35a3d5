import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { bake } from '../../src/index.node.ts';
import { lacksBrowser } from '../support/browser.ts';
import { button, downloadOf, see, studioPages } from './page.ts';

const take = (page: Page, name: string) => page.getByRole('radio', { name, exact: true });
const verdicts = (page: Page, word: string) => page.getByRole('img', { name: word, exact: true }).count();
const save = (page: Page, group: string, file: string) =>
  downloadOf(page, () => button(page.getByRole('group', { name: group }), file).click());

async function openScene(page: Page, name: string, text: string | Buffer): Promise<void> {
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, 'Open').first().click()]);
  await chooser.setFiles({ name, mimeType: 'application/json', buffer: Buffer.from(text) });
}

/** The mouse, in the coordinates of a table whose round rim has a radius of 10. */
async function handOn(page: Page) {
  const { x, y, width } = await page
    .locator('.plan .cloth')
    .evaluate((cloth) => cloth.getBoundingClientRect().toJSON());
  const pixel = ([across, up]: number[]) => [x + (width * (10 + across)) / 20, y + (width * (10 - up)) / 20] as const;
  return {
    click: (point: number[]) => page.mouse.click(...pixel(point)),
    async drag(from: number[], to: number[]): Promise<void> {
      await page.mouse.move(...pixel(from));
      await page.mouse.down();
      await page.mouse.move(...pixel(to), { steps: 2 });
      await page.mouse.up();
    },
  };
}

const near = (point: number[]) => point.map((value) => expect.closeTo(value, 0));

describe.skipIf(lacksBrowser())('directing in the studio', () => {
  const open = studioPages();

  test('lays out a table, finds takes, and gives files that bake to the same and open again', async () => {
    const page = await open('', { width: 820, height: 560 });
    const table = { version: 1, kind: 'table', duration: 6 };
    await openScene(page, 'shot.json', JSON.stringify({ ...table, balls: [{ name: 'cue', position: [0, -5] }] }));
    await see(page, 'Set a goal');
    const hand = await handOn(page);

    await hand.drag([0, -5], [-5, 0]);
    await page.locator('.arrow.idle').waitFor();
    await hand.drag([-3.2, 0], [0, 0.3]);
    await button(page, 'Ball').click();
    await hand.click([3, 0]);
    await button(page, 'ball 1').waitFor();
    await hand.click([0, 6]);
    await button(page, 'Bumper').click();
    await hand.click([0, -6]);
    await button(page, 'ball 2').press('Delete');
    await button(page, 'bumper 0').press('Shift+ArrowLeft');
    await button(page, 'Goal').click();
    await hand.click([3, 0]);
    await hand.click([10, 0]);
    await button(page, 'cue').press('Enter');
    await button(page, 'ball 1').press('Enter');
    await page.getByLabel('Does what').nth(1).waitFor();
    await button(page, 'Let it vary').click();
    await button(page, 'Let it vary').waitFor({ state: 'detached' });

    await page.getByLabel('How many to find').selectOption('1 take');
    await button(page, 'Find takes').click();
    await see(page, 'Found 1 take');
    await button(page, 'Find more').click();
    await take(page, 'take-2').waitFor();
    await take(page, 'take-1').check();
    expect(await verdicts(page, 'Met')).toBe(2);
    expect(await page.locator('.plan .paths.found path').count()).toBe(2);

    const solved = await save(page, 'All takes', 'Scene');
    const scene = JSON.parse(solved.bytes.toString());
    expect(scene).toMatchObject({
      balls: [
        { position: near([-5, 0]), velocity: [expect.closeTo(20, -1), expect.closeTo(1, -0.5)] },
        { position: near([3, 0]) },
      ],
      bumpers: [{ position: near([-1, -6]) }],
      goals: [
        { ball: 1, pocket: 0 },
        { ball: 'cue', hits: 1 },
      ],
    });
    const glb = await save(page, 'This take', 'GLB');
    expect(glb.name).toBe('shot-take-1.glb');
    const { report, files } = await bake(scene, {
      overrides: { 'solution.play': 'take-1' },
      outputs: ['take.glb'],
      inMemory: true,
    });
    expect(report.met).toBe(true);
    expect(glb.bytes.equals(files.get('take.glb') as Uint8Array)).toBe(true);

    await button(page, 'Remove this goal').last().click();
    await take(page, 'take-1').waitFor({ state: 'detached' });
    await button(page, 'Undo (Ctrl+Z)').click();
    await take(page, 'take-2').waitFor();

    await openScene(page, solved.name, solved.bytes);
    await page.getByRole('heading', { name: 'shot-takes' }).waitFor();
    await take(page, 'take-2').check();
    await button(page, 'Play (Space)').click();
    await page.locator('.rolling > g').nth(1).waitFor();
    expect(await verdicts(page, 'Met')).toBe(2);
  });

  test('stops a hopeless search, and keeps its closest take while another scene is open', async () => {
    const page = await open('#/example/three-pockets');
    await page.getByLabel('Number').fill('1');
    await page.keyboard.press('Enter');
    await button(page, 'Find takes').click();
    await see(page, 'The closest misses');
    await button(page, 'Stop').click();
    await see(page, 'Stopped, with no new take');
    await page.evaluate('location.hash = "#/example/pool-break"');
    await page.getByRole('heading', { name: 'pool-break' }).waitFor();
    await page.goBack();
    expect(await take(page, 'closest').isChecked()).toBe(true);
    expect(await verdicts(page, 'Missed')).toBeGreaterThan(0);
  });

  test('rolls a die to a chosen face, at a place that is clicked in 3D', async () => {
    const page = await open('', { width: 780, height: 360 });
    const die = { name: 'red', die: {}, position: [-0.05, 0.03, 0], velocity: [0.3, 0, 0], spin: [9, 6, -24] };
    const scenery = [{ name: 'felt', box: { size: [0.3, 0.004, 0.2] }, position: [0, 0.002, 0] }];
    const vary = { velocity: 0.1, spin: 8 };
    await openScene(page, 'roll.json', JSON.stringify({ version: 1, kind: 'rigid', bodies: [die], scenery, vary }));
    await button(page, '4').click();
    await button(page, 'Plan').click();
    await page.locator('.overlay .paths path').waitFor();
    await button(page, 'Pick a place').click();
    await page.getByLabel('The take in 3D').click();
    await page.getByLabel('Radius').fill('0.08');
    await page.keyboard.press('Enter');
    await page.getByLabel('How many to find').selectOption('1 take');
    await button(page, 'Find takes').click();
    await see(page, 'Found 1 take');

    const scene = JSON.parse((await save(page, 'This take', 'Scene')).bytes.toString());
    const position = [expect.closeTo(0, 1), 0.012, expect.closeTo(0, 1)];
    expect(scene.regions).toEqual([{ name: 'red-rest', sphere: { radius: 0.08 }, position }]);
    expect((await bake(scene, { outputs: [] })).report).toMatchObject({ met: true, bodies: [{ faceUp: 4 }] });
  });
});
