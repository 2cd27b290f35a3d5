import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { evolve } from '../../src/index.node.ts';
import type { CreatureSceneInput } from '../../src/worlds/creature/schema.ts';
import { studio } from '../records/support.ts';
import { lacksBrowser } from '../support/browser.ts';
import { chainsOf } from '../support/zoo.ts';
import { creatureOf, glbOf, vary } from '../support/zoo-found.ts';
import { VARIANTS } from '../support/zoo-variants.ts';
import { STUDIO } from './file-host.ts';
import { button, downloadOf, studioPages } from './page.ts';

const SMALL = { width: 770, height: 380 };

/** A click would wait for frames, which are slow to draw here. */
const press = (page: Page, name: string) => button(page, name).and(page.locator(':enabled')).dispatchEvent('click');
const see = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor({ state: 'attached' });

async function packed(species: 'cow' | 'worm', packing: 'Draco' | 'quantised, with meshopt'): Promise<Buffer> {
  const glb = await glbOf(chainsOf(species));
  return Buffer.from((await vary(glb, await creatureOf(glb), VARIANTS[packing])).glb);
}

/** A giant is quick to prove, since its 30 real seconds are few steps. */
const giant = (character: string, generations: number): CreatureSceneInput => ({
  version: 1,
  kind: 'creature',
  character,
  body: { metersPerUnit: 1000 },
  search: { generations, runSeconds: 20, population: 4 },
});

const drop = (page: Page, files: Record<string, Buffer | string>) =>
  page
    .getByLabel('Files to open')
    .setInputFiles(Object.entries(files).map(([name, data]) => ({ name, mimeType: '', buffer: Buffer.from(data) })));

async function download(page: Page, title: string): Promise<Buffer> {
  await press(page, 'Download');
  const { bytes } = await downloadOf(page, () =>
    page.getByRole('dialog').getByRole('button').getByText(title, { exact: true }).dispatchEvent('click'),
  );
  await page.keyboard.press('Escape');
  return bytes;
}

async function enter(page: Page, label: string, value: string): Promise<void> {
  await page.getByLabel(label, { exact: true }).fill(value);
  await page.keyboard.press('Enter');
}

describe.skipIf(lacksBrowser())('a creature', () => {
  const open = studioPages();

  test('is dropped in with Draco, and its body is adjusted', async () => {
    const page = await open('#/records', SMALL);
    await drop(page, { 'cow.glb': await packed('cow', 'Draco') });
    await see(page, '4 legs');
    const chosen = page.getByRole('region', { name: 'The chosen bone' }).getByRole('heading', { level: 2 });
    await page.getByLabel('The body', { exact: true }).click({ position: { x: 195, y: 125 } });
    const picked = await page.getByRole('listbox').getByRole('option', { selected: true }).textContent();
    expect(picked).toContain(await chosen.textContent());

    await page.getByRole('listbox').getByRole('option', { name: 'Left hind leg' }).last().dispatchEvent('click');
    await page.getByRole('listbox', { name: 'Bones' }).press('ArrowUp');
    await enter(page, 'Mass', '30');
    await enter(page, 'Greatest roll', '10');
    await page.getByRole('listbox').getByRole('option', { name: 'Left fore leg' }).first().dispatchEvent('click');
    await press(page, 'Remove the leg');
    await press(page, 'Back to the whole body');
    await see(page, '2 legs');
    await page.getByLabel('Action', { exact: true }).selectOption('run');
    await enter(page, 'Height', '1e9');
    await see(page, /body\.metersPerUnit: makes the creature/);
    expect(await button(page, 'Evolve').isDisabled()).toBe(true);
    await press(page, 'Reset height');

    const { body, actions } = JSON.parse(`${await download(page, 'Scene')}`);
    expect(actions).toEqual(['run']);
    expect(body).toEqual({
      legs: [expect.any(Array), expect.any(Array)],
      links: [
        { bone: body.legs[0][0], mass: 30, limits: { roll: [-45.8, 10] } },
        { bone: body.legs[1][0], mass: 30, limits: { roll: [-10, 45.8] } },
      ],
    });
  });

  test('evolves, stops and resumes to the bytes of the library, and is recorded while the server is up', async () => {
    const { url, client, close } = await studio({ pages: STUDIO });
    const files = { 'worm.glb': await packed('worm', 'quantised, with meshopt') };
    const page = await open(`${url}#/records/species`, SMALL);
    await drop(page, { ...files, 'giant.json': JSON.stringify(giant('worm.glb', 1000)) });
    await press(page, 'Evolve');
    await press(page, 'Play (Space)');
    await press(page, 'Pause (Space)');
    await see(page, /of 1000, paused/);
    await page.keyboard.press('5');
    expect(await button(page, '4×').getAttribute('aria-pressed')).toBe('true');
    await see(page, /Generation \d+: 4 trials/);
    await page.getByRole('img', { name: 'Fitness by generation' }).waitFor();
    await press(page, 'Stop');
    const stopped = await page.getByText('Stopped after').textContent();
    const generations = Number(stopped?.match(/\d+/)) + 1;

    await page.getByText('How it searches').dispatchEvent('click');
    await enter(page, 'Generations', `${generations}`);
    await see(page, 'The scene has changed');
    await press(page, 'Resume');
    await see(page, 'Every generation is in the');
    const outputs = { 'Animated character': 'a.glb', 'Scene with its genomes': 'a.json', Checkpoint: 'b.json' };
    const options = { files, outputs: ['a.glb', 'a.json'], checkpoint: 'b.json', inMemory: true, threads: 1 };
    const expected = await evolve(giant('worm.glb', generations), options).catch(({ partial }) => partial);
    for (const [title, name] of Object.entries(outputs))
      expect((await download(page, title)).equals(expected.files.get(name)), title).toBe(true);
    expect((await client.runs.list()).items).toMatchObject([{ generations }]);

    const resumeFrom = (buffer: Buffer) =>
      page.getByLabel('Checkpoint').setInputFiles({ name: 'b.json', mimeType: '', buffer });
    await resumeFrom(Buffer.from('{}'));
    await see(page, 'That file is not a checkpoint');
    await resumeFrom(Buffer.from(expected.files.get('b.json')));
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await press(page, 'Keep in the scene');
    await button(page, 'Evolve').waitFor();
    await page.getByLabel('Clip', { exact: true }).waitFor();
    expect((await download(page, 'Animated character')).equals(expected.files.get('a.glb'))).toBe(true);

    await close();
    await press(page, 'Evolve');
    await see(page, 'Generations are missing from the records');
    await button(page, '10 more generations').waitFor();
  });
});
