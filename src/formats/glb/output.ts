// What the GLB writers have in common.

import { badInput, GambolError } from '../../core/errors.ts';
import type { Frame, Stage } from '../../core/take.ts';
import type { ScratchFile, Storage } from '../storage/storage.ts';
import type { TakeWriter, WriterOptions, WrittenOutput } from '../take-writer.ts';
import { quote } from '../text.ts';
import { formatBytesUp } from '../words.ts';
import { type Budget, planBudget } from './budget.ts';
import { GLB_LIMIT, GlbDocument } from './document.ts';

/** A GLB on its way to a file. The writer fills the document, and this owns the files. */
export interface GlbOutput {
  path: string;
  stage: Stage;
  budget: Budget;
  document: GlbDocument;
  /** Moves the document's arrays so far out of memory. */
  flush(): Promise<void>;
  /** Room for frames that wait until the take is over. It is freed with the output. */
  openSpool(): Promise<ScratchFile>;
  /** Commits the file, with the fields that `complete` gives at its top level. If either fails, no file is left. */
  finish(complete: () => Promise<object>): Promise<WrittenOutput>;
  abort(): Promise<void>;
}

/** Refuses lengths that no 32-bit float holds. */
export function checkFits(path: string, what: string, lengths: Iterable<number>): void {
  for (const length of lengths)
    if (Math.abs(Math.fround(length)) === Infinity)
      throw badInput(`${what} reaches over 3e38, which glTF cannot hold. Check its size and its place.`, {
        file: path,
      });
}

/** Settles the budget and opens the files. They are given up again if `create` fails. */
export async function openGlbOutput(
  path: string,
  stage: Stage,
  storage: Storage,
  options: WriterOptions,
  create: (output: GlbOutput) => TakeWriter | Promise<TakeWriter>,
): Promise<TakeWriter> {
  for (const { name, parts, pose } of stage.props)
    for (const lengths of [pose.position, ...parts.map(({ positions }) => positions)])
      checkFits(path, quote(name), lengths);
  checkFits(path, 'the scene', [...stage.bounds.min, ...stage.bounds.max].filter(Number.isFinite));
  const budget = planBudget(path, stage, options);
  const document = new GlbDocument();
  const file = await storage.create(path);
  const scratchFiles: ScratchFile[] = [];
  const openSpool = async (): Promise<ScratchFile> => {
    const spool = await storage.scratch(path);
    scratchFiles.push(spool);
    return spool;
  };
  const abort = async (): Promise<void> => {
    for (const part of [file, ...scratchFiles]) await part.discard();
  };
  try {
    const arrays = await openSpool();
    const finish: GlbOutput['finish'] = async (complete) => {
      try {
        const bytes = await document.writeTo(file, arrays, await complete());
        await file.commit();
        return { path, bytes };
      } finally {
        await abort();
      }
    };
    const flush = (): Promise<void> => document.spool(arrays);
    return await create({ path, stage, budget, document, flush, openSpool, finish, abort });
  } catch (error) {
    await abort();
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
      if (!Number.isFinite(Math.fround(values[i])))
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
      : `the size budget of ${formatBytesUp(budget.bytes)} has no room left for the animation's keys. Raise it.`;
  return new GambolError('failed', detail, { file: path, place: `frame ${index}` });
}
