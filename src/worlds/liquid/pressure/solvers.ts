import type { LiquidTeam } from '../grid.ts';
import type { LiquidScene } from '../schema.ts';
import { ConjugateGradients } from './conjugate-gradients.ts';
import { Multigrid } from './multigrid.ts';
import type { Level, PressureSolver } from './solver.ts';

type Maker = (team: LiquidTeam, level: Level) => PressureSolver;

/** Each value of a scene's `pressure.solver`. A maker may reserve memory, but not yet use it. */
export const SOLVERS: Record<LiquidScene['pressure']['solver'], Maker> = {
  multigrid: (team, level) => new ConjugateGradients(team, level, new Multigrid(team, level)),
};
