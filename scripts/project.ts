// What the build and check scripts share.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, sep } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Metafile } from 'esbuild';

export const root = fileURLToPath(new URL('..', import.meta.url));

/** Every path under a folder of the project, from that folder, with forward slashes and in order. */
export const listFiles = (folder: string): string[] =>
  readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
    .map((path) => path.replaceAll(sep, '/'))
    .sort();

/** The names of the packages that are inside a bundle. */
export const packagesIn = ({ inputs }: Metafile): string[] =>
  Object.keys(inputs).flatMap((path) => /^.*node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path)?.[1] ?? []);

/** Leaves a file alone if it is up to date, since a check may be reading it. */
export function writeIfChanged(path: string | URL, text: string): void {
  if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeFileSync(path, text);
}

/** Runs the TypeScript compiler on a project file, and says whether it passed. */
export function compile(project: string, ...flags: string[]): boolean {
  const tsc = join(root, 'node_modules', 'typescript', 'bin', 'tsc');
  return spawnSync(process.execPath, [tsc, '-p', project, ...flags], { cwd: root, stdio: 'inherit' }).status === 0;
}
