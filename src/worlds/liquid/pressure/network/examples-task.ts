// The task that plays random scenes, and keeps some of the pressure solves of each with their exact answers.
import { Team } from '../../../../compute/team.ts';
import { GambolError } from '../../../../core/errors.ts';
import { times } from '../../../../core/numbers.ts';
import type { Task } from '../../../../core/task.ts';
import type { Weights } from '../../../../core/trained.ts';
import { ConvEngine } from '../../../../learn/conv/engine.ts';
import { type Packed, unpack } from '../../../../learn/packing.ts';
import { assembleOn } from '../../assemble.ts';
import { BINARIES, type Kernels } from '../../kernels.generated.ts';
import { resolveSetting } from '../../setting.ts';
import { LiquidWorld } from '../../world.ts';
import { MULTIGRID } from '../solvers.ts';
import { checkNetwork } from './blueprint.ts';
import { networkKitOn } from './kit.ts';
import { NO_FILES } from './no-files.ts';
import { type PackedProblem, packProblem } from './problem.ts';
import { randomScene, type SceneRanges } from './random-scene.ts';
import { Recorder } from './recorder.ts';

export interface ExamplesSetup extends SceneRanges {
  /** Scenes are numbered from 0 up to this. */
  scenes: number;
  /** The most to keep from each, evenly spread in time. The first is the cold start. */
  problemsPerScene: number;
}

type ExamplesInput = {
  scene: number;
  /** A network to play it with, in place of the exact solve. */
  network?: { design: unknown; weights: Packed };
};

export const examplesTask: Task<ExamplesSetup, ExamplesInput, PackedProblem[]> = async (setup) => {
  const settings = await Promise.all(times(setup.scenes, (n) => resolveSetting(randomScene(setup, n), NO_FILES)));
  const team = await Team.start<Kernels>(BINARIES, 1);
  const engine = await ConvEngine.start(1);
  const start = team.heap.size;
  return {
    evaluate({ scene, network }) {
      team.heap.commit();
      team.heap.u8(start, team.heap.memory.buffer.byteLength - start).fill(0);
      team.heap.size = start;
      const model = network && checkNetwork({ ...network, weights: unpack(network.weights) as Weights });
      const recorder = new Recorder(model ? networkKitOn(engine, model) : MULTIGRID);
      try {
        const world = new LiquidWorld(assembleOn(team, settings[scene], NO_FILES, recorder));
        const { duration, problemsPerScene } = setup;
        for (let n = 0; n < problemsPerScene; n++) {
          while (world.time < (duration * n) / problemsPerScene) world.step();
          recorder.wanted = n % 3 === 2 && settings[scene].scene.method === 'flip' ? 'density' : 'pressure';
          world.step();
        }
      } catch (error) {
        // Chance may bury all the liquid in obstacles, and a young network may wreck its scene.
        if (!(error instanceof GambolError)) throw error;
      }
      return recorder.problems.map(packProblem);
    },
    dispose() {
      team.dispose();
      engine.dispose();
    },
  };
};
