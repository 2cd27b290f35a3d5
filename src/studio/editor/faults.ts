// Finds where in a scene its problem lies, from the places that the message names.
import type { GambolError } from '../../core/errors.ts';
import type { FieldPath } from '../document.ts';
import { memberOf, treeOf, valueIn } from './splice.ts';

export interface Fault {
  /** Empty if it is about the whole scene. */
  path: FieldPath;
  detail: string;
}

const PLACED = /^([\p{L}\d_$-]+(?:\[\d+\]|\.[\p{L}\d_$-]+)*): (.*)$/u;

/** Every text in a scene, with its place. */
export function* textsIn(value: unknown, path: FieldPath = []): Generator<[text: string, path: FieldPath]> {
  if (typeof value === 'string') yield [value, path];
  else if (typeof value === 'object' && value !== null)
    for (const [key, inner] of Object.entries(value))
      if (typeof inner !== 'number') yield* textsIn(inner, [...path, Array.isArray(value) ? Number(key) : key]);
}

export function faultsOf(problem: GambolError | undefined, scene: unknown): Fault[] {
  if (!problem) return [];
  const naming = problem.file && [...textsIn(scene)].find(([text]) => text === problem.file);
  if (naming) return [{ path: naming[1], detail: problem.message }];
  return problem.message.split('\n').flatMap((line, at) => {
    const [, place, detail] = PLACED.exec(line) ?? [];
    if (!place) return at === 0 ? { path: [], detail: line } : [];
    const path = [...place.matchAll(/\[(\d+)\]|[^.[]+/g)].map(([name, index]) => (index ? Number(index) : name));
    return { path, detail };
  });
}

export const leadsTo = (start: FieldPath, path: FieldPath): boolean => start.every((step, at) => step === path[at]);

interface Mark {
  from: number;
  to: number;
  message: string;
}

/** The stretches of a scene's text that are at fault. A field that is missing marks the object that lacks it. */
export function marksOf(problem: GambolError | undefined, text: string, scene: unknown): Mark[] {
  const [, line, column] = (!problem?.file && /^line (\d+), column (\d+)$/.exec(problem?.place ?? '')) || [];
  if (problem && line) {
    const start = text.split('\n', Number(line) - 1).reduce((sum, { length }) => sum + length + 1, 0);
    const from = Math.max(0, Math.min(start + Number(column) - 1, text.trimEnd().length - 1));
    const [token] = /^(?:"[^"\n]*"?|[^\s,:\]}]+|.?)/.exec(text.slice(from, from + 200)) ?? [''];
    return [{ from, to: from + token.length, message: problem.detail }];
  }
  const root = problem && treeOf(text);
  if (!root) return [];
  return faultsOf(problem, scene).map(({ path, detail }) => {
    let marked = root;
    for (const step of path) {
      const member = memberOf(valueIn(marked) ?? marked, step);
      if (!member) break;
      marked = member;
    }
    const lineEnd = text.indexOf('\n', marked.offset);
    const to = Math.min(marked.offset + marked.length, lineEnd < 0 ? Infinity : lineEnd);
    return { from: marked.offset, to, message: detail };
  });
}
