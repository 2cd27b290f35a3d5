import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { times } from '../src/core/numbers.ts';
import { formatBytes, inFull } from '../src/formats/words.ts';
import type { BakeReport } from '../src/index.ts';
import { type Bench, bake, gambol, median, show } from './measure.ts';

const PACKING = 0.3;
/** About ten hits for each sphere. */
const DURATION = 1;

interface Cost {
  seconds: number;
  bytes: number;
  hits: number;
}

/** The hits' time is that of a take less that of an empty one. */
function costOf(cells: number[], { runs, scratch }: Bench): Cost {
  const scene = join(scratch, 'spheres.json');
  const particles = { lattice: 'fcc', cells, density: (6 * PACKING) / Math.PI, radius: 0.5, temperature: 1 };
  const fields = { version: 1, kind: 'particles', fps: 10, particles, boundary: 'periodic', collisions: {} };
  writeFileSync(scene, JSON.stringify(fields));
  const take = (duration: number): ReturnType<typeof bake> =>
    bake(scene, '--set', `duration=${duration}`, '--threads', '1', '--no-output');
  const pairs = times(runs, () => [take(0), take(DURATION)]);
  return {
    seconds: median(pairs.map(([empty, full]) => full.seconds - empty.seconds)),
    bytes: median(pairs.map(([, full]) => full.peakBytes)),
    hits: (pairs[0][1].report.collisions as { particles: number }).particles,
  };
}

export function spheresScaling(bench: Bench): void {
  const [small, large] = [
    [10, 10, 25],
    [25, 25, 40],
  ].map((cells) => costOf(cells, bench));
  for (const [label, { seconds, bytes, hits }] of Object.entries({
    '10,000 spheres': small,
    '100,000 spheres': large,
  })) {
    show(label, `${seconds.toFixed(2)} s, ${formatBytes(bytes)}`);
    show('  hits a second', inFull(Math.round(hits / seconds)));
  }
  const [time, memory] = [large.seconds / small.seconds, large.bytes / small.bytes];
  show('time, for ten times the spheres', `${time.toFixed(1)}×`, { text: 'at most 13×', met: time <= 13 });
  show('peak memory', `${memory.toFixed(1)}×`, { text: 'at most 12×', met: memory <= 12 });
}

/** The built-in recipes, each with the exact law that it learns. */
const LEARNED = {
  'collision-model': {},
  'paper-collisions': {},
  'rough-collisions': { restitution: 0.8, restitutionSpeed: 4, friction: 0.25 },
};

/** Many of Larionov's discs, as dense and as hot as his twenty. The learned time includes measuring each hit's error. */
export function learnedCollisions({ runs, scratch }: Bench): void {
  const scene = join(scratch, 'discs.json');
  const model = join(scratch, 'discs.model.json');
  const particles = { generator: 'gas', count: 10_000, radius: 20, packing: 0.1, temperature: 21 };
  const fields = { version: 1, kind: 'particles', dimensions: 2, fps: 0.01, particles, boundary: 'periodic' };
  const take = (collisions: object, duration: number): ReturnType<typeof bake> => {
    writeFileSync(scene, JSON.stringify({ ...fields, duration, collisions }));
    return bake(scene, '--threads', '1', '--no-output');
  };
  const rateOf = (collisions: object): { rate: number; report: BakeReport } => {
    const [empty, { seconds, report }] = [take(collisions, 0), take(collisions, 1000)];
    return { rate: (report.collisions as { particles: number }).particles / (seconds - empty.seconds), report };
  };
  for (const [recipe, law] of Object.entries(LEARNED)) {
    gambol('train', recipe, '-o', model);
    const pairs = times(runs, () => [rateOf(law), rateOf({ ...law, model })]);
    const [exact, learned] = [0, 1].map((side) => median(pairs.map((pair) => pair[side].rate)));
    const { velocityError } = pairs[0][1].report.learned as { velocityError: { mean: number } };
    show(`${recipe}: hits a second, exact`, inFull(Math.round(exact)));
    show('  learned', `${inFull(Math.round(learned))} (${(learned / exact).toFixed(2)}×)`);
    show('  mean velocity error', velocityError.mean.toPrecision(2));
  }
}
