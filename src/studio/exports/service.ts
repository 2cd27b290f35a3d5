import { zipSync } from 'fflate';
import { GambolError } from '../../core/errors.ts';
import { collectBytes } from '../../formats/storage/storage.ts';
import { BakeError } from '../../workflows/bake/bake-error.ts';
import type { Renderer } from '../../workflows/host.ts';
import { libraryOn } from '../../workflows/library.ts';
import { trackProgress } from '../../workflows/progress.ts';
import type { PictureFormat } from '../../workflows/render/job.ts';
import { extensionOf } from '../../workflows/sources.ts';
import type { Progress } from '../../workflows/types.ts';
import type { Draft, Files } from '../document.ts';
import { studioHost } from '../engine/host.ts';
import type { Call } from '../engine/messages.ts';
import { paced } from '../takes/paced.ts';

export type Size = [width: number, height: number];

export interface Made {
  name: string;
  bytes: Uint8Array;
  /** What the user should know of it. */
  warnings: string[];
}

type Order = Pick<Draft, 'scene' | 'files'> & { name: string };

const render: Renderer = async (glb, targets, { size = [960, 540], sketch, onProgress, onOmission }) => {
  const { record } = await import('../../workflows/render/page/record.ts');
  const formats = targets.map(({ format }) => format as PictureFormat);
  await record(
    glb,
    { formats, size, sketch },
    {
      writerFor: (output) => targets[output].write,
      reportProgress: async (done, total) => onProgress(done, total),
      reportOmission: async (output, message) => onOmission?.(output, message),
    },
  ).catch((error) => {
    throw new GambolError('failed', `The take could not be drawn: ${error.detail ?? error.message}`);
  });
};

const library = libraryOn({ ...studioHost, openRenderer: async () => render });

export function zip({ name, files }: { name: string; files: Files }, _?: Call): Made {
  return { name, bytes: zipSync(files, { level: 1 }), warnings: [] };
}

/** An output that is several files comes as a zip. A take that falls short is still given, with a warning. */
export async function bake(order: Order & { maxSize?: number }, { emit }: Call<Progress>): Promise<Made> {
  const { scene, name, ...options } = order;
  const warnings: string[] = [];
  // Some warnings expect the name of the scene's file to lead them.
  const onWarning = (warning: string): unknown => warnings.push(warning.replace(/^(?=has |is )/, 'The scene '));
  const { files } = await library
    .bake(scene, { ...options, outputs: [name], onProgress: paced(emit), onWarning })
    .catch((error) => {
      if (!(error instanceof BakeError) || error.partial.files.size === 0) throw error;
      warnings.push(error.message);
      return error.partial;
    });
  const bytes = files.get(name);
  if (bytes) return { name, bytes, warnings };
  emit({ phase: 'packing', done: 0, total: Infinity, unit: 'file' });
  return { ...zip({ name: `${name}.zip`, files: Object.fromEntries(files) }), warnings };
}

export async function draw(order: { glb: Uint8Array; name: string; size: Size }, call: Call<Progress>): Promise<Made> {
  const { glb, name, size } = order;
  const warnings: string[] = [];
  const bytes = await collectBytes((write) =>
    render(glb, [{ format: extensionOf(name), write }], {
      size,
      onProgress: trackProgress('rendering', call.emit),
      onOmission: (_, message) => warnings.push(message),
    }),
  );
  return { name, bytes, warnings };
}

export async function inspect({ scene, files, name, size }: Order & { size: Size }, _: Call): Promise<Made> {
  const report = await library.inspect(scene, { files, outputs: [name], pictureSize: size, onWarning: () => {} });
  return { name, bytes: report.files?.get(name) as Uint8Array, warnings: report.warnings };
}
