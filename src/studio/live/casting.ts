// Starts the runs that a scene and the user's choices call for.

import { isInterrupt } from '../../core/errors.ts';
import type { Scene } from '../../worlds/kinds.ts';
import type { Draft } from '../document.ts';
import { Engine } from '../engine/engine.ts';
import { type Device, gpuOffer } from './device.ts';
import { draftScene, fullScene } from './quality.ts';
import { FITTED, type Rival, withRival } from './rivals.ts';
import { LiveSimulation } from './simulation.ts';
import type { Moment, RunFacts, Script } from './types.ts';

/** Scenes and their lighter versions have the same law, and so can share a model. */
const fitted = new WeakMap<Draft, Uint8Array>();

export interface Brief {
  draft: Draft;
  isLight: boolean;
  device: Device;
  hasPaddle: boolean;
  /** With one there are two runs: the exact one, and then this. */
  rival?: Rival;
}

export interface Cast {
  simulations: LiveSimulation[];
  facts: RunFacts;
  moments: Moment[];
  /** Whether the scene has been lightened. */
  isLight: boolean;
}

export class Casting {
  private readonly fitter = new Engine('live');
  private simulations: LiveSimulation[] = [];

  /** `tell` is told what is being waited for. After `stop`, this rejects as 'interrupted'. */
  async start({ draft, isLight, device, hasPaddle, rival }: Brief, tell: (waiting: string) => void): Promise<Cast> {
    const startOn = async (given: Scene, isLight: boolean): Promise<Cast> => {
      const scene = given.kind === 'liquid' ? { ...given, device } : given;
      this.stop();
      const { files } = draft;
      const scripts: Script[] = [{ scene: rival ? withRival(scene) : scene, files, hasPaddle }];
      if (rival?.isFitted && !fitted.has(draft)) {
        tell('Fitting a model to this scene’s hits');
        fitted.set(draft, await this.fitter.call('fitModel', scripts[0]));
        this.fitter.reset();
      }
      const model = rival?.isFitted && fitted.get(draft);
      if (rival)
        scripts.push({
          scene: withRival(scene, rival),
          files: model ? { ...files, [FITTED]: model } : files,
          hasPaddle,
        });
      tell('Setting up');
      // They are used again, so that their canvases and their shaders last.
      const simulations = scripts.map((_, at) => this.simulations[at] ?? new LiveSimulation());
      this.simulations = simulations;
      const runs = await Promise.all(simulations.map((simulation, at) => simulation.start(scripts[at])));
      return { simulations, facts: runs[0].facts, moments: runs.map(({ first }) => first), isLight };
    };
    const light = isLight && draftScene(draft, device === 'gpu' && gpuOffer.peek() === 'hardware');
    if (!light) return startOn(fullScene(draft), false);
    // A thin body of liquid, or a small box of pins, may fall between the coarser cells.
    return startOn(light, true).catch((error) =>
      isInterrupt(error) ? Promise.reject(error) : startOn(fullScene(draft), false),
    );
  }

  stop(): void {
    this.fitter.reset();
    for (const simulation of this.simulations) simulation.stop();
  }
}
