import { badInput } from '../core/errors.ts';
import type { Stage } from '../core/take.ts';
import type { Storage } from './storage/storage.ts';
import type { OpenWriter, TakeWriter, WriterOptions } from './take-writer.ts';

export type { TakeWriter, WriterOptions } from './take-writer.ts';

const namesImpacts = (path: string): boolean => /(^|[./\\])impacts\.csv$/i.test(path);
const namesEnergy = (path: string): boolean => /(^|[./\\])energy\.csv$/i.test(path);
const namesErrors = (path: string): boolean => /(^|[./\\])errors\.(csv|svg)$/i.test(path);

/** Whether the writer for this path has `takes`, on a stage of props. */
export const holdsSeveralTakes = (path: string): boolean => /\.glb$/i.test(path) || namesImpacts(path);

/** Each writer is loaded when it is first asked for. */
const WRITERS = new Map<string, (stage: Stage, path: string) => Promise<OpenWriter>>([
  [
    'glb',
    async ({ performer, surface, deformable, swarm }) => {
      if (performer) return (await import('./glb/performer-writer.ts')).performerWriter(performer);
      if (surface) return (await import('./glb/surface-writer.ts')).surfaceWriter(surface);
      if (deformable) return (await import('./glb/deformable/writer.ts')).deformableWriter(deformable);
      if (swarm) return (await import('./glb/swarm/writer.ts')).swarmWriter(swarm);
      return (await import('./glb/prop-writer.ts')).openPropGlb;
    },
  ],
  ['ply', async () => (await import('./sequence/ply.ts')).openPlySequence],
  ['obj', async () => (await import('./sequence/obj.ts')).openObjSequence],
  [
    'csv',
    async (_, path) => {
      if (namesImpacts(path)) return (await import('./series/impacts.ts')).openImpacts;
      if (namesEnergy(path)) return (await import('./series/measures.ts')).openMeasureTable;
      if (namesErrors(path)) return (await import('./series/hit-errors.ts')).openErrorTable;
      return (await import('./series/tracks.ts')).openTracks;
    },
  ],
  ['xyz', async () => (await import('./series/extended-xyz.ts')).openExtendedXyz],
  ['extxyz', async () => (await import('./series/extended-xyz.ts')).openExtendedXyz],
  [
    'svg',
    async (_, path) =>
      namesErrors(path)
        ? (await import('./series/hit-errors.ts')).openErrorPlot
        : (await import('./series/measures.ts')).openMeasurePlot,
  ],
]);

/** The extensions that `createWriter` knows, without their dots. */
export const TAKE_FORMATS: readonly string[] = [...WRITERS.keys()];

/**
 * Opens a writer for the format that the extension names. It fails here, before any frame is simulated, if the path
 * cannot be written or the format cannot hold this take.
 *
 * @example
 * const writer = await createWriter('splash.glb', stage, storage, { maxBytes: 5e6, warn: console.warn });
 * for (const frame of frames) await writer.write(frame);
 * const { bytes } = await writer.finish();
 */
export async function createWriter(
  path: string,
  stage: Stage,
  storage: Storage,
  options: WriterOptions,
): Promise<TakeWriter> {
  const load = WRITERS.get(/\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? '');
  if (!load) {
    const known = TAKE_FORMATS.map((format) => `.${format}`).join(', ');
    throw badInput(`the extension names no format for a take. Use one of ${known}.`, { file: path });
  }
  return (await load(stage, path))(path, stage, storage, options);
}
