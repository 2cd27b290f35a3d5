// Resolves the shapes of a scene, and catches the slips that people make in placing them.

import { badInput } from '../../core/errors.ts';
import { brief } from '../../core/numbers.ts';
import { type Bounds, intersection, length, subtract } from '../../core/vector.ts';
import type { WorldContext } from '../../core/world.ts';
import { longestSide } from '../../geometry/mesh-measure.ts';
import { loadObstacles, loadShape, type Obstacle as SceneObstacle } from '../../geometry/obstacles.ts';
import { type Shape, worldBounds } from '../../geometry/shape.ts';
import type { ShapeSpec } from '../../geometry/shape-schema.ts';
import type { LiquidScene } from './schema.ts';
import { Steered } from './steered.ts';
import { productOf, type Tank, tankOf } from './tank.ts';

/** A shape of the scene, with the field that gave it. */
export interface Item<Spec> {
  spec: Spec;
  shape: Shape;
  place: string;
  /** Where it is at time 0, in metres. */
  bounds: Bounds;
}

type ObstacleSpec = LiquidScene['obstacles'][number];

export type Obstacle = Item<ObstacleSpec> & SceneObstacle<ObstacleSpec>;

export interface Setting {
  scene: LiquidScene;
  tank: Tank;
  liquid: Item<LiquidScene['liquid'][number]>[];
  obstacles: Obstacle[];
  inflows: Item<LiquidScene['inflows'][number]>[];
  outflows: Item<LiquidScene['outflows'][number]>[];
}

const HOLLOW_OPACITY = 0.2;

/** A mesh this many times as long as the tank is taken to be in other units. */
const OUTSIZED = 20;
const UNITS = [
  { name: 'centimetres', metres: 0.01 },
  { name: 'millimetres', metres: 0.001 },
];

function checkScale(item: Item<ShapeSpec>, scene: LiquidScene, tank: Tank, warn: WorldContext['warn']): void {
  const { mesh } = item.spec;
  if (!mesh) return;
  const long = longestSide(item.shape.bounds);
  const tankLong = Math.max(...scene.size);
  const sizes = `${mesh.file} is ${brief(long)} m long and the tank is ${brief(tankLong)} m.`;
  if (long < tank.cell) warn(`${item.place}.mesh: ${sizes} That is less than one cell. Raise its "scale".`);
  if (long < OUTSIZED * tankLong) return;
  if (mesh.scale !== 1) {
    warn(`${item.place}.mesh: ${sizes} Check its "scale".`);
    return;
  }
  const unit = UNITS.find(({ metres }) => long * metres <= tankLong);
  const fix = `${unit ? `Is it in ${unit.name}? ` : ''}Try "scale": ${unit?.metres ?? brief((0.5 * tankLong) / long)}.`;
  throw badInput(`${sizes} ${fix}`, { place: `${item.place}.mesh` });
}

/** The part of some bounds that is in the tank, as its three sides. A negative side means that there is none. */
export function sidesInTank(bounds: Bounds, { size }: LiquidScene): number[] {
  const { min, max } = intersection(bounds, { min: [0, 0, 0], max: size });
  return subtract(max, min);
}

function checkInTank({ spec, place, bounds }: Item<ShapeSpec>, scene: LiquidScene, warn: WorldContext['warn']): void {
  const isKeyframed = 'keyframes' in spec && Array.isArray(spec.keyframes) && spec.keyframes.length > 0;
  if (isKeyframed || !(Math.min(...sidesInTank(bounds, scene)) < 0)) return;
  const outside = `lies outside the tank, which runs from [0, 0, 0] to [${scene.size.join(', ')}].`;
  if (place.startsWith('inflows')) throw badInput(`${outside} Move it inside, or change "size".`, { place });
  warn(`${place}: ${outside} It has no effect.`);
}

export async function resolveSetting(scene: LiquidScene, context: WorldContext): Promise<Setting> {
  const { warn, steerable } = context;
  const tank = tankOf(scene);
  function checked<Spec extends ShapeSpec>(spec: Spec, shape: Shape, place: string): Item<Spec> {
    const item = { spec, shape, place, bounds: worldBounds(shape) };
    checkScale(item, scene, tank, warn);
    checkInTank(item, scene, warn);
    return item;
  }
  async function resolve<Spec extends ShapeSpec>(field: string, specs: Spec[]): Promise<Item<Spec>[]> {
    const items: Item<Spec>[] = [];
    for (const [index, spec] of specs.entries()) {
      const place = `${field}[${index}]`;
      items.push(checked(spec, await loadShape(spec, context, place), place));
    }
    return items;
  }

  const liquid = await resolve('liquid', scene.liquid);
  const obstacles = (await loadObstacles(scene.obstacles, context)).map(({ spec, name, place, shape, motion }) => ({
    ...checked(spec, shape, place),
    name,
    motion: steerable ? new Steered(motion, briskSpeed(scene)) : motion,
    opacity: spec.opacity ?? (spec.hollow ? HOLLOW_OPACITY : 1),
  }));
  const [inflows, outflows] = [await resolve('inflows', scene.inflows), await resolve('outflows', scene.outflows)];
  if (liquid.length + inflows.length === 0) warn('liquid: the tank stays empty. Add a shape to "liquid" or "inflows".');
  return { scene, tank, liquid, obstacles, inflows, outflows };
}

/** The fastest that a hand moves anything, in m/s. Without gravity it crosses the tank in a second. */
export function briskSpeed({ size, gravity }: LiquidScene): number {
  const side = Math.max(...size);
  return 0.8 * Math.sqrt(length(gravity) * side) || side;
}

/** Roughly how many cells the liquid fills at time 0, found without a grid. */
export function roughVolume({ scene, tank, liquid }: Setting): number {
  const shares = { box: 1, sphere: Math.PI / 6, mesh: 0.25 };
  const volumes = liquid.map(({ bounds, shape }) =>
    sidesInTank(bounds, scene).reduce((volume, side) => volume * Math.max(0, side / tank.cell), shares[shape.type]),
  );
  const sum = volumes.reduce((total, volume) => total + volume, 0);
  return Math.min(productOf(tank.extent), sum);
}
