// The stored checkpoints of bakes. `bakes/KIND-VERSION/` holds those of one kind's `stateVersion`: `scenes.json` says what
// was baked, and `NAME.br` is a checkpoint's two files, joined and compressed, since most of a solver's memory is zeros.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { brotliCompressSync, brotliDecompressSync } from 'node:zlib';
import { type BakeOptions, bake, type Progress, type Scene } from '../../src/index.node.ts';
import { KINDS, type KindName } from '../../src/worlds/kinds.ts';

const BAKES = fileURLToPath(new URL('bakes', import.meta.url));
const MODEL = 'collisions.model.json';

export interface Sample {
  scene: Scene;
  outputs: string[];
  /** The frames after which it was interrupted. Without it, the take is finished. */
  stopAt?: number;
}

export const folderOf = (kind: string, version?: number): string => join(BAKES, `${kind}-${version}`);

export const stateVersionOf = async (kind: string) => (await KINDS[kind as KindName]()).stateVersion;

export const storedSamples = () =>
  readdirSync(BAKES).flatMap((folder) => {
    const samples: Record<string, Sample> = JSON.parse(readFileSync(join(BAKES, folder, 'scenes.json'), 'utf8'));
    const [kind, version] = folder.split('-');
    return Object.entries(samples).map(([name, sample]) => ({ ...sample, name, kind, version: Number(version) }));
  });

export type StoredSample = ReturnType<typeof storedSamples>[number];

export const optionsFor = ({ outputs }: Sample, folder: string) =>
  ({
    outputs: outputs.map((name) => join(folder, name)),
    checkpoint: join(folder, 'saved'),
    files: { [MODEL]: readFileSync(join(BAKES, '../version-1', MODEL)) },
    threads: 1,
    onWarning: (): void => {},
  }) satisfies BakeOptions;

export function unpackSample({ kind, version, name }: StoredSample, checkpoint: string): void {
  const both = brotliDecompressSync(readFileSync(join(folderOf(kind, version), `${name}.br`)));
  const split = both.indexOf('{"kind":"bake-frames"');
  writeFileSync(checkpoint, both.subarray(0, split));
  writeFileSync(`${checkpoint}.frames`, both.subarray(split));
}

async function packSample(sample: Sample): Promise<Uint8Array> {
  const folder = mkdtempSync(join(tmpdir(), 'gambol-sample-'));
  const [options, stop] = [optionsFor(sample, folder), new AbortController()];
  const onProgress = ({ done }: Progress): void => void (done >= (sample.stopAt ?? Infinity) && stop.abort());
  try {
    await bake(sample.scene, { ...options, signal: stop.signal, onProgress }).catch((error) => {
      if (!stop.signal.aborted) throw error;
    });
    return brotliCompressSync(Buffer.concat(['', '.frames'].map((end) => readFileSync(options.checkpoint + end))));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Makes the samples that a kind's present version lacks, from its own scenes or else from those of the one before. */
export async function addSamples(kind: string, version: number): Promise<void> {
  const folder = folderOf(kind, version);
  const list = join(folder, 'scenes.json');
  mkdirSync(folder, { recursive: true });
  if (!existsSync(list)) writeFileSync(list, readFileSync(join(folderOf(kind, version - 1), 'scenes.json')));
  for (const [name, sample] of Object.entries<Sample>(JSON.parse(readFileSync(list, 'utf8')))) {
    const file = join(folder, `${name}.br`);
    if (!existsSync(file)) writeFileSync(file, await packSample(sample));
  }
}
