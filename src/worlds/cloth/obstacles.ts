import { guessAt } from '../../core/closest.ts';
import { badInput } from '../../core/errors.ts';
import type { WorldContext } from '../../core/world.ts';
import { loadObstacles, type Obstacle as SceneObstacle } from '../../geometry/obstacles.ts';
import type { ClothScene } from './schema.ts';

export type Obstacle = SceneObstacle<ClothScene['obstacles'][number]>;

/** Pins and strands refer to obstacles by name, so no two may share one. */
export async function resolveObstacles(scene: ClothScene, context: WorldContext): Promise<Obstacle[]> {
  const obstacles = await loadObstacles(scene.obstacles, context);
  const taken = new Set(['cloth']);
  for (const { name, place } of obstacles) {
    if (taken.has(name)) throw badInput(`"${name}" is taken. Give it a name of its own.`, { place: `${place}.name` });
    taken.add(name);
  }
  return obstacles;
}

export function obstacleNamed(obstacles: Obstacle[], name: string, place: string): Obstacle {
  const found = obstacles.find((obstacle) => obstacle.name === name);
  if (found) return found;
  const names = obstacles.map((obstacle) => `"${obstacle.name}"`).join(', ');
  const fix = names ? `Give one of ${names}.` : `Add a shape with "name": "${name}" to "obstacles".`;
  const guess = guessAt(
    name,
    obstacles.map((obstacle) => obstacle.name),
  );
  throw badInput(`no obstacle is named "${name}". ${guess ?? fix}`, { place });
}
