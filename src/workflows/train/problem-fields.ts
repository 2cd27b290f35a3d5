// What the recipes that learn from random liquid scenes have in common.
import * as z from 'zod';

export const rangeOf = (part: z.ZodNumber) =>
  z.tuple([part, part]).refine(([least, most]) => least <= most, { error: 'runs backwards. Give the least first.' });

export const sceneCount = (most: number, usual: number) =>
  z
    .int()
    .min(1)
    .max(most)
    .default(usual)
    .describe('Random scenes of pools, dams, drops, streams and obstacles to learn from.');

export const problemCount = (usual: number) =>
  z.int().min(1).max(100).default(usual).describe('Solves kept from each scene, evenly spread in time.');

export const sceneDuration = z
  .number()
  .positive()
  .max(30)
  .default(1)
  .describe('Seconds of each scene, whose tank is 1 m long.');

export const resolutionRange = rangeOf(z.int().min(8).max(128));

interface Problems {
  scenes: number;
  heldOut: number;
  problemsPerScene: number;
  resolution: [least: number, most: number];
}

/** The cells in all the problems, if each filled a cubic tank. */
export const cellsIn = ({ scenes, heldOut, problemsPerScene, resolution: [least, most] }: Problems): number =>
  ((scenes + heldOut) * problemsPerScene * (least + most) * (least * least + most * most)) / 4;

export const TOO_MANY_CELLS = 'is too much to keep in memory. Lower "scenes", "problemsPerScene" or "resolution".';
