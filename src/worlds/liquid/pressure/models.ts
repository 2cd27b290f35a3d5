// The trained models behind each value of a scene's `pressure.solver`.
import { badInput, locate } from '../../../core/errors.ts';
import type { TrainedModel } from '../../../core/trained.ts';
import type { WorldContext } from '../../../core/world.ts';
import type { LiquidScene } from '../schema.ts';
import type { NetworkModel } from './network/blueprint.ts';
import type { Tuner } from './tuner/tuner.ts';

interface Models {
  network?: NetworkModel;
  tuner?: Tuner;
}

async function check(model: TrainedModel): Promise<Models> {
  if (model.kind === 'multigrid-tuner') return { tuner: (await import('./tuner/tuner.ts')).checkTuner(model) };
  return { network: (await import('./network/blueprint.ts')).checkNetwork(model) };
}

async function load({ solver, model }: LiquidScene['pressure'], { loadTrained }: WorldContext): Promise<Models> {
  if (solver === 'multigrid') {
    if (model === undefined) return {};
    throw badInput(
      '"multigrid" uses no model. Set "pressure.solver" to "hybrid" or "network", or leave the model out.',
    );
  }
  if (model !== undefined)
    return loadTrained(
      model,
      solver === 'hybrid' ? ['multigrid-tuner', 'pressure-network'] : ['pressure-network'],
      check,
    );
  if (solver === 'hybrid') return { tuner: await (await import('./hybrid.ts')).shippedTuner() };
  return { network: await (await import('./network/kit.ts')).shippedNetwork() };
}

/** The model that the scene names, or else the shipped one. */
export const loadModels = (settings: LiquidScene['pressure'], context: WorldContext): Promise<Models> =>
  load(settings, context).catch((error) => Promise.reject(locate(error, { place: 'pressure.model' })));
