// What the directing bench knows of a take. All of it is plain data, which passes to and from its engines.
import type { DirectedScene, Verdict } from '../../core/directing.ts';
import type { Bounds, Vec3 } from '../../core/vector.ts';
import type { Draft } from '../document.ts';

type Solution = NonNullable<DirectedScene['solution']>;

/** A scene with its files. */
export type Script = Pick<Draft, 'scene' | 'files'>;

/** A take as a solved scene holds it, and the revision of the engine that found it. */
export interface Find {
  revision: number;
  stored: Solution['takes'][number];
}

/** What the replay of a take showed. */
export interface Trace {
  fps: number;
  duration: number;
  bounds: Bounds;
  /** For each ball or body: the time of each key, and the x, y and z of its middle. */
  tracks: Float64Array[];
  /** For each: the corners of its path, which are few enough to draw. */
  paths: Vec3[][];
  verdicts: Verdict[];
  /** Collisions on a table, or impacts. */
  hits: number;
}

export interface Take {
  /** Absent for the scene as it is set, with nothing varied. */
  find?: Find;
  trace: Trace;
  /** The `gistOf` the scene that it is a take of. */
  gist: string;
}

export const missesOf = ({ verdicts }: Trace): number => verdicts.filter(({ met }) => !met).length;

/** The scene with these takes as its solution, or with none. They must be of one revision. */
export function scriptOf({ scene, files }: Script, finds: Find[] = []): Script {
  const { solution: _, ...unsolved } = scene as Partial<DirectedScene>;
  const solution = finds.length > 0 && { revision: finds[0].revision, takes: finds.map(({ stored }) => stored) };
  return { scene: { ...unsolved, ...(solution && { solution }) } as Script['scene'], files };
}

const INERT = new Set(['$schema', 'description', 'seed', 'search', 'solution', 'color']);

/** A text that two scenes share if a take of one is a take of the other. */
export function gistOf({ checked, files }: Draft): string {
  const sizes = Object.entries(files).map(([name, { length }]) => [name, length]);
  return JSON.stringify([checked, sizes], (key, value) => (INERT.has(key) ? undefined : value));
}

const KEY = 4;

export function positionAt(track: Float64Array, time: number): Vec3 {
  let [low, high] = [0, track.length / KEY - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (track[KEY * middle] <= time) low = middle;
    else high = middle - 1;
  }
  const [from, to] = [KEY * low, Math.min(KEY * low + KEY, track.length - KEY)];
  const share = to > from ? (time - track[from]) / (track[to] - track[from]) : 0;
  return [1, 2, 3].map((at) => track[from + at] + share * (track[to + at] - track[from + at])) as Vec3;
}
