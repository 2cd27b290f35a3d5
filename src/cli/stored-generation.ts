// `evolve --from`: a generation in the records, as the scene to start from.
import { createHash } from 'node:crypto';
import { dirname, join, parse } from 'node:path';
import { locate } from '../core/errors.ts';
import { DiskStorage } from '../formats/storage/node-storage.ts';
import { recordsClient } from '../records/client.ts';
import { RecordsError } from '../records/errors.ts';
import { openStore } from '../records/store/store.ts';
import { DEFAULT_FILE, studioAddress } from '../records/target.ts';
import type { StoredCreature } from '../records/types.ts';
import { filesNamedIn } from '../workflows/load-character.ts';
import { extensionOf } from '../workflows/sources.ts';

const TIMEOUT_MS = 60_000;

export interface StoredStart extends StoredCreature {
  defaultOutput: string;
  /** Puts the character where the scenes among these outputs look for it, and gives the paths. */
  saveCharacter(outputs: { path: string }[]): Promise<{ path: string; bytes: number }[]>;
}

async function fromStudio(id: number, address: string): Promise<StoredCreature> {
  const { home, generations } = recordsClient(studioAddress(address));
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  return generations.creature(id, { signal }).catch((error) => {
    throw signal.aborted ? new RecordsError('busy', `${home} did not answer in time. Try again.`) : error;
  });
}

async function fromFile(id: number, path: string): Promise<StoredCreature> {
  const file = await openStore(path, { create: false });
  try {
    return await file.generations.creature(id);
  } catch (error) {
    throw locate(error, { file: path });
  } finally {
    file.close();
  }
}

/** Anyone may have stored the character, so each file that it names is supplied as empty, and not read from the disk. */
function standInsFor(glb: Uint8Array, folder: string, id: number): StoredCreature['files'] {
  try {
    const paths = filesNamedIn(glb).map((path) => `${folder}/${path.replace(/^(\.\/)+/, '')}`);
    return Object.fromEntries(paths.map((path) => [path, new Uint8Array()]));
  } catch (error) {
    throw locate(error, { file: `the character of generation ${id}` });
  }
}

/** It is read from the studio at `address` if there is one, and else from the file. */
export async function openStored(id: number, address: string | undefined, db = DEFAULT_FILE): Promise<StoredStart> {
  const { scene, files } = await (address === undefined ? fromFile(id, db) : fromStudio(id, address));
  const glb = files[scene.character];
  const { name, base } = parse(scene.character);
  // The file keeps its name, which is its species', in a folder that no other character can have.
  const folder = `${name}-${createHash('sha256').update(glb).digest('hex').slice(0, 8)}`;
  const character = `${folder}/${base}`;
  return {
    scene: { ...scene, character },
    files: { ...standInsFor(glb, folder, id), [character]: glb },
    defaultOutput: `${name}-from-${id}.glb`,
    async saveCharacter(outputs) {
      const scenes = outputs.filter(({ path }) => extensionOf(path) === 'json');
      const paths = [...new Set(scenes.map(({ path }) => join(dirname(path), character)))];
      for (const path of paths) {
        const file = await new DiskStorage().create(path);
        await file.write(glb);
        await file.commit();
      }
      return paths.map((path) => ({ path, bytes: glb.length }));
    },
  };
}
