// `evolve --from`: a generation in the records, as the scene to start from.
import { createHash } from 'node:crypto';
import { dirname, join, parse } from 'node:path';
import { GambolError, locate } from '../core/errors.ts';
import { DiskStorage } from '../formats/storage/node-storage.ts';
import { EvolveError, type EvolveOptions, type EvolveReport, type EvolveResult, evolve } from '../index.node.ts';
import { recordsClient } from '../records/client.ts';
import { RecordsError } from '../records/errors.ts';
import { openStore } from '../records/store/store.ts';
import { DEFAULT_FILE, studioAddress } from '../records/target.ts';
import type { StoredCreature } from '../records/types.ts';
import { filesNamedIn } from '../workflows/load-character.ts';
import { extensionOf } from '../workflows/sources.ts';

const TIMEOUT_MS = 60_000;

async function fromStudio(id: number, address: string, stop?: AbortSignal): Promise<StoredCreature> {
  const { home, generations } = recordsClient(studioAddress(address));
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  return generations.creature(id, { signal: stop ? AbortSignal.any([stop, timeout]) : timeout }).catch((error) => {
    if (stop?.aborted) throw new GambolError('interrupted', 'Interrupted.');
    throw timeout.aborted ? new RecordsError('busy', `${home} did not answer in time. Try again.`) : error;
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

/** Puts the character where the scenes among a report's outputs look for it, and adds it to them. */
async function saveCharacter(character: string, glb: Uint8Array, { outputs }: EvolveReport): Promise<void> {
  const scenes = outputs.filter(({ path }) => extensionOf(path) === 'json');
  for (const path of new Set(scenes.map(({ path }) => join(dirname(path), character)))) {
    const file = await new DiskStorage().create(path);
    try {
      await file.write(glb);
      await file.commit();
    } finally {
      await file.discard();
    }
    outputs.push({ path, bytes: glb.length });
  }
}

/** The generation is read from the studio at `address` if there is one, and else from the file. */
export async function evolveStored(
  id: number,
  address: string | undefined,
  options: EvolveOptions,
): Promise<EvolveResult> {
  const { db = DEFAULT_FILE, signal } = options;
  const { scene, files } = await (address === undefined ? fromFile(id, db) : fromStudio(id, address, signal));
  const glb = files[scene.character];
  const { name, base } = parse(scene.character);
  // The file keeps its name, which is its species', in a folder that no other character can have.
  const folder = `${name}-${createHash('sha256').update(glb).digest('hex').slice(0, 8)}`;
  const character = `${folder}/${base}`;
  const supplied = { ...standInsFor(glb, folder, id), [character]: glb };
  const { outputs = [`${name}-from-${id}.glb`] } = options;
  const result = await evolve({ ...scene, character }, { ...options, outputs, files: supplied }).catch(
    async (error) => {
      if (error instanceof EvolveError) await saveCharacter(character, glb, error.partial.report);
      throw error;
    },
  );
  await saveCharacter(character, glb, result.report);
  return result;
}
