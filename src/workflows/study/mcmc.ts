// The warm-up of Brown's CS224 animation assignment: sample p(x) = 4 |x − ½| on [0, 1], by steps that wrap around.
import * as z from 'zod';
import { log } from '../../core/exponential.ts';
import { fraction, most, sum, times } from '../../core/numbers.ts';
import { Random } from '../../core/random.ts';
import { figure, type Panel } from '../../formats/plot/figure.ts';
import { inFull, toDigits } from '../../formats/words.ts';
import { nextState } from '../../search/mcmc/metropolis.ts';
import type { Experiment } from './experiment.ts';

const settings = z.strictObject({
  samples: z.array(z.int().min(1).max(2e7)).min(1).max(6).default([1000, 1_000_000]),
  bins: z.int().min(2).max(200).multipleOf(2).default(20),
  seed: z.int().min(0).default(1),
});

/** A step is uniform from `low` to `high`. */
interface Method {
  proposal: string;
  low: number;
  high: number;
  hastings: 'correct' | 'ignored';
}

const METHODS: Method[] = [
  { proposal: 'symmetric', low: -0.25, high: 0.25, hastings: 'correct' },
  { proposal: 'lopsided', low: -0.1, high: 0.2, hastings: 'correct' },
  { proposal: 'lopsided', low: -0.1, high: 0.2, hastings: 'ignored' },
];

const density = (x: number): number => 4 * Math.abs(x - 0.5);
const shareBelow = (x: number): number => 0.5 + 2 * (x - 0.5) * Math.abs(x - 0.5);
const stateAt = (x: number) => ({ x, cost: -log(density(x)) });

function runChain({ proposal, low, high, hastings }: Method, samples: number, bins: number, random: Random) {
  const counts = new Array<number>(bins).fill(0);
  let state = stateAt(random.uniform());
  let accepted = 0;
  for (let sample = 0; sample < samples; sample++) {
    const step = low + (high - low) * random.uniform();
    // The way back is as likely as the way there, unless no step can take it.
    const canReturn = -step >= low && -step <= high;
    const logRatio = canReturn || hastings === 'ignored' ? 0 : -Infinity;
    const next = nextState(state, { state: stateAt(fraction(state.x + step)), logRatio }, 1, random);
    if (next !== state) accepted++;
    state = next;
    counts[Math.min(bins - 1, Math.floor(bins * state.x))]++;
  }
  const below = (edge: number): number => sum(counts.slice(0, edge)) / samples;
  return {
    proposal,
    step: [low, high],
    hastings,
    samples,
    acceptanceRate: accepted / samples,
    belowHalf: below(bins / 2),
    /** The largest gap between the sampled and the true cumulative distribution, at the edges of the bins. */
    distance: most(times(bins, (edge) => Math.abs(below(edge) - shareBelow(edge / bins)))),
    histogram: counts.map((count) => (count * bins) / samples),
  };
}

type Row = ReturnType<typeof runChain>;

function panelOf({ step, hastings, samples, belowHalf, histogram }: Row, highest: number): Panel {
  const bars = histogram.map((height, bin): [number, number] => [(bin + 0.5) / histogram.length, height]);
  return {
    title: `Steps in [${step.join(', ').replace('-', '−')}], Hastings ratio ${hastings}`,
    xLabel: `x (${Math.round(100 * belowHalf)}% of the samples are below ½)`,
    yLabel: 'Density',
    yIncludes: [highest],
    series: [
      {
        name: `${inFull(samples)} samples`,
        points: bars,
        style: 'bars',
        colour: hastings === 'ignored' ? '#d55e00' : undefined,
      },
      { name: 'true density', points: [0, 0.5, 1].map((x) => [x, density(x)]), colour: '#222' },
    ],
  };
}

function tableOf(rows: Row[]): string {
  const lines = rows.flatMap(({ proposal, hastings, samples, histogram }) =>
    histogram.map((height, bin) => {
      const x = (bin + 0.5) / histogram.length;
      return `${[proposal, hastings, samples, x, height, toDigits(density(x), 12)].join()}\n`;
    }),
  );
  return `proposal,hastings,samples,x,density,trueDensity\n${lines.join('')}`;
}

export const mcmc: Experiment<z.output<typeof settings>> = {
  settings,
  run({ samples, bins, seed }) {
    const rows = samples.flatMap((count) =>
      METHODS.map((method, stream) => runChain(method, count, bins, new Random(seed, stream))),
    );
    const highest = most(rows.flatMap(({ histogram }) => histogram));
    const panels = rows.map((row) => panelOf(row, highest));
    return {
      rows,
      plot: () => figure('Metropolis–Hastings on p(x) ∝ |x − ½|', panels, METHODS.length),
      table: () => tableOf(rows),
    };
  },
};
