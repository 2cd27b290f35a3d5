import { composed } from '../../core/accents.ts';
import type { Files } from '../document.ts';
import { textsIn } from './faults.ts';

export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

export const baseName = (path: string): string => path.replace(/^.*[/\\]/, '');

const folded = (path: string): string => composed(baseName(path)).toLowerCase();

export const stemOf = (path: string): string => baseName(path).replace(/\.[^.]*$/, '') || 'scene';

/** The path to a file from a folder, when both lead from the same place. */
export function pathFrom(folder: string, path: string): string {
  return path.startsWith(folder) ? path.slice(folder.length) : `../${pathFrom(folderOf(folder.slice(0, -1)), path)}`;
}

/**
 * Puts files under the paths by which a scene names them, since a browser does not say what folder a file was in.
 * What a model may need beside it goes along. `named` lists the paths that were matched.
 */
export function placeFiles(scene: unknown, given: Files): { files: Files; named: string[] } {
  const files = { ...given };
  const named: string[] = [];
  const names = new Map(Object.keys(given).map((name) => [folded(name), name]));
  for (const [path] of textsIn(scene)) {
    const name = Object.hasOwn(given, path) ? path : names.get(folded(path));
    if (name === undefined) continue;
    named.push(path);
    if (name === path) continue;
    files[path] = given[name];
    if (!named.includes(name)) delete files[name];
    if (!/\.(gltf|glb|obj)$/i.test(name)) continue;
    for (const part of Object.keys(given).filter((other) => /\.(bin|mtl|png|jpe?g)$/i.test(other)))
      files[folderOf(path) + pathFrom(folderOf(name), part)] ??= given[part];
  }
  return { files, named };
}
