// Resolves a scene into all that its solver and its stage need.

import { badInput } from '../../core/errors.ts';
import { brief, least, most, sum } from '../../core/numbers.ts';
import { frameCount } from '../../core/scene.ts';
import { type Bounds, byAxis, distance, length } from '../../core/vector.ts';
import type { WorldContext } from '../../core/world.ts';
import { longestSide } from '../../geometry/mesh-measure.ts';
import { loadShape } from '../../geometry/obstacles.ts';
import { checkPlacement } from './checks.ts';
import { checkVertexCount, type Fabric } from './fabric/fabric.ts';
import { meshFabric } from './fabric/mesh.ts';
import { sheetFabric } from './fabric/sheet.ts';
import { strandsFabric } from './fabric/strands.ts';
import { type SkinPart, weldParts } from './fabric/weld.ts';
import { type Obstacle, resolveObstacles } from './obstacles.ts';
import { type PinGroup, resolvePins } from './pins.ts';
import { type AirSpec, type ClothScene, DEFAULT_AIR } from './schema.ts';
import { stepsPerFrame } from './time-step.ts';

export interface Setting {
  scene: ClothScene;
  fabric: Fabric;
  /** A mesh's own parts. */
  skin?: SkinPart[];
  obstacles: Obstacle[];
  pins: PinGroup[];
  /** 1 for each vertex that is pinned. */
  pinned: Uint8Array;
  /** The cloth at rest, its longest side, and its median spring. */
  bounds: Bounds;
  size: number;
  spacing: number;
  thickness: number;
  /** In kg/m², and N·m. */
  density: number;
  bend: number;
  /** The floor's height, and the air, if there is any. */
  floor?: number;
  air?: AirSpec;
  substeps: number;
  /** How many frames a loop takes to repeat. */
  period?: number;
}

const CLOTH = { density: 0.15, bend: 3e-4 };
const STRAND = { density: 2, bend: 3e-3 };

/** Vertices of a mesh closer than this share of its size are one. */
const WELD = 2e-5;
/** In metres. Outside these, squares of small quantities leave the range of a 32-bit float. */
const SMALLEST = 1e-4;
const LARGEST = 1e5;

async function weave(
  scene: ClothScene,
  obstacles: Obstacle[],
  context: WorldContext,
): Promise<Pick<Setting, 'fabric' | 'skin'>> {
  if (scene.sheet) return { fabric: sheetFabric(scene.sheet) };
  if (!scene.mesh) return { fabric: strandsFabric(scene, obstacles) };
  const shape = await loadShape({ mesh: scene.mesh }, context);
  const parts = shape.type === 'mesh' ? shape.parts : [];
  checkVertexCount(Math.ceil(sum(parts.map(({ indices }) => indices.length / 6))), 'mesh', 'Simplify the mesh.');
  const { points, faces, skin } = weldParts(parts, shape.pose, WELD * (longestSide(shape.bounds) || 1));
  const fabric = meshFabric(points, faces);
  if (!(sum(fabric.areas) > 0))
    throw badInput(`${scene.mesh.file} has no triangle with any area. Export a surface, or use "strands".`, {
      place: 'mesh',
    });
  return { fabric, skin };
}

export async function resolveSetting(scene: ClothScene, context: WorldContext): Promise<Setting> {
  const obstacles = await resolveObstacles(scene, context);
  const { fabric, skin } = await weave(scene, obstacles, context);
  const { points, springs } = fabric;
  const sides = [0, 1, 2].map((axis) => points.map((point) => point[axis]));
  const bounds = { min: byAxis((axis) => least(sides[axis])), max: byAxis((axis) => most(sides[axis])) };
  const size = longestSide(bounds);
  if (!(size >= SMALLEST && size <= LARGEST))
    throw badInput(`the cloth is ${brief(size)} m long. Make it from ${SMALLEST} to ${LARGEST} m.`, {
      place: scene.sheet ? 'sheet.size' : scene.mesh ? 'mesh.scale' : 'strands',
    });
  const lengths = Float64Array.from(
    springs.filter(({ type }) => type === 'stretch').map(({ a, b }) => distance(points[a], points[b])),
  );
  const pins = await resolvePins(scene, fabric, obstacles, context);
  const pinned = new Uint8Array(points.length);
  for (const { vertices } of pins) for (const vertex of vertices) pinned[vertex] = 1;

  const defaults = scene.strands ? STRAND : CLOTH;
  const facts = {
    scene,
    fabric,
    skin,
    obstacles,
    pins,
    pinned,
    bounds,
    size,
    spacing: lengths.sort()[Math.floor((lengths.length - 1) / 2)],
    thickness: scene.thickness ?? (scene.strands ? scene.radius : size / 250),
    density: scene.density ?? defaults.density,
    bend: scene.stiffness.bend ?? defaults.bend,
    floor: scene.floor === false ? undefined : scene.floor === true ? 0 : scene.floor,
    air: scene.air ?? (length(scene.wind) > 0 ? DEFAULT_AIR : undefined),
    period: scene.loop ? frameCount(scene) - 1 : undefined,
  };
  checkPlacement(facts, context.warn);
  return { ...facts, substeps: stepsPerFrame(facts) };
}
