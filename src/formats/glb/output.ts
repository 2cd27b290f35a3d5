// What the GLB writers have in common.
import { GambolError } from '../../core/errors.ts';
import type { Frame, Stage } from '../../core/take.ts';
import type { PendingFile, ScratchFile, Storage } from '../storage/storage.ts';
import type { TakeWriter, WriterOptions } from '../take-writer.ts';
import { type Budget, formatBytes, planBudget } from './budget.ts';
import { GLB_LIMIT, type GlbDocument } from './document.ts';

export interface GlbOutput {
  path: string;
  stage: Stage;
  budget: Budget;
  file: PendingFile;
  scratch: ScratchFile;
}

/** Settles the budget and opens the files. They are given up again if `create` fails. */
export async function openGlbOutput(
  path: string,
  stage: Stage,
  storage: Storage,
  options: WriterOptions,
  create: (output: GlbOutput) => TakeWriter,
): Promise<TakeWriter> {
  const budget = planBudget(path, stage, options);
  const file = await storage.create(path);
  let scratch: ScratchFile | undefined;
  try {
    scratch = await storage.scratch(path);
    return create({ path, stage, budget, file, scratch });
  } catch (error) {
    await file.discard();
    await scratch?.discard();
    throw error;
  }
}

/** `openGlbOutput`, with a second scratch file in which frames wait until the take is over. */
export async function openSpooledOutput(
  path: string,
  stage: Stage,
  storage: Storage,
  options: WriterOptions,
  create: (output: GlbOutput, spool: ScratchFile) => TakeWriter,
): Promise<TakeWriter> {
  const spool = await storage.scratch(path);
  try {
    return await openGlbOutput(path, stage, storage, options, (output) => create(output, spool));
  } catch (error) {
    await spool.discard();
    throw error;
  }
}

/** The top level of the JSON, apart from the document's lists. `facts` go in the scene's `extras.gambol`. */
export function topLevel(document: GlbDocument, facts: object, animations: object[]): object {
  const nodes = Array.from({ length: document.count('nodes') }, (_, node) => node);
  return {
    asset: { version: '2.0', generator: 'Gambol' },
    scene: 0,
    scenes: [{ nodes, extras: { gambol: { version: 1, ...facts } } }],
    animations,
  };
}

export function checkFinite({ path }: GlbOutput, { index, surface, deformation, poses }: Frame): void {
  const meshes = [surface?.positions ?? [], deformation?.positions ?? []];
  const arrays = [...meshes, ...poses.flatMap((key) => [[key.time], key.position, key.rotation])];
  for (const values of arrays)
    for (let i = 0; i < values.length; i++)
      if (!Number.isFinite(values[i]))
        throw new GambolError('failed', `a coordinate is ${values[i]}, which glTF cannot hold. Try shorter steps.`, {
          file: path,
          place: `frame ${index}`,
        });
}

export function outOfRoom({ path, stage, budget }: GlbOutput, { index }: Frame): GambolError {
  const fix = stage.surface ? 'Set a size budget, or write a .ply sequence.' : 'Bake fewer takes, or shorter ones.';
  const detail =
    budget.bytes === GLB_LIMIT
      ? `a GLB ends at 4 GiB, and this frame would pass that. ${fix}`
      : `the size budget of ${formatBytes(budget.bytes)} has no room left for the animation's keys. Raise it.`;
  return new GambolError('failed', detail, { file: path, place: `frame ${index}` });
}
