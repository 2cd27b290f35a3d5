import { badInput } from '../../core/errors.ts';
import type { ModelPart } from '../../core/take.ts';
import { identifyModel } from './identify.ts';
import type { ReadSibling } from './resources.ts';

/**
 * Reads the triangles of a GLB, glTF or OBJ file, in the file's own units, as a viewer shows it at rest.
 * The format is told from the content; `name` only helps to say what an unreadable file is. `readSibling` gives a
 * file that the model names, by its path from the model's folder. Errors give the place; the caller adds the file.
 */
export async function readModel(name: string, bytes: Uint8Array, readSibling: ReadSibling): Promise<ModelPart[]> {
  const parts =
    identifyModel(name, bytes) === 'obj'
      ? await (await import('./obj.ts')).readObj(bytes, readSibling)
      : await (await import('./gltf.ts')).readGltf(bytes, readSibling);
  if (parts.length === 0)
    throw badInput('has no triangles. Export it with its faces: points, lines and curves make no surface.');
  return parts;
}
