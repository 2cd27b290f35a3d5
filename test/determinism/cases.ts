// A short run of each kind of world, and of each solver that has threads or arithmetic of its own.
import type { World } from '../../src/index.ts';

export interface Case {
  /** The start of the SHA-256 of its last frame. */
  hash: string;
  scene: object | string;
  frames: number;
  /** What is hashed. Each is the solver's own numbers, with none of a file's rounding. */
  reads: ('points' | 'surface' | 'pose')[];
  /** How many teams of threads it starts. Those that start any are just large enough to be split three ways. */
  teams: number;
}

const box = (min: number[], max: number[]) => ({ box: { min, max } });
const ball = (center: number[], radius: number) => ({ sphere: { center, radius } });

/** It has enough cells for multigrid to cut its finest level into slabs. */
const liquid = (fields: object) => ({
  version: 1,
  kind: 'liquid',
  size: [0.7, 0.5, 1],
  resolution: 44,
  liquid: [box([0, 0, 0], [0.7, 0.1, 1]), box([0, 0, 0], [0.15, 0.4, 1])],
  obstacles: [{ ...box([0.3, 0, 0.2], [0.4, 0.3, 0.8]), keyframes: [{ time: 1, rotation: [0, 200, 0] }] }],
  inflows: [{ ...ball([0.55, 0.35, 0.2], 0.06), rate: 0.02 }],
  outflows: [ball([0.7, 0, 1], 0.15)],
  ...fields,
});

const particles = (fields: object) => ({ version: 1, kind: 'particles', ...fields });

const cluster = (method: string) =>
  particles({
    timeStep: 0.01,
    particles: [
      { generator: 'galaxy', count: 700, centralMass: 3 },
      { generator: 'plummer', count: 600 },
    ],
    forces: [{ type: 'gravity', constant: 1, softening: 0.05, method }],
  });

const crystal = (precision: string) =>
  particles({
    timeStep: 0.005,
    fps: 5,
    particles: { lattice: 'fcc', cells: [7, 7, 7], spacing: 1.7, temperature: 2 },
    boundary: 'periodic',
    forces: [
      { type: 'lennard-jones', precision },
      { type: 'thermostat', temperature: 1, relaxation: 0.1 },
    ],
  });

const spheres = particles({
  particles: [{ generator: 'gas', count: 200, radius: 0.04, temperature: 0.5 }],
  boundary: 'walls',
  ...box([0, 0, 0], [1, 1, 1]),
  collisions: { restitution: 0.9, friction: 0.2 },
  forces: [{ type: 'uniform-gravity' }],
});

const cloth = {
  version: 1,
  kind: 'cloth',
  sheet: { size: [1.5, 1], segments: [95, 63] },
  pins: 'left',
  wind: [8, 0, 1],
  selfCollision: true,
  substeps: 12,
  obstacles: [ball([1, 1.5, 0.2], 0.2)],
};

export const CASES: Record<string, Case> = {
  'liquid by FLIP': { hash: 'a0f1fd869c606c3d', scene: liquid({}), frames: 3, reads: ['points', 'surface'], teams: 1 },
  'liquid by grid': {
    hash: '0e9306a4b6f2845c',
    scene: liquid({ method: 'grid' }),
    frames: 3,
    reads: ['surface'],
    teams: 1,
  },
  'liquid with the network': {
    hash: '724146667d4dc91c',
    scene: liquid({ pressure: { solver: 'network' } }),
    frames: 1,
    reads: ['points'],
    teams: 2,
  },
  'liquid with the hybrid solver': {
    hash: 'fcc13a7f16a6d516',
    scene: liquid({ pressure: { solver: 'hybrid' } }),
    frames: 1,
    reads: ['points'],
    teams: 1,
  },
  'gravity by pairs': { hash: 'dafd8edbd9a6b24c', scene: cluster('direct'), frames: 3, reads: ['points'], teams: 1 },
  'gravity by tree': { hash: '91424d3d19e6b09a', scene: cluster('tree'), frames: 3, reads: ['points'], teams: 1 },
  'Lennard-Jones in single precision': {
    hash: '067c12e045af417f',
    scene: crystal('single'),
    frames: 1,
    reads: ['points'],
    teams: 1,
  },
  'Lennard-Jones in double precision': {
    hash: '793d4ba6bed3214d',
    scene: crystal('double'),
    frames: 1,
    reads: ['points'],
    teams: 1,
  },
  'hard spheres': { hash: '01c9ff3e2792faf6', scene: spheres, frames: 10, reads: ['points'], teams: 0 },
  'learned hits': { hash: '4ffd1b4a25621d33', scene: 'learned-discs', frames: 60, reads: ['points'], teams: 0 },
  springs: { hash: '45534e177ae866d0', scene: 'spring-blob', frames: 2, reads: ['points'], teams: 0 },
  cloth: { hash: 'ae3c4c7da1ef55f8', scene: cloth, frames: 3, reads: ['points'], teams: 1 },
  table: { hash: 'd6973cfe3a3dd333', scene: 'pool-break', frames: 60, reads: ['points', 'pose'], teams: 0 },
  rigid: { hash: '211f14fb917f30dc', scene: 'dice-set', frames: 20, reads: ['points', 'pose'], teams: 0 },
  creature: { hash: '25252b14aba11f8a', scene: 'dog', frames: 10, reads: ['points', 'pose'], teams: 0 },
};

/** Runs a case, in Node or in a browser. */
export async function hashOf(name: string, create: (scene: Case['scene']) => Promise<World>): Promise<string> {
  const { scene, frames, reads } = CASES[name];
  const world = await create(scene);
  try {
    while (world.frame < frames) world.step();
    const arrays = reads.flatMap((part) =>
      part === 'pose'
        ? Float64Array.from(world.pose().flatMap(({ translation, rotation }) => [...translation, ...rotation]))
        : Object.values(world[part]()),
    );
    const digest = await crypto.subtle.digest('SHA-256', await new Blob(arrays).arrayBuffer());
    return new DataView(digest).getBigUint64(0).toString(16).padStart(16, '0');
  } finally {
    world.dispose();
  }
}
