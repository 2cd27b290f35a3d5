// The quick part of matrix.ts. It needs no registry: the package is given its declared dependencies as links.
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { lacksBrowser } from '../support/browser.ts';
import { root } from '../support/needs.ts';
import { Project, pack } from './project.ts';
import { TOUR } from './tour.ts';
import { checkViteApp } from './vite.ts';

let parent: string;
let project: Project;
let tarball: Awaited<ReturnType<typeof pack>>;

beforeAll(async () => {
  parent = mkdtempSync(join(tmpdir(), 'gambol-install-'));
  tarball = await pack(parent);
  project = new Project(parent, 'Projet');
  const installed = (name: string): string => join(project.folder, 'node_modules', name);
  mkdirSync(installed('gambol'), { recursive: true });
  execFileSync('tar', ['-xzf', '-', '--strip-components=1'], {
    cwd: installed('gambol'),
    input: readFileSync(tarball.path),
  });
  for (const name of [...Object.keys(manifest.dependencies), 'vite']) {
    mkdirSync(dirname(installed(name)), { recursive: true });
    symlinkSync(join(root, 'node_modules', name), installed(name), 'junction');
  }
});

afterAll(() => rmSync(parent, { recursive: true, force: true }));

test('the tarball is under 10 MB, and has MuJoCo once and all that its manifest names', () => {
  const named = JSON.stringify([manifest.exports, manifest.bin]).match(/(bin|dist)\/[^"]+/g) ?? [];
  expect(tarball.size).toBeLessThan(10e6);
  expect(tarball.files.filter((path) => path.endsWith('mujoco.wasm'))).toHaveLength(1);
  expect(tarball.files).toEqual(expect.arrayContaining(named.map((path) => path.replace('*', 'scene'))));
});

test('the tarball declares the types that its entries lead to, and no others', () => {
  const declared = tarball.files.filter((path) => path.endsWith('.d.ts'));
  const imported = declared.flatMap((path) =>
    [...readFileSync(join(root, path), 'utf8').matchAll(/(?:from |import\()['"](\.[^'"]+)\.ts['"]/g)].map(([, name]) =>
      posix.join(path, '..', `${name}.d.ts`),
    ),
  );
  const entries = JSON.stringify(manifest.exports).match(/dist\/[^"]+\.d\.ts/g) ?? [];
  expect(new Set(declared)).toEqual(new Set([...entries, ...imported]));
});

test('the command of a package that npm did not build says what to do', async () => {
  const unbuilt = new Project(parent, 'Unbuilt');
  cpSync(join(root, 'bin'), join(unbuilt.folder, 'bin'), { recursive: true });
  await expect(unbuilt.run(manifest.bin.gambol, '--help')).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/^error: Gambol has not been built.*\n.*"npm run build".*\n$/),
  });
});

test.each(['examples, inspect and bake', 'direct', 'studio'] as const)('an installed package runs %s', (stop) =>
  TOUR[stop](project),
);

test.skipIf(lacksBrowser())("a Vite build runs its workers and MuJoCo, and fetches only a job's world", () =>
  checkViteApp(project, 'production', ['player', 'live', 'dice', 'evolve']),
);
