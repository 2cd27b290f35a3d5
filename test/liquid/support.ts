import { momentsOf, volumeOf } from '../support/mesh.ts';
import { openWorld, triples } from '../support/worlds.ts';

export const G = 9.81;
export const METHODS = ['flip', 'grid'];

export const box = (min, max, rest = {}) => ({ box: { min, max, ...rest } });
export const ball = (center, radius) => ({ sphere: { center, radius } });
export const sceneOf = (fields) => ({ version: 1, kind: 'liquid', resolution: 24, ...fields });

export const open = (fields, options = {}) => openWorld(sceneOf(fields), options);

export const placesOf = (world) => triples(world.points().positions);
export const verticesOf = (world) => triples(world.surface().positions);
export const speedsOf = (world) =>
  triples(world.points().velocities).map(([x, y, z]) => Math.sqrt(x * x + y * y + z * z));
export const enclosed = (world) => volumeOf(world.surface());

/** The centroid of what the surface encloses. */
export function centroidOf(world) {
  const { volume, moment } = momentsOf(world.surface());
  return moment.map((part) => part / volume);
}

export const objOf = (triangles) =>
  triangles.map((corners) => `${corners.map((corner) => `v ${corner.join(' ')}\n`).join('')}f -3 -2 -1\n`).join('');
