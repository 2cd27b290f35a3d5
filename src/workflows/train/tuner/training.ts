// Fits a tuner by CMA-ES. The loss is counted work, not time, so the same recipe always gives the same weights.
import * as z from 'zod';
import { exp, log } from '../../../core/exponential.ts';
import { mean, times } from '../../../core/numbers.ts';
import { Random } from '../../../core/random.ts';
import { openPool, type Pool } from '../../../jobs/pool.ts';
import { type CmaState, cmaStateSchema, createCma } from '../../../search/cma.ts';
import type { Optimiser } from '../../../search/optimiser.ts';
import { perceptronOf } from '../../../worlds/liquid/pressure/tuner/tuner.ts';
import type { WorkInput } from '../../../worlds/liquid/pressure/tuner/work-task.ts';
import type { JobContext } from '../../job-context.ts';
import { type Losses, misfit, type Training, type TrainingState } from '../trainer.ts';
import type { TunerData } from './data.ts';
import type { TunerRecipe } from './recipe.ts';

/** Each thread keeps its own copy of the problems. */
const MOST_THREADS = 8;
/** How far the first generation moves an output's bias, and any other weight. */
const BIAS_SPREAD = 0.12;
const WEIGHT_SPREAD = 0.03;
/** The streams of the seed from here on draw the first weights and the batches. Lower ones are the search's. */
const FIRST_STREAM = 1_000_000;

const progressSchema = z.strictObject({
  search: cmaStateSchema,
  best: z.strictObject({ genome: z.array(z.number()), loss: z.number() }).optional(),
});

export class TunerTraining implements Training {
  readonly loss = "Work, as a share of the plain multigrid's";
  readonly epochs: number;
  private readonly recipe: TunerRecipe;
  private readonly context: JobContext;
  private readonly search: Optimiser<CmaState>;
  private readonly pool: Pool<WorkInput, number[]>;
  /** The held-out problems are numbered first. */
  private readonly counts: { training: number; validation: number };
  /** A genome is the weights' distance from `start`, in `spreads`. */
  private readonly start: Float64Array;
  private readonly spreads: number[];
  private readonly plainWork = new Map<number, number>();
  private champion?: { genome: number[]; loss: number };

  constructor(recipe: TunerRecipe, { training, validation }: TunerData, context: JobContext, saved?: TrainingState) {
    const { seed, network: design } = recipe;
    const { epochs, population, tolerance } = recipe.training;
    this.recipe = recipe;
    this.context = context;
    this.epochs = epochs;
    this.counts = { training: training.length, validation: validation.length };

    const perceptron = perceptronOf(design);
    const { first, fan } = perceptron.layers[1];
    this.start = perceptron.start(new Random(seed, FIRST_STREAM));
    this.spreads = times(perceptron.weights, (n) =>
      n >= first && (n - first) % fan === fan - 1 ? BIAS_SPREAD : WEIGHT_SPREAD,
    );
    const progress = saved && progressSchema.safeParse(saved.values);
    if (progress?.error) throw misfit();
    const { search, best } = progress?.data ?? {};
    if ([search?.mean, best?.genome].some((genome) => genome && genome.length !== perceptron.weights)) throw misfit();
    this.search = createCma({ dimensions: perceptron.weights, seed, spread: 1, population }, search);
    this.champion = best;

    const { startWorker, pause } = context.host;
    const setup = { design, tolerance, problems: [...validation, ...training] };
    this.pool = openPool('tuner-work', setup, { threads: Math.min(MOST_THREADS, context.threads), startWorker, pause });
  }

  async advance(): Promise<Losses | undefined> {
    const { search, counts, recipe } = this;
    const { generation } = search.state;
    if (generation >= this.epochs) return undefined;
    const random = new Random(recipe.seed, FIRST_STREAM + 1 + generation);
    const batch = times(
      recipe.training.batch,
      () => counts.validation + Math.floor(random.uniform() * counts.training),
    );
    const losses = await this.lossesOf(search.ask(), batch);
    search.tell(losses.map((loss) => -loss));

    const genome = search.state.mean;
    const [training] = await this.lossesOf([genome], batch);
    const [validation] = await this.lossesOf([genome], times(counts.validation, Number));
    if (!this.champion || validation < this.champion.loss) this.champion = { genome, loss: validation };
    return { training, validation };
  }

  state(): TrainingState {
    return { values: { search: this.search.state, best: this.champion }, arrays: {} };
  }

  best(): ReturnType<Training['best']> {
    const { genome = this.search.state.mean, loss } = this.champion ?? {};
    const scores = { workAgainstMultigrid: loss, heldOutProblems: this.counts.validation };
    return { design: this.recipe.network, weights: Float32Array.from(this.weightsOf(genome)), scores };
  }

  dispose(): Promise<void> {
    return this.pool.close();
  }

  private weightsOf(genome: number[]): number[] {
    return genome.map((gene, n) => this.start[n] + gene * this.spreads[n]);
  }

  /** For each genome, the geometric mean over the problems of its work against the plain multigrid's. */
  private async lossesOf(genomes: number[][], problems: number[]): Promise<number[]> {
    const { pool, plainWork, context } = this;
    const fresh = problems.filter((problem) => !plainWork.has(problem));
    const tuners = genomes.map((genome) => this.weightsOf(genome));
    const inputs = [
      ...problems.map((problem) => ({ problem, tuners })),
      ...fresh.map((problem) => ({ problem, tuners: [null] })),
    ];
    const work = await pool.map(inputs, context.signal);
    for (const [n, problem] of fresh.entries()) plainWork.set(problem, work[problems.length + n][0]);
    return genomes.map((_, genome) =>
      exp(mean(problems.map((problem, n) => log(work[n][genome] / (plainWork.get(problem) as number))))),
    );
  }
}
