import { badInput } from '../../core/errors.ts';
import { frameCount } from '../../core/scene.ts';
import type { ModelPart } from '../../core/take.ts';
import { byAxis, subtract } from '../../core/vector.ts';
import type { Host, Source } from '../host.ts';
import { openScene } from '../open-scene.ts';
import { checkFormats } from '../outputs/plan.ts';
import {
  extensionOf,
  findSource,
  isModelFile,
  isParticleFile,
  learningFileKind,
  loadModel,
  withSuppliedFiles,
} from '../sources.ts';
import type { InspectOptions, Report, SceneSource } from '../types.ts';

function describeModel(parts: ModelPart[]): Report {
  const min = byAxis(() => Infinity);
  const max = byAxis(() => -Infinity);
  for (const { positions, indices } of parts)
    for (const vertex of indices)
      for (let axis = 0; axis < 3; axis++) {
        min[axis] = Math.min(min[axis], positions[3 * vertex + axis]);
        max[axis] = Math.max(max[axis], positions[3 * vertex + axis]);
      }
  return {
    kind: 'mesh',
    parts: parts.length,
    vertices: parts.reduce((sum, part) => sum + part.positions.length / 3, 0),
    triangles: parts.reduce((sum, part) => sum + part.indices.length / 3, 0),
    size: subtract(max, min),
    bounds: { min, max },
    materials: [...new Set(parts.flatMap((part) => part.material?.name ?? []))],
    warnings: [],
  };
}

const loadCreatureCode = () => import('./creature.ts');
const loadParticleCode = () => import('./particles.ts');

const isRecordingFile = async (source: Source): Promise<boolean> =>
  ['txt', 'dat'].includes(extensionOf(source.fileName)) && (await loadParticleCode()).holdsRecording(source);

async function inspectModel(host: Host, source: Source, given: string | URL, options: InspectOptions): Promise<Report> {
  const report = describeModel(await loadModel(withSuppliedFiles(options.files, () => source)(source.name)));
  if (extensionOf(source.fileName) === 'obj' && !options.outputs?.length) return report;
  const { warnings: _, ...facts } = report;
  return { ...facts, ...(await (await loadCreatureCode()).inspectCharacter(host, given, options)) };
}

/** Says what was understood from a scene, a model or a file of particles, and writes what was found in a character. */
export async function inspect(host: Host, given: SceneSource, options: InspectOptions = {}): Promise<Report> {
  checkFormats(options, 'inspect', ['json', 'png'], "Use .json for a character's scene, or .png for its body.");
  if (typeof given === 'string' || given instanceof URL) {
    const source = await findSource(host, given);
    if (isModelFile(source)) return inspectModel(host, source, given, options);
    const learning = await learningFileKind(source);
    if (learning) {
      if (options.outputs?.length)
        throw badInput(`is a ${learning}, and inspect writes nothing for one. Leave -o out.`, { file: source.name });
      const { inspectRecipe, inspectTrained } = await import('./trained.ts');
      return learning === 'recipe' ? inspectRecipe(host, given, options) : inspectTrained(source);
    }
    if ((await isParticleFile(source)) || (await isRecordingFile(source))) {
      if (options.outputs?.length)
        throw badInput('holds particles, and inspect writes nothing for them. Leave -o out.', { file: source.name });
      return (await loadParticleCode()).inspectParticles(source, options);
    }
  }
  const opened = await openScene(host, given, options);
  const { kind, scene, context, warnings, locate } = opened;
  const facts = options.outputs?.length
    ? await (await loadCreatureCode()).inspectCreatureScene(host, opened, options)
    : await kind.inspect(scene, context).catch((error) => Promise.reject(locate(error)));
  const { description, duration, fps, seed } = scene;
  const envelope = { kind: scene.kind, ...(description && { description }), duration, fps, seed };
  return { ...envelope, frames: frameCount(scene), ...facts, warnings };
}
