// What is appended to every job, from the command line or the library, so that the samples are quick.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { root } from '../support/needs.ts';
import { valuesOf } from './shell.ts';

export const THOROUGH = Boolean(process.env.THOROUGH);

/** How long a gait must stay up. It has no setting, so the installed copy is changed. */
export const PROOF_SECONDS = 1;

const FRAMES = 3;
const LIQUID_DATA = { 'data.scenes': 2, 'data.heldOut': 1, 'data.problemsPerScene': 1, 'data.duration': 0.1 };

/** By the kind of scene or recipe, or the name of a study. */
const OVERRIDES: Record<string, object> = {
  liquid: { resolution: 16 },
  cloth: { loop: false },
  table: { fps: 2 },
  'collision-model': { epochs: 3 },
  'pressure-network': { ...LIQUID_DATA, 'data.resolution': [8, 8], 'training.epochs': 1, 'training.steps': 2 },
  'multigrid-tuner': { ...LIQUID_DATA, 'data.resolution': [8, 8], 'training.epochs': 1, 'training.population': 4 },
  collisions: { layouts: [[3]], samples: [20], seeds: 1, frames: 20, filmFrames: FRAMES },
  integrators: { periods: 1 },
  mcmc: { samples: [1000] },
  pressure: { parts: ['methods'], steps: 1, scenes: 2, trainResolution: 8, resolution: 8, duration: 0.1 },
};

const SEARCH = { 'search.generations': 1, 'search.population': 4, 'search.children': 1, 'search.runSeconds': 0.3 };

interface Subject {
  kind?: string;
  fps?: number;
}

function subjectOf(job: string, given: string | Subject): Subject {
  if (typeof given !== 'string') return given;
  if (job === 'study') return { kind: given };
  if (job === 'train' && given.endsWith('.csv')) return { kind: 'collision-model' };
  const path = [given, join(root, 'examples', `${given}.json`)].find(existsSync);
  return path?.endsWith('.json') ? parse(readFileSync(path, 'utf8')) : {};
}

interface Asked {
  generations?: number;
  each?: boolean;
  takes?: number;
}

/** These searches are cut so short that they may miss their goals. A search for one take runs to its end. */
const isCutShort = (job: string, { each, takes }: Asked): boolean => job === 'evolve' || Boolean(each || takes);

function overridesFor(job: string, given: string | Subject, asked: Asked): object {
  if (job === 'evolve') return SEARCH;
  const { kind = '', fps = 30 } = subjectOf(job, given);
  const long = job === 'bake' && ['liquid', 'particles', 'cloth', 'creature'].includes(kind);
  return { ...OVERRIDES[kind], ...((long || isCutShort(job, asked)) && { duration: FRAMES / fps }) };
}

export interface Shrinking {
  overrides: string[];
  mayMiss: boolean;
  threads?: number;
  pictureSize?: [number, number];
  generations?: number;
  simulations?: number;
}

/** The options to add to those of a library function. */
export function shrinkOptions(job: string, given: string | Subject, asked: Asked): Shrinking {
  const overrides = Object.entries(overridesFor(job, given, asked));
  const mayMiss = isCutShort(job, asked);
  return {
    overrides: overrides.map(([path, value]) => `${path}=${JSON.stringify(value)}`),
    mayMiss,
    ...(job !== 'createLiquid' && { threads: 1 }),
    ...(['bake', 'direct', 'evolve', 'study'].includes(job) && { pictureSize: [64, 36] }),
    ...(asked.generations && { generations: 1 }),
    ...(job === 'direct' && mayMiss && { simulations: 1 }),
  };
}

const askedBy = (words: string[]): Asked => ({
  generations: Number(valuesOf(words, '--generations')[0]),
  takes: Number(valuesOf(words, '--takes')[0]),
  each: words.includes('--each'),
});

export const mayMiss = (words: string[]): boolean => !THOROUGH && isCutShort(words[0], askedBy(words));

/** The same as flags, for the words after `gambol`. */
export function shrinkFlags(words: string[]): string[] {
  const [job, given = ''] = words;
  if (THOROUGH || words.includes('--help')) return [];
  if (job === 'inspect') return ['--picture-size', '64x36'];
  if (!['bake', 'direct', 'evolve', 'train', 'study'].includes(job)) return [];
  const { overrides, pictureSize, mayMiss: _, ...counts } = shrinkOptions(job, given, askedBy(words));
  return [
    ...overrides.flatMap((override) => ['--set', override]),
    ...(pictureSize ? ['--picture-size', pictureSize.join('x')] : []),
    ...Object.entries(counts).flatMap(([name, count]) => [`--${name}`, `${count}`]),
  ];
}

/** Run in each page. Compiling shaders in software would be most of the test's time, so pictures are left blank. */
export const SKIP_DRAWING = `
  for (const name of ['drawArrays', 'drawElements', 'drawArraysInstanced', 'drawElementsInstanced'])
    WebGL2RenderingContext.prototype[name] = () => {};`;
