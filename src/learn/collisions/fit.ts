import { Random } from '../../core/random.ts';
import type { TrainedModel } from '../../core/trained.ts';
import { type DescentState, type EpochLosses, LevenbergMarquardt, type Objective } from '../levenberg-marquardt.ts';
import { NormalEquations } from '../normal-equations/solver.ts';
import { contactDesign, contactObjective, contactStart } from './contact.ts';
import { frameOf } from './contact-frame.ts';
import { type CollisionDesign, type Formulation, type Outline, rangeOf } from './design.ts';
import { meanErrors } from './errors.ts';
import { lawOf, networkOf } from './model.ts';
import type { CollisionSample } from './sample.ts';
import { worldDesign, worldObjective } from './world.ts';

export interface FitPlan {
  formulation: Formulation;
  /** The units in each of one or two hidden layers. */
  layers: readonly number[];
  /** `world` needs 2. */
  dimensions: 2 | 3;
  /** Whether the samples' spins are known. `world` ignores them. */
  spin: boolean;
  /** At least one. */
  training: readonly CollisionSample[];
  /** These decide when to stop, and which epoch's weights to keep. There may be none. */
  heldOut: readonly CollisionSample[];
  seed: number;
  /** The most epochs. */
  epochs?: number;
}

export const DEFAULT_EPOCHS = 300;

/** With fewer collisions than this, a `contact` model keeps constant coefficients: a curve would only follow noise. */
export const ENOUGH_FOR_A_CURVE = 20;

const WEIGHTS_STREAM = 0x77656967;

function designOf({ formulation, layers, dimensions, spin, training }: FitPlan): CollisionDesign {
  const outline: Outline = {
    layers: [...layers],
    dimensions,
    spin,
    speeds: rangeOf(training.map((sample) => Math.abs(frameOf(sample, { dimensions, spin }).closing))),
    masses: rangeOf(training.flatMap(({ masses }) => masses).filter(Number.isFinite)),
    radii: rangeOf(training.flatMap(({ radii }) => radii)),
  };
  return formulation === 'contact' ? contactDesign(outline, training) : worldDesign(outline, training);
}

export const objectiveOf = (design: CollisionDesign, samples: readonly CollisionSample[]): Objective =>
  design.formulation === 'contact' ? contactObjective(design, samples) : worldObjective(design, samples);

/** One fit, an epoch at a time. */
class CollisionFit {
  private readonly plan: FitPlan;
  private readonly design: CollisionDesign;
  private readonly descent: LevenbergMarquardt;

  constructor(equations: NormalEquations, plan: FitPlan, saved?: DescentState) {
    const { training, heldOut, seed, epochs = DEFAULT_EPOCHS } = plan;
    const design = designOf(plan);
    const network = networkOf(design);
    const random = new Random(seed, WEIGHTS_STREAM);
    const prior =
      design.formulation === 'contact'
        ? { start: contactStart(design, training, random), freedom: training.length < ENOUGH_FOR_A_CURVE ? 0 : 1 }
        : { start: network.start(random), freedom: Infinity };
    const data = {
      training: objectiveOf(design, training),
      heldOut: heldOut.length > 0 ? objectiveOf(design, heldOut) : undefined,
    };
    this.plan = plan;
    this.design = design;
    this.descent = new LevenbergMarquardt(equations, { network, epochs, ...prior, ...data }, saved);
  }

  /** Does one epoch, or gives undefined when the fit is over. */
  advance(): EpochLosses | undefined {
    return this.descent.advance();
  }

  /** All that is needed, with the same plan, to go on to the same bits. */
  state(): DescentState {
    return this.descent.state();
  }

  /** The model that has done best so far. Its errors are on the held-out collisions, and null if there are none. */
  model(): TrainedModel {
    const { design, plan } = this;
    const weights = this.state().arrays.best;
    const errors = plan.heldOut.length > 0 ? meanErrors(lawOf(design, weights), plan.heldOut) : undefined;
    const scores = {
      velocityError: errors?.velocity ?? null,
      positionError: errors?.position ?? null,
      samples: { training: plan.training.length, heldOut: plan.heldOut.length },
    };
    return { kind: 'collision-model', recipe: {}, design: structuredClone(design), weights, scores };
  }
}

/** Loading the kernels is the only step that must be awaited. It needs no disposing. */
export interface Fitter {
  start(plan: FitPlan, saved?: DescentState): CollisionFit;
  /** Runs a fit to its end. */
  fit(plan: FitPlan): TrainedModel;
}

export async function openFitter(): Promise<Fitter> {
  const equations = await NormalEquations.start();
  return {
    start: (plan, saved) => new CollisionFit(equations, plan, saved),
    fit(plan) {
      const fit = new CollisionFit(equations, plan);
      while (fit.advance());
      return fit.model();
    },
  };
}
