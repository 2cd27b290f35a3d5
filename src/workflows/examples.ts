// The files of examples/ are built into the package, so that they can be named in a browser too.

import { closest } from '../core/closest.ts';
import { badInput, type GambolError } from '../core/errors.ts';
import { EXAMPLE_FILES } from './examples.generated.ts';
import type { Source } from './host.ts';

export const EXAMPLE_NAMES = [...EXAMPLE_FILES.keys()]
  .filter((file) => file.endsWith('.json') && !file.endsWith('.model.json'))
  .map((file) => file.slice(0, -'.json'.length));

export function unknownExample(name: string, cause: string): GambolError {
  const near = closest(name, EXAMPLE_NAMES);
  const advice = near ? `Did you mean "${near}"?` : `The examples are ${EXAMPLE_NAMES.join(', ')}.`;
  return badInput(`${cause} ${advice}`, { file: name });
}

/** The text of an example's scene file. */
export function exampleScene(name: string): string {
  const text = EXAMPLE_FILES.get(`${name}.json`);
  if (text === undefined) throw unknownExample(name, 'is not a built-in example.');
  return text;
}

/** The names and texts of the other files that an example's scene names. */
export const exampleAssets = (name: string): [string, string][] =>
  [...EXAMPLE_FILES].filter(([file]) => exampleScene(name).includes(JSON.stringify(file)));

export const listExamples = (): { name: string; kind: string; description: string }[] =>
  EXAMPLE_NAMES.map((name) => {
    const { kind, description } = JSON.parse(exampleScene(name));
    return { name, kind, description };
  });

/** Leads the name of an example's mesh in a scene that was saved from it. Such a mesh must never be removed. */
const PREFIX = 'gambol:';

function builtIn(name: string, fileName: string, sibling: Source['sibling']): Source {
  const read = async (): Promise<Uint8Array> => new TextEncoder().encode(EXAMPLE_FILES.get(fileName));
  return { name, fileName, url: PREFIX + fileName, read, sibling };
}

/** Serves the examples' files under their prefixed names, and leaves the others to `elsewhere`. */
export const withExampleFiles =
  (elsewhere: Source['sibling']): Source['sibling'] =>
  (path) =>
    path.startsWith(PREFIX) && EXAMPLE_FILES.has(path.slice(PREFIX.length))
      ? builtIn(path, path.slice(PREFIX.length), elsewhere)
      : elsewhere(path);

/** An example's scene. A file that is not the example's own, as after an override, comes from `elsewhere`. */
export function exampleSource(name: string, elsewhere: Source['sibling']): Source {
  const assets = new Map(exampleAssets(name));
  const sibling = (path: string): Source => (assets.has(path) ? builtIn(path, path, sibling) : elsewhere(path));
  return builtIn(name, `${name}.json`, sibling);
}
