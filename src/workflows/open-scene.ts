import { suggest } from '../core/closest.ts';
import { takesToPlay } from '../core/directing.ts';
import { badInput, interrupted, isInterrupt, locate } from '../core/errors.ts';
import { checkTakeLength, frameCount, type SceneEnvelope } from '../core/scene.ts';
import { isModelKind } from '../core/trained.ts';
import type { Simulation, WorldContext, WorldKind } from '../core/world.ts';
import { refuseMisspeltKind } from '../formats/json/check.ts';
import { JSON_LIMIT } from '../formats/limits.ts';
import { applyOverride, checkScene, parseJson } from '../formats/scene-json.ts';
import { isTableLayout, type Layout, locateLine, readTableLayout } from '../formats/table-layout.ts';
import { decodeText } from '../formats/text.ts';
import { KIND_NAMES, KINDS, type KindName } from '../worlds/kinds.ts';
import { characterFinder } from './characters.ts';
import { withExampleFiles } from './examples.ts';
import type { Host, Source } from './host.ts';
import { pausesOf, trackProgress } from './progress.ts';
import {
  findSource,
  isModelFile,
  isParticleFile,
  loadModel,
  stemOf,
  withChecksums,
  withSuppliedFiles,
} from './sources.ts';
import type { BakeOptions, SceneOptions, SceneSource } from './types.ts';
import { collectWarnings } from './warnings.ts';

/** A checked scene, with all that is needed to make its world. */
export interface OpenScene {
  kind: WorldKind;
  scene: SceneEnvelope;
  /** The scene as it was given, with the overrides and without the defaults. */
  given: object;
  context: WorldContext;
  /** The file that the scene means by a path. */
  findFile(path: string): Source;
  /** What outputs are named after. */
  stem: string;
  /** The files read so far. It grows as the world loads its meshes. */
  inputs: Source[];
  /** Of each file that the scene names, as it was read. */
  checksums: [name: string, checksum: number][];
  /** Every warning so far. */
  warnings: string[];
  /** Gives a warning that is not about the scene file. */
  warn(message: string): void;
  /** Adds the scene's file to an error that names only a field or a frame. */
  locate(error: unknown): unknown;
}

export function withOverrides(data: unknown, { overrides = [], seed }: SceneOptions): unknown {
  const assignments: readonly string[] = Array.isArray(overrides)
    ? overrides
    : Object.entries(overrides)
        .filter(([, value]) => value !== undefined)
        .map(([path, value]) => `${path}=${JSON.stringify(value)}`);
  return [...assignments, ...(seed === undefined ? [] : [`seed=${seed}`])].reduce(
    (scene, assignment) => applyOverride(scene, assignment),
    data,
  );
}

export function requireObject(data: unknown): object {
  if (typeof data === 'object' && data !== null && !Array.isArray(data)) return data;
  throw badInput('a scene must be an object, such as { "version": 1, "kind": "liquid" }.');
}

export function loadKind(data: unknown): Promise<WorldKind> {
  const { kind } = data as { kind?: unknown };
  if (KIND_NAMES.includes(kind as KindName)) return KINDS[kind as KindName]();
  refuseMisspeltKind(data);
  if (isModelKind(kind))
    throw badInput(
      `"${kind}" is a kind of recipe or trained model, not of scene. Run "gambol train" on a recipe, and name the model in a scene.`,
      { place: 'kind' },
    );
  const cause = kind === undefined ? 'is missing.' : `${JSON.stringify(kind)} is not a kind that this release has.`;
  throw badInput(`${cause} ${suggest(kind, KIND_NAMES)}`, { place: 'kind' });
}

/** `lines` is there for a table's text layout, whose errors should name a line as well as a field. */
async function readScene(source: Source): Promise<{ scene: unknown; lines?: Layout['lines'] }> {
  if (isModelFile(source))
    throw badInput(
      'is a model, not a scene. Name it in a scene as { "mesh": { "file": … } }, and give that scene. For a rigged character, run "gambol evolve" on it, or name it as the "character" of a "creature" scene.',
    );
  const text = decodeText(await source.read(JSON_LIMIT));
  if (await isParticleFile(source))
    throw badInput(
      `holds particles, not a scene. Name it in one, and give that: { "version": 1, "kind": "particles", "particles": { "file": ${JSON.stringify(source.fileName)} } }.`,
    );
  return isTableLayout(text) ? readTableLayout(text) : { scene: parseJson(text) };
}

export function chooseThreads(host: Host, wanted: number | undefined): number {
  if (wanted !== undefined && !(Number.isInteger(wanted) && wanted >= 1))
    throw badInput(`${wanted} is not a number of threads. Give a whole number from 1 up.`, { place: 'threads' });
  return Math.min(wanted ?? Infinity, host.cores());
}

/** A job's options also say where progress goes, and when to stop. */
function settlingOf(host: Host, { signal, onProgress }: BakeOptions): WorldContext['settling'] {
  const [report, listen] = [trackProgress('settling', onProgress), pausesOf(host)];
  return async (done, frames) => {
    report(done, frames);
    await listen();
    if (signal?.aborted) throw interrupted();
  };
}

/** Reads a scene from wherever it is, applies the overrides, and checks it against the schema of its kind. */
export async function openScene(host: Host, given: SceneSource, options: SceneOptions): Promise<OpenScene> {
  const threads = chooseThreads(host, options.threads);
  const source = typeof given === 'string' || given instanceof URL ? await findSource(host, given) : undefined;
  let lines: Layout['lines'] | undefined;
  const locateInFile = (error: unknown): unknown =>
    source ? locate(lines ? locateLine(error, lines) : error, { file: source.name }) : error;
  const checksums: OpenScene['checksums'] = [];
  const find = withSuppliedFiles(options.files, withExampleFiles(source?.sibling ?? host.source));
  const findFile = (path: string): Source => withChecksums(find(path), checksums);
  const findCharacter = characterFinder(host, options.files, findFile);
  const inputs = source ? [source] : [];
  const { warnings, warn } = collectWarnings(options);
  const readInput = async <Read>(file: string, read: (bytes: Uint8Array) => Read | Promise<Read>): Promise<Read> => {
    const input = findFile(file);
    inputs.push(input);
    return input
      .read()
      .then(read)
      .catch((error) => Promise.reject(locate(error, { file: input.name })));
  };
  try {
    const read = source && (await readScene(source));
    lines = read?.lines;
    const data = withOverrides(requireObject(read ? read.scene : given), options);
    const kind = await loadKind(data);
    const context: WorldContext = {
      threads,
      memoryLimit: host.memoryLimit(),
      gpu: host.gpu,
      gives: (field) => (data as Record<string, unknown>)[field] !== undefined,
      loadModel: async (file) => loadModel(findFile(file), (input) => inputs.push(input)),
      readFile: (file) => readInput(file, (bytes) => bytes),
      loadParticles: (file, frame) =>
        readInput(file, async (bytes) => {
          const { readParticles } = await import('../formats/particles/index.ts');
          return readParticles(bytes, frame, (message) => warn(`${findFile(file).name}: ${message}`));
        }),
      loadTrained: (file, kinds, open) =>
        readInput(file, async (bytes) => open((await import('../formats/trained-model.ts')).readTrained(bytes, kinds))),
      physics: options.physics,
      loadCharacter: async (name) => {
        const found = await findCharacter(name);
        return (await import('./load-character.ts')).loadCharacter(found, (input) => inputs.push(input));
      },
      settling: settlingOf(host, options),
      warn: (message) => warn(source ? `${source.name}: ${message}` : message),
    };
    const stem = (source && stemOf(source)) || 'scene';
    const scene = checkScene(kind.schema, data);
    checkTakeLength(frameCount(scene), scene.fps);
    return {
      kind,
      scene,
      given: data as object,
      context,
      findFile,
      stem,
      inputs,
      checksums,
      warnings,
      warn,
      locate: locateInFile,
    };
  } catch (error) {
    throw locateInFile(error);
  }
}

/** Makes the world of a scene, at frame 0. Of a solved scene's takes, the default is the first that it plays. */
export async function createSimulation(opened: OpenScene, take?: number): Promise<Simulation> {
  try {
    return await opened.kind.create(opened.scene, opened.context, take ?? takesToPlay(opened.scene)[0]);
  } catch (error) {
    throw isInterrupt(error) ? interrupted() : opened.locate(error);
  }
}
