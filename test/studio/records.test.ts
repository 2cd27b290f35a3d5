import { strFromU8, unzipSync } from 'fflate';
import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { openGltf } from '../../src/formats/model/gltf-container.ts';
import { entries, GIANT, NASTY, studio, wormGenome, wormGlb } from '../records/support.ts';
import { lacksBrowser } from '../support/browser.ts';
import { STUDIO } from './file-host.ts';
import { button, downloadOf, see, studioPages } from './page.ts';

const hashOf = (page: Page): string => new URL(page.url()).hash;

describe.skipIf(lacksBrowser())('the records', () => {
  const open = studioPages();

  test('say how to get them on a file host', async () => {
    await see(await open('#/records'), 'gambol studio');
  });

  test('follow a run, and are plotted, chosen from and edited, behind a token', async () => {
    const { url, client } = await studio({ pages: STUDIO, token: 'a+b' });
    const page = await open(`${url}#/records`, { width: 1100, height: 720 });
    await see(page, 'Nothing is recorded yet');
    await client.runs.append((await client.runs.create({ species: 'dog', action: 'walk' })).id, entries(30));
    const run = await client.runs.create({ species: NASTY, action: 'run' });
    await client.runs.append(run.id, [{ number: 1, fitness: 0.5, genome: NASTY }]);
    await see(page, `Recording ${NASTY} run, generation 1`);

    await button(page, 'dog walk').click();
    await see(page, '1–10 of 30');
    await button(page, 'Last generations').click();
    await see(page, '21–30 of 30');
    await page.locator('.chart circle').nth(4).hover({ force: true });
    await see(page, 'Generation 5, fitness 5.000');
    await page.mouse.down();
    await page.mouse.up();
    await see(page, 'dog walk, generation 5');
    expect(hashOf(page)).toBe('#/records/fitness/families/1/page/3/generation/5');
    await page.reload();
    await see(page, '21–30 of 30');
    for (const key of ['End', 'ArrowLeft', 'Enter']) await page.getByRole('application').press(key);
    await see(page, 'dog walk, generation 29');

    await page.locator('.chart circle').nth(10).hover({ force: true });
    await page.mouse.down();
    await page.locator('.chart circle').nth(15).hover({ force: true });
    await page.mouse.up();
    await see(page, '14.000');
    expect(hashOf(page)).toMatch(/from\/1[01]\/to\/1[67]/);
    await button(page, 'Show all generations').click();
    await page.getByLabel('Action', { exact: true }).selectOption('run');
    await page.getByRole('link', { name: '0.500' }).click();
    await see(page, `${NASTY} run, generation 1`);
    await expect.poll(() => page.getByLabel('Genome', { exact: true }).inputValue()).toBe(NASTY);
    const text = await downloadOf(page, () => button(page, 'Genome as text').click());
    expect([text.name, `${text.bytes}`]).toEqual(['genome-31.txt', NASTY]);

    const column = (at: number) => expect.poll(() => page.locator(`td:nth-child(${at})`).allTextContents());
    const answer = async (label: string, value: string): Promise<void> => {
      await page.getByRole('dialog').getByLabel(label, { exact: true }).fill(value);
      await page.keyboard.press('Enter');
    };
    await page.getByRole('tab', { name: 'Species' }).click();
    await button(page, 'New species').click();
    await answer('Name', 'dog');
    await see(page, 'Another species is named “dog”');
    await answer('Name', 'cat');
    await button(page, 'Rename dog').click();
    await answer('Name', 'hound');
    await column(2).toEqual([NASTY, 'cat', 'hound']);
    await button(page, 'Best fitness').click();
    await column(2).toEqual(['hound', NASTY, 'cat']);
    await page.getByRole('searchbox').fill("'); DROP");
    await column(2).toEqual([NASTY]);
    await button(page, `Delete ${NASTY}`).click();
    await button(page, 'Delete').click();
    await see(page, 'cannot be deleted while it has 1 family and 1 generation');
    await page.getByRole('checkbox').check();
    await button(page, 'Delete').click();
    await see(page, 'None has that in its name');

    await page.getByRole('tab', { name: 'Families' }).click();
    await button(page, 'New family').click();
    await page.getByRole('dialog').getByLabel('Species', { exact: true }).fill('cat');
    await answer('Action', 'leap');
    await column(3).toEqual(['leap', 'walk']);
    expect((await client.species.list()).items.map(({ name }) => name)).toEqual(['hound', 'cat']);
  });

  test('play a stored genome, export it, and start a new run from it', async () => {
    const { url, client } = await studio({ pages: STUDIO });
    const { hash } = await client.characters.add(await wormGlb());
    const run = await client.runs.create({ species: 'worm', action: 'crawl', character: hash, scene: GIANT });
    await client.runs.append(run.id, [wormGenome(3)]);

    const page = await open(`${url}#/records/families/generation/1`);
    const glb = await downloadOf(page, () => button(page, 'GLB').click());
    const { animations } = openGltf(glb.bytes).raw as { animations: { name: string }[] };
    expect(glb.name).toBe('worm-from-1.glb');
    expect(await page.getByLabel('Clip').locator('option').allTextContents()).toEqual(
      animations.map(({ name }) => name),
    );
    expect(animations[0].name).toContain('crawl');

    const files = unzipSync((await downloadOf(page, () => button(page, 'Scene').click())).bytes);
    const saved = JSON.parse(strFromU8(files['worm-from-1.json']));
    expect(saved).toMatchObject({ seed: 7, genomes: [{ generation: 3, motion: expect.anything() }] });
    expect(files[saved.character]).toEqual(await wormGlb());

    await button(page, 'Start a new run').click();
    await page.getByRole('heading', { name: 'worm-from-1' }).waitFor();
    await button(page, 'Evolve').click();
    await expect
      .poll(async () => (await client.generations.list({ runId: [run.id + 1] })).items[0], { timeout: 90_000 })
      .toMatchObject({ familyId: run.familyId, number: 1 });
  });
});
