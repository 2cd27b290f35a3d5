// Resumes the stored checkpoints of `evolve` and `train`, or altered copies of them, in memory.
import { readFileSync } from 'node:fs';
import { digest } from '../../src/core/digest.ts';
import {
  EvolveError,
  type EvolveOptions,
  evolve,
  type Progress,
  type RecipeSource,
  train,
} from '../../src/index.node.ts';

export type Json = ReturnType<typeof JSON.parse>;

const read = (name: string): Buffer => readFileSync(new URL(`version-1/${name}`, import.meta.url));

export const readSample = (name: string): Json => JSON.parse(`${read(name)}`);

/** Options that go on from a checkpoint, or with none start afresh and save one. */
export const resuming = (checkpoint?: Json) => ({
  files: {
    'worm.glb': read('worm.glb'),
    ...(checkpoint && { 'c.json': checkpoint instanceof Uint8Array ? checkpoint : JSON.stringify(checkpoint) }),
  },
  checkpoint: 'c.json',
  resume: checkpoint !== undefined,
  inMemory: true,
  outputs: [],
  threads: 1,
  onWarning: (): void => {},
});

/** An altered search, with the checksum that Gambol would have given it. */
export const sealSearch = ({ checksum: _, ...search }: Json): Json => ({ ...search, checksum: digest(search) });

export const sealTraining = (checkpoint: Json): Json => ({
  ...checkpoint,
  checksum: digest(checkpoint.contents ?? null),
});

/** Runs the second generation of creature.json, and stops before the proof. `search` is as it was then saved. */
export async function resumeSearch(checkpoint: Json, options: EvolveOptions = {}) {
  const stop = new AbortController();
  const all = { ...resuming(checkpoint), signal: stop.signal, onGeneration: () => stop.abort(), ...options };
  const { report, files } = await evolve(readSample('creature.json'), all).catch((error) =>
    error instanceof EvolveError ? error.partial : Promise.reject(error),
  );
  const saved = files.get('c.json');
  return { report, search: saved && JSON.parse(new TextDecoder().decode(saved)).searches[0] };
}

/** `from` is the epoch after which it went on. */
export async function resumeTraining(recipe: RecipeSource, checkpoint: Json) {
  let from: number | undefined;
  const onProgress = ({ phase, done }: Progress): void => {
    if (phase === 'training') from ??= done;
  };
  const { report } = await train(recipe, { ...resuming(checkpoint), onProgress });
  return { from, report };
}
