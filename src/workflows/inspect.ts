import { frameCount } from '../core/scene.ts';
import type { ModelPart } from '../core/take.ts';
import { byAxis, subtract } from '../core/vector.ts';
import type { Host } from './host.ts';
import { openScene } from './open-scene.ts';
import { findSource, isModelFile, loadModel, withSuppliedFiles } from './sources.ts';
import type { Report, SceneOptions, SceneSource } from './types.ts';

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
    kind: 'model',
    parts: parts.length,
    vertices: parts.reduce((sum, part) => sum + part.positions.length / 3, 0),
    triangles: parts.reduce((sum, part) => sum + part.indices.length / 3, 0),
    size: subtract(max, min),
    bounds: { min, max },
    materials: [...new Set(parts.flatMap((part) => part.material?.name ?? []))],
    warnings: [],
  };
}

/** Says what was understood from a scene or a model file. */
export async function inspect(host: Host, given: SceneSource, options: SceneOptions = {}): Promise<Report> {
  if (typeof given === 'string' || given instanceof URL) {
    const source = await findSource(host, given);
    if (isModelFile(source))
      return describeModel(await loadModel(withSuppliedFiles(options.files, () => source)(source.name)));
  }
  const { kind, scene, context, warnings, locate } = await openScene(host, given, options);
  const facts = await kind.inspect(scene, context).catch((error) => Promise.reject(locate(error)));
  const { description, duration, fps, seed } = scene;
  const envelope = { kind: scene.kind, ...(description && { description }), duration, fps, seed };
  return { ...envelope, frames: frameCount(scene), ...facts, warnings };
}
