// Pins the motion of every kind of world, to the bit, on any number of threads, in Node and in Chromium.
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { exampleScene } from '../../src/workflows/examples.ts';
import { libraryOn } from '../../src/workflows/library.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import { KIND_NAMES } from '../../src/worlds/kinds.ts';
import { serveApp } from '../support/app-host.ts';
import { lacksBrowser, useBrowser } from '../support/browser.ts';
import { CASES, hashOf } from './cases.ts';

const NAMES = Object.keys(CASES);

const CHANGED = `The motion has changed. If you meant it to, put the new hash in test/determinism/cases.ts, and for a table, \
rigid bodies or a creature raise that kind's REVISION, so that saved solutions and genomes are known to be older`;
const DIVERGED = `If this case passes in Node on one thread, then its motion depends on the threads or on the platform. \
Keep the hash, and see "Determinism" in docs/architecture.md for the rule that has been broken`;

const expected = (name: string, threads: number) => ({
  hash: CASES[name].hash,
  helpers: CASES[name].teams * (threads - 1),
});

test('every kind has a case', () => {
  const kinds = Object.values(CASES).map(
    ({ scene }) => (typeof scene === 'string' ? JSON.parse(exampleScene(scene)) : scene).kind,
  );
  expect(new Set(kinds)).toEqual(new Set(KIND_NAMES));
});

describe.each([
  [1, NAMES],
  [2, NAMES],
  [3, NAMES],
  // Too many for each to have its usual share of planes.
  [7, ['liquid by FLIP', 'liquid by grid']],
])('in Node, with threads: %i', (threads, names) => {
  // The library uses no more threads than there are cores.
  const { createWorld } = libraryOn({ ...nodeHost, cores: () => threads });

  test.each(names)('%s', async (name) => {
    const onHelper = vi.fn();
    process.on('worker', onHelper);
    onTestFinished(() => void process.off('worker', onHelper));
    const hash = await hashOf(name, (scene) => createWorld(scene, { onWarning() {} }));
    const helpers = onHelper.mock.calls.length;
    expect({ hash, helpers }, threads === 1 ? CHANGED : DIVERGED).toEqual(expected(name, threads));
  });
});

/** Only a worker may lead other threads. This one believes that it has three cores. */
const WORKER = `
  import { createWorld } from 'gambol';
  import { hashOf } from './test/determinism/cases.ts';
  let helpers;
  Object.defineProperty(navigator, 'hardwareConcurrency', { value: 3 });
  globalThis.Worker = new Proxy(Worker, { construct: (Real, args) => (helpers++, new Real(...args)) });
  onmessage = ({ data: name }) => {
    helpers = 0;
    hashOf(name, (scene) => createWorld(scene, { onWarning() {} })).then(
      (hash) => postMessage({ hash, helpers }),
      (error) => postMessage(String(error)),
    );
  };
`;

describe.skipIf(lacksBrowser())('in Chromium', () => {
  const browser = useBrowser();
  let host: Awaited<ReturnType<typeof serveApp>>;
  beforeAll(async () => {
    host = await serveApp(WORKER);
  });
  afterAll(() => host?.close());

  describe.each([
    ['without shared memory', 'plain', 1],
    ['on three threads', 'isolated', 3],
  ])('%s', (_, folder, threads) => {
    let page: Page;
    beforeAll(async () => {
      page = await browser().newPage();
      await page.goto(`${host.site}/${folder}/`);
    });
    afterAll(() => page?.close());

    test.each(NAMES)('%s', async (name) => {
      const found = await page.evaluate(`new Promise((resolve) => {
        window.worker ??= new Worker('app.js', { type: 'module' });
        worker.onmessage = worker.onerror = ({ data, message }) => resolve(data ?? message);
        worker.postMessage(${JSON.stringify(name)});
      })`);
      expect(found, DIVERGED).toEqual(expected(name, threads));
    });
  });
});
