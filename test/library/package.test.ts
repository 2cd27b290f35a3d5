import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { build } from 'esbuild';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { findViolations } from '../../scripts/import-rule.ts';
import { recipeReference, sceneReference } from '../../scripts/scene-reference.ts';
import { root } from '../support/needs.ts';

describe('the built package', () => {
  test('has every file that its exports name', () => {
    const targets = [manifest.exports['.'], manifest.exports['./viewer'], manifest.exports['./player']].flatMap(
      Object.values,
    );
    expect(targets.filter((path) => !existsSync(join(root, path)))).toEqual([]);
    expect(createRequire(import.meta.url)('gambol/schemas/liquid.json').required).toEqual(['version', 'kind']);
  });

  test('has a small player that needs only three', async () => {
    const { outputFiles, metafile } = await build({
      entryPoints: [join(root, manifest.exports['./player'].default)],
      bundle: true,
      format: 'esm',
      packages: 'external',
      minify: true,
      metafile: true,
      write: false,
    });
    const [{ imports, exports }] = Object.values(metafile.outputs);
    expect([[...new Set(imports.map(({ path }) => path))], exports]).toEqual([['three'], ['ParticlePlayer']]);
    expect(outputFiles[0].text.length).toBeLessThan(10_000);
  });

  test('loads no world and no model reader until one is needed', async () => {
    const { outputFiles } = await build({
      entryPoints: [join(root, manifest.exports['.'].browser)],
      bundle: true,
      format: 'esm',
      write: false,
      plugins: [
        {
          name: 'static imports only',
          setup: (bundler) =>
            bundler.onResolve({ filter: /./ }, ({ kind }) => (kind === 'dynamic-import' ? { external: true } : null)),
        },
      ],
    });
    expect(outputFiles[0].text).toContain('GambolError');
    expect(outputFiles[0].text).not.toMatch(/WebAssembly\.|node_modules\/(three|@gltf-transform)/);
  });
});

test.each([
  ['scenes.md', sceneReference],
  ['recipes.md', recipeReference],
])('docs/%s is what "npm run docs" makes from the schemas', async (file, make) => {
  expect(readFileSync(join(root, 'docs', file), 'utf8').replaceAll('\r', '')).toBe(await make());
});

describe('the import rule', () => {
  const check = (sources: Record<string, string>): string[] => findViolations(new Map(Object.entries(sources)));

  test('allows imports toward core, and Node modules that a browser never loads', () => {
    const sources = {
      'index.ts': `import type { Disk } from './formats/disk.ts'; export * from './worlds/kinds.ts';`,
      'worlds/kinds.ts': `import('./cloth/kind.ts');`,
      'worlds/cloth/kind.ts': `import './schema.ts'; import '../../core/take.ts';`,
      'formats/disk.ts': `import 'node:fs';`,
    };
    expect(check(sources)).toEqual([]);
  });

  test.each([
    [{ 'core/a.ts': `import type { B } from '../formats/b.ts';` }, 'core may not depend on formats'],
    [{ 'formats/a.ts': `await import('../cli/b.ts');` }, 'formats may not depend on cli'],
    [{ 'worlds/cloth/a.ts': `export * from '../liquid/b.ts';` }, 'one world may not know another'],
    [{ 'index.ts': `import('./core/a.ts');`, 'core/a.ts': `import 'fs';` }, 'a browser loads it: index.ts → core/a.ts'],
    [{ 'utils/a.ts': '' }, '"utils" is not a layer'],
  ])('catches %j', (sources, message) => {
    expect(check(sources)).toEqual([expect.stringContaining(message)]);
  });
});
