import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { badInput } from '../core/errors.ts';
import { DiskStorage } from '../formats/storage/node-storage.ts';
import { writeWhole } from '../formats/storage/storage.ts';
import { builtInCharacter, isBuiltIn } from './characters.ts';
import { exampleAssets, exampleScene } from './examples.ts';
import { extensionOf } from './sources.ts';

/** Points a scene at its JSON Schema, if it is being saved in a project that has Gambol installed. */
function withSchema(scene: string, path: string): string {
  const schema = `node_modules/gambol/dist/schemas/${JSON.parse(scene).kind}.json`;
  let folder = dirname(resolve(path));
  let up = '';
  while (!existsSync(join(folder, schema))) {
    if (folder === dirname(folder)) return scene;
    folder = dirname(folder);
    up += '../';
  }
  return scene.replace('{', `{\n  "$schema": "${up || './'}${schema}",`);
}

async function filesOf(name: string, path: string): Promise<[string, Uint8Array][]> {
  const scene = exampleScene(name);
  if (extensionOf(path) !== 'glb') {
    const assets = exampleAssets(name).map(([file, text]) => [join(dirname(path), file), text]);
    return [[path, withSchema(scene, path)], ...assets].map(([file, text]) => [file, Buffer.from(text)]);
  }
  const { character } = JSON.parse(scene);
  if (isBuiltIn(character)) return [[path, await builtInCharacter(character).read()]];
  throw badInput(`"${name}" has no character to save. Save its scene as .json, or get its take from "gambol bake".`, {
    file: path,
  });
}

/**
 * Saves an example's scene with its meshes beside it, or its character if the path is a GLB's, and returns the paths.
 * It never replaces a user's work.
 */
export async function saveExample(name: string, path: string): Promise<string[]> {
  const files = await filesOf(name, path);
  for (const [file, bytes] of files)
    if (Buffer.compare(await readFile(file).catch(() => bytes), bytes) !== 0)
      throw badInput('already exists. Move it away, or save the example somewhere else.', { file });
  const storage = new DiskStorage();
  for (const [file, bytes] of files) await writeWhole(storage, file, bytes);
  return files.map(([file]) => file);
}
