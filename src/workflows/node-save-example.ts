import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { badInput } from '../core/errors.ts';
import { DiskStorage } from '../formats/node-storage.ts';
import { exampleAssets, exampleScene } from './examples.ts';

/** Saves an example's scene with its meshes beside it, and returns their paths. It never replaces a user's work. */
export async function saveExample(name: string, path: string): Promise<string[]> {
  const assets = exampleAssets(name).map(([file, text]) => [join(dirname(path), file), text]);
  const files = [[path, exampleScene(name)], ...assets];
  for (const [file, text] of files)
    if ((await readFile(file, 'utf8').catch(() => text)) !== text)
      throw badInput('already exists. Move it away, or save the example somewhere else.', { file });
  const storage = new DiskStorage();
  for (const [file, text] of files) {
    const pending = await storage.create(file);
    await pending.write(new TextEncoder().encode(text));
    await pending.commit();
  }
  return files.map(([file]) => file);
}
