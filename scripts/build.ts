// Builds dist/: the bundled code, the studio, the type declarations, the JSON Schemas, and the licences of what is
// bundled. With --quick it only refreshes the code and the studio, in place.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, type Plugin } from 'esbuild';
import manifest from '../package.json' with { type: 'json' };
import { mujocoLicence, portableMujoco } from './bundle-mujoco.ts';
import { bundleStudio } from './bundle-studio.ts';
import { bundleWorkers } from './bundle-workers.ts';
import { anySceneSchema, recipeSchemas, sceneSchemas } from './json-schemas.ts';
import { root } from './project.ts';

/** Every run needs these, and they load several times faster as one trimmed file than as a hundred. */
const INLINED = ['zod', 'jsonc-parser', 'commander'];
/** These are inside the page that draws pictures. */
const IN_RENDER_PAGE = ['three', 'mediabunny', 'gifenc'];

/** Commander is CommonJS, and the ES module that it is inlined in has no `require` for Node's own modules. */
const commanderBuiltins: Plugin = {
  name: 'commander-builtins',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:/ }, ({ path, importer }) =>
      importer.includes(join('node_modules', 'commander')) ? { path, namespace: 'builtin' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `module.exports = process.getBuiltinModule('${path}');`,
    }));
  },
};

const dist = join(root, 'dist');

function licenceOf(name: string): string {
  if (name === '@mujoco/mujoco') return mujocoLicence();
  const folder = join(root, 'node_modules', name);
  const file = readdirSync(folder).find((entry) => /^licen[cs]e/i.test(entry));
  if (file) return `${name}\n\n${readFileSync(join(folder, file), 'utf8')}`;
  const { license } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  if (typeof license !== 'string') throw new Error(`${name} is bundled, but names no licence.`);
  return `${name}\n\nIts package has no licence file, and names its licence as ${license}.`;
}

const quick = process.argv.includes('--quick');
if (!quick) rmSync(dist, { recursive: true, force: true });

// Splitting keeps each dynamic import a file of its own, so a command or a page loads only what it uses.
await build({
  absWorkingDir: root,
  entryPoints: [
    'src/index.ts',
    'src/index.node.ts',
    'src/viewer/index.ts',
    'src/player/index.ts',
    'src/live/index.ts',
    'src/cli/main.ts',
    // A host is shared by several entries, so it becomes a chunk, and it looks for its workers beside itself.
    { in: 'src/workflows/node-worker.ts', out: 'chunks/node-worker' },
  ],
  outdir: dist,
  chunkNames: 'chunks/[name]-[hash]',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'neutral',
  mainFields: ['module', 'main'],
  target: 'es2023',
  external: [
    'node:*',
    ...Object.keys(manifest.peerDependencies),
    ...Object.keys(manifest.dependencies).filter((name) => !INLINED.includes(name)),
  ],
  plugins: [portableMujoco, commanderBuiltins],
  logLevel: 'warning',
});
const inWorkers = await bundleWorkers(dist);
const inStudio = await bundleStudio(join(dist, 'studio'));
if (quick) process.exit();

mkdirSync(join(dist, 'schemas'));
for (const [kind, schema] of [
  ...(await sceneSchemas()),
  ...(await recipeSchemas()),
  ['scene', anySceneSchema] as const,
])
  writeFileSync(join(dist, 'schemas', `${kind}.json`), `${JSON.stringify(schema, null, 2)}\n`);

for (const [folder, names] of [
  [dist, [...INLINED, ...IN_RENDER_PAGE, ...inWorkers]],
  [join(dist, 'studio'), inStudio],
] as const)
  writeFileSync(join(folder, 'THIRD-PARTY-LICENSES.txt'), [...new Set(names)].sort().map(licenceOf).join('\n\n\n'));

// The compiler takes a second to load, which a quick build need not spend.
(await import('./build-types.ts')).buildTypes();
// Every export has a declaration, so that a checker of types does not take the binary for a broken module.
writeFileSync(join(root, manifest.exports['./mujoco.wasm'].types), 'export {};\n');
