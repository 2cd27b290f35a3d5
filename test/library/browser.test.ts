// Whole files, from a page and from Node. The motion in them is pinned by test/determinism.
import { createHash } from 'node:crypto';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { bake, direct } from '../../src/index.node.ts';
import { TETRAHEDRON, withMesh, workspace } from '../cli/run.ts';
import { serveApp } from '../support/app-host.ts';
import { lacksBrowser, useBrowser } from '../support/browser.ts';

const SCENE = { ...withMesh('rock.obj'), resolution: 20 };
const OUTPUTS = ['take.glb', 'take.csv'];
const CREATURE = { outputs: OUTPUTS, overrides: { duration: 1 } };

const digestsOf = (files: Map<string, Uint8Array>): number[][] =>
  [...files.values()].map((bytes) => [...createHash('sha256').update(bytes).digest()]);

/** A user's code. It imports the built package by name. */
const APP = `
  import * as gambol from 'gambol';
  let workers = 0;
  globalThis.Worker = new Proxy(Worker, { construct: (Real, args) => (workers++, new Real(...args)) });
  export async function run(scene = 'rocky.json', options = { outputs: ${JSON.stringify(OUTPUTS)}, threads: 2 }, job = 'bake') {
    const { files } = await gambol[job](scene, options);
    const digests = await Promise.all([...files.values()].map((bytes) => crypto.subtle.digest('SHA-256', bytes)));
    return { digests: digests.map((digest) => [...new Uint8Array(digest)]), workers };
  }
`;

describe.skipIf(lacksBrowser())('with Chromium', () => {
  const browser = useBrowser();
  let host: Awaited<ReturnType<typeof serveApp>>;
  let digests: number[][];

  beforeAll(async () => {
    host = await serveApp(APP, { 'rocky.json': JSON.stringify(SCENE), 'rock.obj': TETRAHEDRON });
    const inNode = await bake(SCENE, {
      outputs: OUTPUTS,
      inMemory: true,
      threads: 1,
      files: { 'rock.obj': TETRAHEDRON },
    });
    digests = digestsOf(inNode.files);
  });

  afterAll(() => host?.close());

  /** One for each folder, so that the bundle and MuJoCo are compiled once. */
  const pages: Record<string, Page> = {};

  async function evaluate(folder: string, script: string): Promise<unknown> {
    if (!pages[folder]) {
      pages[folder] = await browser().newPage();
      await pages[folder].goto(`${host.site}/${folder}/`);
    }
    return pages[folder].evaluate(script);
  }

  test.each(['plain', 'isolated'])('a %s page bakes the same bytes as Node, on one thread', async (folder) => {
    expect(await evaluate(folder, `import('./app.js').then((app) => app.run())`)).toEqual({ digests, workers: 0 });
  });

  test('a page bakes the same bytes of a creature as Node', async () => {
    const { files } = await bake('dog', { ...CREATURE, inMemory: true, onWarning() {} });
    const script = `import('./app.js').then((app) => app.run('dog', ${JSON.stringify(CREATURE)}))`;
    expect(await evaluate('plain', script)).toEqual({ digests: digestsOf(files), workers: 0 });
  });

  test.each(['three-pockets', 'dice'])('a page directs the same bytes of %s as Node', async (scene) => {
    const options = { outputs: ['take.glb', 'take.json', 'take.csv'], threads: 1, inMemory: true };
    const { files } = await direct(scene, options);
    const script = `import('./app.js').then((app) => app.run('${scene}', ${JSON.stringify(options)}, 'direct'))`;
    expect(await evaluate('plain', script)).toEqual({ digests: digestsOf(files), workers: 0 });
  });

  test.each([
    ['galaxy-collision', { 'particles[0].count': 700, 'particles[1].count': 500 }],
    ['hard-sphere-gas', {}],
    ['tablecloth', { 'sheet.segments': [19, 15] }],
  ])('a page bakes the same bytes of %s as Node', async (scene, smaller) => {
    const options = { outputs: OUTPUTS, overrides: { duration: 0.1, ...smaller }, inMemory: true };
    const { files } = await bake(scene, options);
    const script = `import('./app.js').then((app) => app.run('${scene}', ${JSON.stringify(options)}))`;
    expect(await evaluate('plain', script)).toEqual({ digests: digestsOf(files), workers: 0 });
  });

  test("a page without MuJoCo's binary bakes liquids, and says what a creature needs", async () => {
    expect(await evaluate('bare', `import('./app.js').then((app) => app.run())`)).toEqual({ digests, workers: 0 });
    const script = `import('./app.js').then((app) => app.run('snake')).catch((error) => error.message)`;
    expect(await evaluate('bare', script)).toContain('copy "gambol/mujoco.wasm" beside the bundle');
  });

  test("the command draws a creature's body", async () => {
    const space = workspace();
    const { outputs } = await space.report('inspect', 'snake', '-o', 'body.png', '--picture-size', '160x90');
    expect(outputs).toEqual([{ path: 'body.png', bytes: space.read('body.png').length }]);
    expect(space.read('body.png').toString('latin1', 1, 4)).toBe('PNG');
  });

  test('the command draws a contact sheet, with the usual browser, and leaves no GLB behind', async () => {
    const space = workspace({ GAMBOL_BROWSER: process.env.GAMBOL_BROWSER?.replace(/^chromium-headless-shell$/, '') });
    const { outputs } = await space.report('bake', 'small.json', '-o', 'sheet.png', '--picture-size', '160x90');
    expect(space.list()).toEqual(['sheet.png', 'small.json']);
    expect(outputs).toEqual([{ path: 'sheet.png', bytes: space.read('sheet.png').length }]);
    expect(space.read('sheet.png').toString('latin1', 1, 4)).toBe('PNG');
  });
});
