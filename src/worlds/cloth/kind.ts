import { Team, threadsFor } from '../../compute/team.ts';
import { brief, sum } from '../../core/numbers.ts';
import type { Facts, WorldKind } from '../../core/world.ts';
import { BINARIES, type Kernels } from './kernels.generated.ts';
import { loadTexture } from './look/materials.ts';
import { type ClothScene, clothSchema } from './schema.ts';
import { resolveSetting, type Setting } from './setting.ts';
import { ClothWorld } from './world.ts';

const VERTICES_PER_THREAD = 2000;

function describe(setting: Setting): Facts {
  const { scene, fabric, obstacles, pins, pinned, bounds, floor, density, thickness, substeps } = setting;
  const count = (type: string): number => fabric.springs.filter((spring) => spring.type === type).length;
  return {
    vertices: fabric.points.length,
    ...(fabric.strands ? { strands: fabric.strands.length } : { triangles: fabric.faces.length / 3 }),
    springs: { structural: count('stretch'), shear: count('shear'), bend: fabric.bends.length },
    mass: brief(density * sum(fabric.areas)),
    bounds: { min: bounds.min.map(brief), max: bounds.max.map(brief) },
    pinned: pinned.reduce((total, isPinned) => total + isPinned, 0),
    pinsMove: pins.some(({ motion }) => motion?.moves),
    thickness: brief(thickness),
    floor: floor ?? false,
    obstacles: obstacles.map(({ name, shape, motion }) => ({ name, shape: shape.type, moves: motion.moves })),
    substeps,
    timeStep: brief(1 / (scene.fps * substeps)),
  };
}

export const cloth: WorldKind<ClothScene> = {
  schema: clothSchema,
  stateVersion: 1,
  async inspect(scene, context) {
    const setting = await resolveSetting(scene, context);
    const texture = await loadTexture(setting, context);
    return { ...describe(setting), ...(texture && { texture: texture.mimeType }) };
  },
  async create(scene, context) {
    const setting = await resolveSetting(scene, context);
    const texture = await loadTexture(setting, context);
    const threads = threadsFor(setting.fabric.points.length, VERTICES_PER_THREAD, context.threads);
    const team = await Team.start<Kernels>(BINARIES, threads);
    try {
      return await ClothWorld.start(setting, team, context, texture);
    } catch (error) {
      team.dispose();
      throw error;
    }
  },
};
