// One Chromium, for the pictures of every command and for every script that needs a page.
import { once } from 'node:events';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { extname, join, relative } from 'node:path';
import { build } from 'esbuild';
import { type Browser, chromium, type Page } from 'playwright-core';
import { vi } from 'vitest';
import { findBrowser } from '../../src/workflows/render/find-browser.ts';
import { launchBrowser } from '../../src/workflows/render/launch-browser.ts';
import { lacksBrowser } from '../support/browser.ts';
import type { Install } from './install.ts';
import { Lacking, type Session } from './session.ts';
import { SKIP_DRAWING, shrinkOptions, THOROUGH } from './shrink.ts';

export function needBrowser(): void {
  if (lacksBrowser()) throw new Lacking('Chromium');
}

/** Makes every launch give the same browser, whose `close` closes only pages. Gives the function that ends it. */
export function shareBrowser(): () => Promise<void> {
  const launch = chromium.launch.bind(chromium);
  let browser: Browser | undefined;
  const spy = vi.spyOn(chromium, 'launch').mockImplementation(async (options) => {
    if (!browser) {
      browser = await launch({ ...options, args: [...(options?.args ?? []), '--process-per-site'] });
      const context = await browser.newContext({ viewport: { width: 160, height: 90 } });
      if (!THOROUGH) await context.addInitScript(SKIP_DRAWING);
      // This page stays open, so that all the others share its process.
      const first = await context.newPage();
      await first.route('**', (route) => route.fulfill({ body: '' }));
      await first.goto('http://127.0.0.1/');
    }
    const [context] = browser.contexts();
    const close = () =>
      Promise.all(
        context
          .pages()
          .slice(1)
          .map((page) => page.close()),
      );
    return { newPage: () => context.newPage(), close } as unknown as Browser;
  });
  return async () => {
    spy.mockRestore();
    await browser?.close();
  };
}

const ENTRIES = ['gambol', 'gambol/viewer', 'gambol/player', 'gambol/live'];
const bundleName = (entry: string): string => entry.replace('/', '-');

/** Bundles the package once, as the docs tell a user of esbuild to. */
async function bundle({ project, installed }: Install): Promise<void> {
  const outdir = join(project, 'bundle');
  if (existsSync(outdir)) return;
  await build({
    absWorkingDir: project,
    entryPoints: [
      ...ENTRIES.map((entry) => ({ in: entry, out: bundleName(entry) })),
      { in: join(installed, 'dist', 'live', 'worker.js'), out: 'worker' },
    ],
    external: ['three'],
    bundle: true,
    splitting: true,
    format: 'esm',
    outdir,
  });
  writeFileSync(join(outdir, 'mujoco.wasm'), readFileSync(join(installed, 'dist', 'studio', 'assets', 'mujoco.wasm')));
}

const IMPORTS = {
  ...Object.fromEntries(ENTRIES.map((entry) => [entry, `/project/bundle/${bundleName(entry)}.js`])),
  three: '/node_modules/three/build/three.module.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
  'three/examples/': '/node_modules/three/examples/',
};

const HTML = `<!doctype html><link rel="icon" href="data:,">
  <script type="importmap">${JSON.stringify({ imports: IMPORTS })}</script>`;

const TYPES: Record<string, string> = { '.js': 'text/javascript', '.wasm': 'application/wasm', '.html': 'text/html' };

/** Serves the project and the node_modules beside it, and gives the current folder's address. `public` is as in Vite. */
async function serveFolder({ install, cleanUps }: Session): Promise<string> {
  const top = join(install.project, '..');
  const server = createServer(({ url = '' }, reply) => {
    const asked = join(top, decodeURIComponent(new URL(url, 'http://127.0.0.1').pathname));
    const path = [asked, join('public', relative('.', asked))].find(existsSync);
    if (!path || !extname(path)) reply.writeHead(404).end();
    else reply.writeHead(200, { 'Content-Type': TYPES[extname(path)] ?? 'text/plain' }).end(readFileSync(path));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  cleanUps.push(() => server.close().closeAllConnections());
  const folder = relative(top, process.cwd()).replaceAll('\\', '/');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/${folder}/`;
}

/** The names that README.md promises. Each is made only if the script has a use for it. */
function preamble(code: string, glb: string | undefined): string {
  const takes = (name: string): boolean =>
    RegExp(`(?<![.\\w])${name}\\b`).test(code) && !RegExp(`(const|let) ${name}\\b`).test(code);
  return `import * as THREE from 'three';
    import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
    const canvas = document.body.appendChild(Object.assign(document.createElement('canvas'), { width: 64, height: 36 }));
    canvas.style = 'width: 64px; height: 36px';
    const camera = new THREE.PerspectiveCamera(50, 16 / 9);
    camera.position.set(0.5, 0.5, 3);
    Object.assign(globalThis, { THREE, GLTFLoader, canvas, camera, scene: new THREE.Scene() });
    if (${takes('renderer')}) globalThis.renderer = new THREE.WebGLRenderer({ canvas });
    if (${glb !== undefined && ['gltf', 'mixer', 'clip'].some(takes)}) {
      const gltf = await new GLTFLoader().loadAsync('${glb}');
      Object.assign(globalThis, { gltf, mixer: new THREE.AnimationMixer(gltf.scene), clip: gltf.animations[0] });
    }`;
}

/** Runs a module for a few frames, and gives what it logged. Any error in the page is a failure. */
export async function runInPage(session: Session, code: string): Promise<string> {
  needBrowser();
  await bundle(session.install);
  writeFileSync('.page.html', HTML);
  writeFileSync('.preamble.js', preamble(code, session.glb));
  writeFileSync('.sample.js', code);
  const browser = await launchBrowser(findBrowser());
  try {
    const page: Page = await browser.newPage();
    const [errors, logged]: string[][] = [[], []];
    page.on('pageerror', (error) => errors.push(String(error)));
    page.on('console', (message) => (message.type() === 'error' ? errors : logged).push(message.text()));
    await page.exposeFunction('shrinkOptions', shrinkOptions);
    await page.goto(`${await serveFolder(session)}.page.html`);
    await page.evaluate(`(async () => {
      await import('./.preamble.js');
      await import('./.sample.js');
      for (let frame = 0; frame < 4; frame++) await new Promise(requestAnimationFrame);
    })()`);
    if (errors.length > 0) throw new Error(errors.join('\n'));
    return logged.join('\n');
  } finally {
    await browser.close();
  }
}
