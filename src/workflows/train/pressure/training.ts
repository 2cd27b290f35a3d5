import * as z from 'zod';
import { GambolError } from '../../../core/errors.ts';
import { exp, log } from '../../../core/exponential.ts';
import { mean } from '../../../core/numbers.ts';
import { Random } from '../../../core/random.ts';
import { Adam, type AdamState } from '../../../learn/adam.ts';
import { ConvEngine } from '../../../learn/conv/engine.ts';
import { Blueprint, type NetworkModel } from '../../../worlds/liquid/pressure/network/blueprint.ts';
import { blend } from '../../../worlds/liquid/pressure/network/matrix.ts';
import { PressureNetwork } from '../../../worlds/liquid/pressure/network/network.ts';
import type { SolvedProblem } from '../../../worlds/liquid/pressure/network/problem.ts';
import type { JobContext } from '../../job-context.ts';
import { type Losses, misfit, type Training, type TrainingState } from '../trainer.ts';
import { type PressureData, rollOut } from './data.ts';
import { lossOf, worthLearning } from './loss.ts';
import type { PressureRecipe } from './recipe.ts';
import { type Leftover, leftoverOf, summarize } from './scores.ts';

/**
 * What is minimised is the logarithm of this plus the share left. Above it, no hard problem can drown the rest; below it,
 * nothing is gained by polishing those that are easy.
 */
const GOOD_ENOUGH = 0.01;
/** The share of the steps over which the rate rises from zero. */
const WARM_UP = 0.03;
/** Epochs draw from these streams of the seed, and scenes from the lowest. */
const FIRST_STREAM = 2 ** 24;

const LOSS_NAMES = { divergence: 'squared divergence', energy: 'squared velocity error', both: 'squared error' };

const typical = (shares: number[]): number => exp(mean(shares.map((share) => log(GOOD_ENOUGH + share)))) - GOOD_ENOUGH;

const progressSchema = z.object({
  epoch: z.int().min(0),
  record: z.object({ epoch: z.int(), loss: z.number(), scores: z.record(z.string(), z.unknown()) }).optional(),
});

type Best = z.output<typeof progressSchema>['record'];

export class PressureTraining implements Training {
  readonly epochs: number;
  readonly loss: string;
  private readonly recipe: PressureRecipe;
  private readonly context: JobContext;
  private readonly engine: ConvEngine;
  private readonly network: PressureNetwork;
  private readonly adam: Adam;
  private readonly weights: Float32Array;
  private readonly bestWeights: Float32Array;
  private readonly validation: SolvedProblem[];
  private readonly problems: SolvedProblem[];
  /** The weights with which each rollout so far was played. */
  private readonly players: Float32Array[] = [];
  private record?: Best;
  private epoch = 0;

  /** `data` is from `gatherData`, and is not changed. */
  static async open(
    recipe: PressureRecipe,
    data: PressureData,
    context: JobContext,
    saved?: TrainingState,
  ): Promise<PressureTraining> {
    const training = new PressureTraining(recipe, data, context, await ConvEngine.start(context.threads));
    try {
      if (saved) await training.restore(saved);
      return training;
    } catch (error) {
      training.dispose();
      throw error;
    }
  }

  private constructor(recipe: PressureRecipe, data: PressureData, context: JobContext, engine: ConvEngine) {
    const design = recipe.network;
    this.epochs = recipe.training.epochs;
    this.loss = `share of the ${LOSS_NAMES[recipe.training.loss]} left`;
    this.recipe = recipe;
    this.context = context;
    this.engine = engine;
    this.weights = new Blueprint(design).randomWeights(recipe.seed);
    this.bestWeights = this.weights.slice();
    this.network = new PressureNetwork(engine, { design, weights: this.weights }, { training: true });
    this.adam = new Adam(this.weights.length, { beta2: 0.99, clip: 1 });
    this.problems = data.training.map(worthLearning);
    this.validation = data.validation.map(worthLearning);
  }

  async advance(): Promise<Losses | undefined> {
    const { epochs, steps, rollouts } = this.recipe.training;
    if (this.epoch >= epochs) return undefined;
    while (this.players.length < Math.floor(((rollouts + 1) * this.epoch) / epochs)) await this.replay(this.weights);
    const random = new Random(this.recipe.seed, FIRST_STREAM + this.epoch);
    const shares: number[] = [];
    for (let step = 0; step < steps; step++) {
      shares.push(...this.descend(random, (this.epoch * steps + step + 0.5) / (epochs * steps)));
      await this.tick();
    }
    const validation = await this.validate();
    this.epoch++;
    return { training: typical(shares), validation };
  }

  state(): TrainingState {
    const players = Object.fromEntries(this.players.map((weights, round) => [`rollout${round}`, weights]));
    return {
      values: structuredClone({ epoch: this.epoch, record: this.record, adam: this.adam.save() }),
      arrays: { weights: this.weights.slice(), best: this.bestWeights.slice(), ...players },
    };
  }

  best(): NetworkModel & { scores: Record<string, unknown> } {
    return { design: this.recipe.network, weights: this.bestWeights.slice(), scores: { ...this.record?.scores } };
  }

  dispose(): void {
    this.engine.dispose();
  }

  /** One step of Adam, `progress` of the way through the training. Returns what was left of each problem. */
  private descend(random: Random, progress: number): number[] {
    const { network, problems, weights } = this;
    const { training } = this.recipe;
    const gradient = new Float64Array(weights.length);
    const shares: number[] = [];
    while (shares.length < training.batch) {
      const problem = problems[random.integer() % problems.length];
      const { share, slopes } = lossOf(training, problem, network.forward(problem));
      network.backward(blend(1 / (training.batch * (GOOD_ENOUGH + share)), slopes), gradient);
      shares.push(share);
    }
    this.adam.step(weights, gradient, training.rate * Math.min(progress / WARM_UP, 1 - progress));
    network.setWeights(weights);
    return shares;
  }

  private async validate(): Promise<number> {
    const shares: number[] = [];
    for (const problem of this.validation) {
      shares.push(lossOf(this.recipe.training, problem, this.network.forward(problem)).share);
      await this.tick();
    }
    const loss = typical(shares);
    if (!Number.isFinite(loss))
      throw new GambolError('failed', 'the training went astray, and its loss is no longer a number. Lower the rate.', {
        place: 'training.rate',
      });
    if (!this.record || loss < this.record.loss) {
      const leftovers: Leftover[] = [];
      for (const problem of this.validation) {
        leftovers.push(leftoverOf(problem, this.network.solve(problem)));
        await this.tick();
      }
      this.record = { epoch: this.epoch + 1, loss, scores: summarize(leftovers) };
      this.bestWeights.set(this.weights);
    }
    return loss;
  }

  private async replay(weights: Float32Array): Promise<void> {
    const model = { design: this.recipe.network, weights: weights.slice() };
    for (const problem of await rollOut(this.recipe, this.players.length, model, this.context))
      this.problems.push(worthLearning(problem));
    this.players.push(model.weights);
  }

  private async restore({ values, arrays }: TrainingState): Promise<void> {
    const fits = Object.values(arrays).every(({ length }) => length === this.weights.length);
    const progress = progressSchema.safeParse(values).data;
    if (!progress || !fits || !arrays.weights || !arrays.best || !this.adam.restore(values.adam as AdamState))
      throw misfit();
    this.epoch = progress.epoch;
    this.record = progress.record;
    this.weights.set(arrays.weights);
    this.bestWeights.set(arrays.best);
    for (let round = 0; arrays[`rollout${round}`]; round++)
      await this.replay(Float32Array.from(arrays[`rollout${round}`]));
  }

  private tick(): Promise<void> {
    return this.context.tick('training', this.epoch, this.epochs, 'epoch');
  }
}
