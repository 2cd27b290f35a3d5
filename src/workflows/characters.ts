// What a creature scene means by its `character`.
import { guessAt } from '../core/closest.ts';
import { badInput } from '../core/errors.ts';
import { CHARACTER_NAMES, type CharacterName } from '../formats/characters/names.ts';
import type { Host, Source } from './host.ts';
import { isSupplied } from './sources.ts';
import type { SceneOptions } from './types.ts';

const made = new Map<CharacterName, Promise<Uint8Array>>();

export const isBuiltIn = (name: string): name is CharacterName => CHARACTER_NAMES.includes(name as CharacterName);

/** Modelling one takes a while, so it is done once. */
export function builtInCharacter(name: CharacterName): Source {
  return {
    name,
    fileName: `${name}.glb`,
    read() {
      const bytes =
        made.get(name) ?? import('../formats/characters/index.ts').then(({ characterGlb }) => characterGlb(name));
      made.set(name, bytes);
      return bytes;
    },
    sibling: () => builtInCharacter(name),
  };
}

/** Lets a scene on disk name a file by its web address, as one that was saved for a character on the web does. */
export const withWebAddresses =
  (host: Host, files: SceneOptions['files'], findFile: (path: string) => Source) =>
  (path: string): Source =>
    /^https?:\/\//i.test(path) && !isSupplied(files, path) ? host.source(path) : findFile(path);

/** A file if there is one, or else a built-in character. No server is asked for a built-in name. */
export function characterFinder(
  host: Host,
  files: SceneOptions['files'],
  findFile: (path: string) => Source,
): (name: string) => Promise<Source> {
  const find = withWebAddresses(host, files, findFile);
  return async (name) => {
    if (isSupplied(files, name) || /[./\\]/.test(name)) return find(name);
    const path = host.disk && find(name).path;
    if (path !== undefined && (await host.disk?.hasFile(path))) return find(name);
    if (isBuiltIn(name)) return builtInCharacter(name);
    if (path === undefined) return find(name);
    const fix = guessAt(name, CHARACTER_NAMES) ?? `Give a GLB or glTF file, or one of ${CHARACTER_NAMES.join(', ')}.`;
    throw badInput(`"${name}" is neither a file nor a built-in character. ${fix}`);
  };
}
