import { Random } from '../../src/core/random.ts';
import { bake } from '../../src/workflows/bake/bake.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import type { TrainingContext } from '../../src/workflows/train/trainer.ts';

export const bytesOf = (text: string): Uint8Array => new TextEncoder().encode(text);

export interface Gas {
  restitution: number;
  dimensions?: 2 | 3;
  /** Of each of the two kinds of sphere. */
  count?: number;
  masses?: number[];
  radii?: number[];
  side?: number;
  duration?: number;
  fps?: number;
  friction?: number;
  forces?: object[];
  seed?: number;
}

/** The tracks of our own simulator: spheres that start at about 1 m/s along each axis, between elastic walls. */
export async function simulate(gas: Gas): Promise<string> {
  const { restitution, dimensions = 2, count = 6, masses = [1, 1], side = 2, duration = 8, fps = 100, seed = 1 } = gas;
  const { radii = dimensions === 2 ? [0.05, 0.05] : [0.14, 0.14], friction = 0, forces = [] } = gas;
  const corner = (x: number, rest: number): number[] => [x, rest, rest].slice(0, dimensions);
  const particles = [0, 1].map((kind) => ({
    ...{ generator: 'gas', count, mass: masses[kind], radius: radii[kind], temperature: masses[kind] },
    box: { min: corner((kind * side) / 2, 0), max: corner(((kind + 1) * side) / 2, side) },
  }));
  const scene = {
    ...{ version: 1, kind: 'particles', dimensions, duration, fps, seed, particles, forces, boundary: 'walls' },
    collisions: { restitution, friction, wallRestitution: 1 },
  };
  const { files } = await bake(nodeHost, scene as never, { outputs: ['tracks.csv'], inMemory: true, threads: 1 });
  return new TextDecoder().decode(files.get('tracks.csv'));
}

/** Adds normal noise to the first `axes` coordinates, and drops the velocities and the share `lost` of the rows. */
export function blur(tracks: string, noise: number, axes: number, lost = 0): string {
  const random = new Random(7);
  const rows = tracks
    .trim()
    .split('\n')
    .map((row) => row.split(',').slice(0, 6));
  const blurred = rows
    .slice(1)
    .filter(() => random.uniform() >= lost)
    .map((row) => row.map((cell, at) => (at >= 3 && at < 3 + axes ? Number(cell) + noise * random.normal() : cell)));
  return [rows[0], ...blurred].join('\n');
}

export function contextWith(files: Record<string, string | Uint8Array>): TrainingContext & { warnings: string[] } {
  const warnings: string[] = [];
  return {
    host: nodeHost,
    threads: 1,
    tick: async () => {},
    warn: (message) => warnings.push(message),
    readFile: async (file) => (typeof files[file] === 'string' ? bytesOf(files[file]) : files[file]),
    warnings,
  };
}
