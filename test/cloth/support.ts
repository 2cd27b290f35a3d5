import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { openWorld, triples } from '../support/worlds.ts';

export const G = 9.81;
export const FLAT = [-90, 0, 0];

export const sceneOf = (fields) => ({ version: 1, kind: 'cloth', ...fields });

export const open = (fields, options = {}) => openWorld(sceneOf(fields), options);

/** Writes a file that lasts as long as the test. */
export function fileOf(name, contents) {
  const folder = mkdtempSync(join(tmpdir(), 'gambol-cloth-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

export const placesOf = (world) => triples(world.points().positions);
export const speedsOf = (world) => triples(world.points().velocities).map((velocity) => Math.hypot(...velocity));
export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);

/** The strain of each edge of the surface's triangles, against how it is now. */
export function strainGauge(world) {
  const lengths = () => {
    const { positions, indices } = world.surface();
    const places = triples(positions);
    return triples(indices).flatMap(([a, b, c]) => [
      apart(places[a], places[b]),
      apart(places[b], places[c]),
      apart(places[c], places[a]),
    ]);
  };
  const rest = lengths();
  return () => lengths().map((length, edge) => length / rest[edge] - 1);
}
