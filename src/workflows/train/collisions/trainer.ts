import * as z from 'zod';
import { mean } from '../../../core/numbers.ts';
import { openFitter } from '../../../learn/collisions/fit.ts';
import { checkCollisionModel, openCollisionModel } from '../../../learn/collisions/model.ts';
import type { DescentState } from '../../../learn/levenberg-marquardt.ts';
import { misfit, type Trainer, type TrainingState } from '../trainer.ts';
import { planFit } from './data.ts';
import { coefficientsAt, impliedCoefficients, panelsOf } from './findings.ts';
import { lawToOnnx } from './onnx.ts';
import { type CollisionRecipe, collisionRecipeSchema } from './recipe.ts';

function checkDescent(saved: TrainingState, count: number): DescentState {
  const weights = z.instanceof(Float64Array).refine(({ length }) => length === count);
  const values = z.object({
    epoch: z.int().min(0),
    bestEpoch: z.int().min(0),
    bestLoss: z.number(),
    damping: z.number().positive(),
    settled: z.boolean(),
  });
  const { data } = z.object({ values, arrays: z.object({ weights, best: weights }) }).safeParse(saved);
  if (!data) throw misfit();
  return data;
}

export const collisionTrainer: Trainer<CollisionRecipe> = {
  schema: collisionRecipeSchema,

  async open(recipe, context, saved) {
    const { plan, facts } = await planFit(recipe, context);
    const fitter = await openFitter();
    const fit = fitter.start(plan, saved && checkDescent(saved, fitter.start(plan).state().arrays.weights.length));
    return {
      epochs: recipe.epochs,
      loss: 'root mean square of the scaled errors',
      async advance() {
        const losses = fit.advance();
        return losses && plan.heldOut.length === 0 ? { ...losses, validation: Number.NaN } : losses;
      },
      state: () => fit.state(),
      best: () => fit.model(),
      async conclude() {
        const model = openCollisionModel(fit.model());
        const scores = { ...impliedCoefficients(model, plan), ...(facts && { tracks: facts }) };
        return { scores, panels: panelsOf(model, plan) };
      },
      dispose() {},
    };
  },

  describe(trained) {
    const model = openCollisionModel(trained);
    const { law: _, ...outline } = model;
    return { ...outline, midway: coefficientsAt(model, mean(model.speeds) || 1) };
  },

  toOnnx(model) {
    const { design, weights } = checkCollisionModel(model);
    return lawToOnnx(design, weights);
  },
};
