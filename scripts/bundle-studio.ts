// Builds the studio into a folder of plain files, which any file host can serve.
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundledDraco, shipDraco } from './bundle-draco.ts';
import { shipMujoco, studioMujoco } from './bundle-mujoco.ts';
import { POOL_WORKERS } from './bundle-workers.ts';
import { packagesIn, root } from './project.ts';

/** Gives the names of the packages that are now inside the bundle. */
export async function bundleStudio(folder: string): Promise<string[]> {
  // All scripts share one folder, since each looks for its worker and its wasm beside itself.
  const assets = join(folder, 'assets');
  mkdirSync(assets, { recursive: true });
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [
      { in: 'src/studio/main.tsx', out: 'main' },
      { in: 'src/studio/engine/worker.ts', out: 'engine' },
      ...POOL_WORKERS.map(({ entry }) => entry),
    ],
    outdir: assets,
    bundle: true,
    splitting: true,
    format: 'esm',
    target: ['es2023', 'chrome120', 'firefox121', 'safari17.2'],
    loader: { '.webp': 'file' },
    minify: true,
    metafile: true,
    plugins: [bundledDraco, studioMujoco],
    logLevel: 'warning',
  });
  shipMujoco(assets);
  shipDraco(assets);
  copyFileSync(join(root, 'src', 'studio', 'index.html'), join(folder, 'index.html'));
  copyFileSync(join(root, 'src', 'studio', 'icon.svg'), join(assets, 'icon.svg'));
  return packagesIn(metafile);
}
