// One GLB in which the same liquid is let go in a row of tanks, each under its own solver.
import type { Material, Prop, Stage, TriangleMesh } from '../../../core/take.ts';
import type { Vec3 } from '../../../core/vector.ts';
import type { Simulation } from '../../../core/world.ts';
import { MemoryStorage } from '../../../formats/storage/storage.ts';
import { createWriter } from '../../../formats/writers.ts';
import { EMPTY_MESH, joinMeshes } from '../../../geometry/mesh-edit.ts';
import { boxMesh } from '../../../geometry/solids.ts';
import type { JobContext } from '../../job-context.ts';
import { letterMesh } from '../lettering.ts';
import { type Act, openAct, tryStep } from './play.ts';

/** In metres. */
const SIZES = { gap: 0.12, edge: 0.006, letters: 0.07, margin: 0.04 };
const CHALK: Material = { name: 'chalk', color: [0.95, 0.97, 1, 1], roughness: 1 };
const STEEL: Material = { name: 'steel', color: [0.1, 0.12, 0.15, 1], roughness: 0.6 };

const placed = (name: string, part: Prop['parts'][number], material: Material, position: Vec3): Prop => ({
  name,
  parts: [{ ...part, material }],
  pose: { position, rotation: [0, 0, 0, 1] },
});

/** A tank's twelve edges, its obstacles and its label, from x = 0. */
function propsOf({ bounds, props }: Stage, label: string): Prop[] {
  const size = bounds.max;
  const edges = [0, 1, 2].flatMap((axis) =>
    [0, 1, 2, 3].map((corner) => {
      const [sides, centre]: Vec3[] = [
        [SIZES.edge, SIZES.edge, SIZES.edge],
        [0, 0, 0],
      ];
      sides[axis] += size[axis];
      centre[axis] = size[axis] / 2;
      centre[(axis + 1) % 3] = size[(axis + 1) % 3] * (corner & 1);
      centre[(axis + 2) % 3] = size[(axis + 2) % 3] * (corner >> 1);
      return placed(`edge ${4 * axis + corner}`, boxMesh(sides), STEEL, centre);
    }),
  );
  const letters = letterMesh(label.toUpperCase(), SIZES.letters);
  return [...props, ...edges, placed('label', letters, CHALK, [size[0] / 2, size[1] + SIZES.margin, 0])];
}

function stageOf(tank: Stage, labels: string[], pitch: number): Stage {
  const props = labels.flatMap((label, at) =>
    propsOf(tank, label).map(({ name, parts, pose }): Prop => {
      const [x, y, z] = pose.position;
      return { name: `${label} ${name}`, parts, pose: { position: [x + at * pitch, y, z], rotation: pose.rotation } };
    }),
  );
  const [, height, depth] = tank.bounds.max;
  const max: Vec3 = [pitch * labels.length - SIZES.gap, height + SIZES.margin + SIZES.letters, depth];
  return { ...tank, props, bounds: { min: [0, 0, 0], max }, view: { azimuth: 0, elevation: 20 }, hasPoints: false };
}

const shifted = ({ positions, indices }: TriangleMesh, by: number): TriangleMesh => ({
  positions: positions.map((value, at) => (at % 3 === 0 ? value + by : value)),
  indices,
});

/** The acts must be of one scene. A tank whose solver stops the run is empty from then on. */
export async function filmActs(acts: Act[], { threads, tick, warn }: JobContext): Promise<Uint8Array> {
  const worlds: Simulation[] = [];
  try {
    for (const act of acts) worlds.push(await openAct(act, threads));
    const pitch = worlds[0].stage.bounds.max[0] + SIZES.gap;
    const stage = stageOf(
      worlds[0].stage,
      acts.map(({ name }) => name),
      pitch,
    );
    const storage = new MemoryStorage();
    const writer = await createWriter('pressure.glb', stage, storage, { warn });
    for (let index = 0; index < stage.frames; index++) {
      await tick('filming', index, stage.frames, 'frame');
      const surfaces = worlds.map((world, at) =>
        index === 0 || tryStep(world) ? shifted(world.surface(), at * pitch) : EMPTY_MESH,
      );
      await writer.write({ index, time: index / stage.fps, surface: surfaces.reduce(joinMeshes), poses: [] });
    }
    const { path } = await writer.finish();
    return storage.files.get(path) as Uint8Array;
  } finally {
    for (const world of worlds) world.dispose();
  }
}
