import { brief, fourFigures } from '../../core/numbers.ts';
import type { Facts, WorldContext, WorldKind } from '../../core/world.ts';
import { type Assembly, assemble } from './assemble.ts';
import { type LiquidScene, liquidSchema } from './schema.ts';
import { type Item, resolveSetting } from './setting.ts';
import { LiquidWorld, volumeOf } from './world.ts';

function describeShape({ shape, bounds }: Item<unknown>): Facts {
  const [min, max] = [bounds.min, bounds.max].map((corner) => corner.map((part) => fourFigures(part)));
  if (shape.type !== 'mesh') return { shape: shape.type, min, max };
  const triangles = shape.parts.reduce((sum, { indices }) => sum + indices.length / 3, 0);
  return { shape: shape.type, file: shape.file, triangles, min, max };
}

function describe(parts: Assembly): Facts {
  const { scene, tank, liquid, obstacles, inflows, outflows } = parts.setting;
  return {
    method: scene.method,
    size: scene.size,
    cells: tank.counts,
    cellSize: tank.cell,
    particles: parts.carrier.particles?.count ?? 0,
    volume: volumeOf(parts),
    memoryBytes: Math.ceil(parts.bytes()),
    liquid: liquid.map(describeShape),
    obstacles: obstacles.map((obstacle) => ({ ...describeShape(obstacle), moves: obstacle.motion.moves })),
    inflows: inflows.map((inflow, index) => ({ ...describeShape(inflow), rate: brief(parts.nozzles[index].rate) })),
    outflows: outflows.map(describeShape),
  };
}

async function createOnGpu(scene: LiquidScene, context: WorldContext) {
  const { GpuLiquidWorld } = await import('./gpu/world.ts');
  return GpuLiquidWorld.create(await resolveSetting(scene, context), context);
}

export const liquid: WorldKind<LiquidScene> = {
  schema: liquidSchema,
  stateVersion: 1,
  async inspect(scene, context) {
    const onGpu = scene.device === 'gpu' ? await createOnGpu(scene, context) : undefined;
    const parts = onGpu?.parts ?? (await assemble(scene, context));
    parts.dispose();
    return { ...describe(parts), ...(onGpu && { adapter: onGpu.remote.adapter }) };
  },
  create: async (scene, context) =>
    scene.device === 'gpu' ? createOnGpu(scene, context) : new LiquidWorld(await assemble(scene, context)),
};
