// One GLB in which the same discs set off in a row of boxes, each under its own law.
import { times } from '../../../core/numbers.ts';
import type { Material, Prop, Stage } from '../../../core/take.ts';
import type { Vec3 } from '../../../core/vector.ts';
import { MemoryStorage } from '../../../formats/storage/storage.ts';
import { createWriter } from '../../../formats/writers.ts';
import { boxMesh } from '../../../geometry/solids.ts';
import { type PixelBox, RADIUS } from '../../../learn/collision-study/pixel-box.ts';
import type { CollisionLaw } from '../../../learn/collisions/sample.ts';
import type { JobContext } from '../../job-context.ts';
import { letterMesh } from '../lettering.ts';

/** The rate of the paper's videos. */
const FPS = 40;
/** The length of a pixel in the file. */
const METRES = 0.01;
/** As shares of a box's side. */
const SHARES = { gap: 0.08, wall: 0.008, letters: 0.06, margin: 0.05 };
const CHALK: Material = { name: 'chalk', color: [0.85, 0.9, 1, 1], roughness: 1 };
const COLORS: Vec3[] = [
  [0.9, 0.12, 0.08],
  [0.95, 0.55, 0.03],
  [0.1, 0.65, 0.2],
  [0.06, 0.35, 0.95],
  [0.6, 0.15, 0.8],
  [0.05, 0.7, 0.75],
  [0.95, 0.35, 0.5],
  [0.8, 0.8, 0.8],
  [0.55, 0.75, 0.05],
  [0.45, 0.2, 0.07],
];

interface Act {
  label: string;
  law: CollisionLaw;
  box: PixelBox;
}

/** The label and the four walls of the box whose left side is at `left`. */
function propsOf(label: string, left: number, side: number): Prop[] {
  const wall = SHARES.wall * side;
  const prop = (name: string, part: Prop['parts'][number], x: number, y: number): Prop => ({
    name: `${label} ${name}`,
    parts: [{ ...part, material: CHALK }],
    pose: { position: [left + x, y, 0], rotation: [0, 0, 0, 1] },
  });
  const [across, upright] = [boxMesh([side + 2 * wall, wall, wall]), boxMesh([wall, side + 2 * wall, wall])];
  return [
    prop('label', letterMesh(label.toUpperCase(), SHARES.letters * side), side / 2, (1 + SHARES.margin) * side),
    prop('bottom', across, side / 2, -wall / 2),
    prop('top', across, side / 2, side + wall / 2),
    prop('left', upright, -wall / 2, side / 2),
    prop('right', upright, side + wall / 2, side / 2),
  ];
}

function stageOf(acts: Act[], frames: number): Stage {
  const discs = acts[0].box.positions.length;
  const count = discs * acts.length;
  const side = METRES * acts[0].box.side;
  const pitch = (1 + SHARES.gap) * side;
  const margin = SHARES.wall * side;
  const top = (1 + SHARES.margin + SHARES.letters) * side + margin;
  return {
    fps: FPS,
    frames: frames + 1,
    name: 'collisions',
    bounds: { min: [-margin, -margin, 0], max: [pitch * (acts.length - 1) + side + margin, top, 0] },
    view: { azimuth: 0, elevation: 0 },
    props: acts.flatMap(({ label }, at) => propsOf(label, at * pitch, side)),
    hasPoints: true,
    swarm: {
      count,
      dimensions: 2,
      look: 'spheres',
      radii: new Float32Array(count).fill(METRES * RADIUS),
      colors: Float32Array.from(times(count, (id) => COLORS[(id % discs) % COLORS.length]).flat()),
      masses: new Float64Array(count).fill(1),
      species: new Uint16Array(count),
      speciesNames: ['disc'],
      names: new Map(times(count, (id) => [id, `${acts[Math.floor(id / discs)].label} disc ${id % discs}`])),
      // With no links at all, the viewer would draw trails over a small cast.
      links: Uint32Array.of(0, 0),
    },
  };
}

/** The boxes must be of one size. */
export async function filmActs(acts: Act[], frames: number, { tick, warn }: JobContext): Promise<Uint8Array> {
  const storage = new MemoryStorage();
  const writer = await createWriter('collisions.glb', stageOf(acts, frames), storage, { warn });
  const pitch = (1 + SHARES.gap) * acts[0].box.side;
  for (let index = 0; index <= frames; index++) {
    if (index % 200 === 0) await tick('filming', index, frames, 'frame');
    const places = acts.flatMap(({ box }, at) => box.positions.map(([x, y]) => [x + at * pitch, y, 0]));
    const speeds = acts.flatMap(({ box }) => box.velocities);
    const points = {
      ids: Uint32Array.from(places.keys()),
      positions: Float64Array.from(places.flat(), (value) => METRES * value),
      velocities: Float64Array.from(speeds.flat(), (value) => METRES * FPS * value),
    };
    await writer.write({ index, time: index / FPS, points, poses: [] });
    for (const { box, law } of acts) if (!box.isLost) box.step(law);
  }
  const { path } = await writer.finish();
  return storage.files.get(path) as Uint8Array;
}
