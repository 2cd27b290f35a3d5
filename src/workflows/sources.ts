import { composed } from '../core/accents.ts';
import { checksum } from '../core/digest.ts';
import { locate } from '../core/errors.ts';
import type { ModelPart } from '../core/take.ts';
import { isModelKind } from '../core/trained.ts';
import { decodeText } from '../formats/text.ts';
import { EXAMPLE_NAMES, exampleSource, unknownExample } from './examples.ts';
import type { Host, Source } from './host.ts';
import type { SceneOptions } from './types.ts';

/** In lower case and without the dot; empty if there is none. */
export const extensionOf = (name: string): string => /\.([^./\\]+)$/.exec(name)?.[1].toLowerCase() ?? '';

export const stemOf = ({ fileName }: Source): string => fileName.replace(/\.[^.]*$/, '');

export const isModelFile = (source: Source): boolean => ['glb', 'gltf', 'obj'].includes(extensionOf(source.fileName));

/** A table's layout may be saved as CSV too, and it starts with a number on a line of its own. */
export async function isParticleFile(source: Source): Promise<boolean> {
  const extension = extensionOf(source.fileName);
  if (extension !== 'csv' && extension !== 'tsv') return ['xyz', 'extxyz', 'exyz'].includes(extension);
  const bytes = await source.read().catch(() => new Uint8Array());
  return !/^\s*\d+[,;\t ]*\n/.test(decodeText(bytes.subarray(0, 256)));
}

/** Whether a file is a recipe or a trained model. It is not parsed, so that a damaged one is known too. */
export async function learningFileKind(source: Source): Promise<'recipe' | 'trained model' | undefined> {
  if (extensionOf(source.fileName) === 'onnx') return 'trained model';
  if (extensionOf(source.fileName) !== 'json') return undefined;
  const text = await source
    .read()
    .then(decodeText)
    .catch(() => '');
  if (/"format"\s*:\s*"gambol-model"/.test(text)) return 'trained model';
  const kinds = [...text.matchAll(/"kind"\s*:\s*"([\w-]+)"/g)].map(([, kind]) => kind);
  return kinds.some(isModelKind) && !kinds.includes('training-checkpoint') ? 'recipe' : undefined;
}

/** Finds what a user means by a name: a file if there is one, or else a built-in example. */
export async function findSource(host: Host, location: string | URL): Promise<Source> {
  if (location instanceof URL || (await host.disk?.hasFile(location))) return host.source(location);
  if (EXAMPLE_NAMES.includes(location)) return exampleSource(location, host.source);
  if (host.disk && !/[./\\]/.test(location))
    throw unknownExample(location, 'is neither a file nor a built-in example.');
  return host.source(location);
}

const normalise = (path: string): string => composed(path).replace(/^(\.\/)+/, '');

export const isSupplied = (files: SceneOptions['files'], path: string): boolean =>
  Object.keys(files ?? {}).some((name) => normalise(name) === normalise(path));

/** Serves the files that a caller supplied, and leaves the others to `elsewhere`. */
export function withSuppliedFiles(
  files: SceneOptions['files'],
  elsewhere: (path: string) => Source,
): (path: string) => Source {
  const supplied = new Map(Object.entries(files ?? {}).map(([name, contents]) => [normalise(name), contents]));
  const find = (path: string): Source => {
    const contents = supplied.get(normalise(path));
    if (contents === undefined) return elsewhere(path);
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    return {
      name: path,
      fileName: path.slice(folder.length),
      read: async () => (typeof contents === 'string' ? new TextEncoder().encode(contents) : new Uint8Array(contents)),
      sibling: (relativePath) => find(folder + normalise(relativePath)),
    };
  };
  return find;
}

/** A source that adds to `checksums` whatever is read from it, or from beside it. */
export function withChecksums(source: Source, checksums: [name: string, checksum: number][]): Source {
  return {
    ...source,
    async read(...given) {
      const bytes = await source.read(...given);
      checksums.push([source.name, checksum(bytes)]);
      return bytes;
    },
    sibling: (path) => withChecksums(source.sibling(path), checksums),
  };
}

/** Reads a model with its buffers, materials and textures. `onRead` hears of each file, the model's own included. */
export async function loadModel(source: Source, onRead?: (file: Source) => void): Promise<ModelPart[]> {
  const read = (file: Source): Promise<Uint8Array> => {
    onRead?.(file);
    return file.read();
  };
  const bytes = await read(source).catch((error) => Promise.reject(locate(error, { file: source.name })));
  const { readModel } = await import('../formats/model/index.ts');
  try {
    return await readModel(source.fileName, bytes, (path) => read(source.sibling(path)));
  } catch (error) {
    throw locate(error, { file: source.name });
  }
}
