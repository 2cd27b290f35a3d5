import { GambolError } from '../../core/errors.ts';
import type { Keeper } from '../../core/keeper.ts';
import { brief } from '../../core/numbers.ts';
import { length, scale } from '../../core/vector.ts';
import type { Grid, LiquidTeam, Step } from './grid.ts';
import { type Level, type PressureSolver, reserveLevel, type SolverKit } from './pressure/solver.ts';
import type { LiquidScene } from './schema.ts';
import type { ShapeTable } from './shape-table.ts';

/** Liquid falls from a ceiling that pulls on it with more than the weight of this many cells of it. */
const MOST_SUCTION = 0.25;
export const MOST_LAYERS = 8;

/** The layers of faces that carry the flow at least `reach` cells beyond where the liquid goes. */
export const layersFor = ({ travel }: Step, reach: number): number =>
  Math.min(MOST_LAYERS, reach + Math.ceil(travel / 2));

export const notConverged = (
  residual: number,
  iterations: number,
  { tolerance }: LiquidScene['pressure'],
): GambolError =>
  new GambolError(
    'failed',
    `the pressure solve left a residual of ${brief(residual)} after ${iterations} ` +
      `${iterations === 1 ? 'iteration' : 'iterations'}, and needs ${tolerance}. ` +
      'Raise "pressure.maxIterations" or "pressure.tolerance".',
  );

export const notANumber = (): GambolError =>
  new GambolError(
    'failed',
    'a speed in the liquid is no longer a number. Check the scene for extreme values, or take shorter steps ' +
      '(lower "cfl", or raise "substeps").',
  );

/** The stages on the grid, which both methods share. They turn `Grid.velocity` into `Grid.flow`. */
export class Projection {
  /** Over all steps so far. */
  readonly work = { iterations: 0, mostIterations: 0, worstResidual: 0, solves: 0, residualSum: 0 };
  private readonly team: LiquidTeam;
  private readonly grid: Grid;
  private readonly solids: ShapeTable;
  private readonly settings: LiquidScene['pressure'];
  private readonly level: Level;
  private readonly solver: PressureSolver;
  /** Up to here the heap holds the grid and the solver's fields. */
  private readonly heapEnd: number;
  private lastKick = 0;

  constructor(team: LiquidTeam, grid: Grid, solids: ShapeTable, settings: LiquidScene['pressure'], kit: SolverKit) {
    this.team = team;
    this.grid = grid;
    this.solids = solids;
    this.settings = settings;
    this.level = reserveLevel(team.heap, grid.block.counts);
    this.solver = kit.make(team, this.level, grid);
    this.heapEnd = team.heap.size;
  }

  addGravity({ kick }: Step): void {
    this.team.together.accelerate(this.grid.nz + 1, this.grid.address, ...kick);
  }

  /** With `relieve`, the flow also carries liquid out of cells that hold too much of it. */
  makeIncompressible({ kick, keep, dt }: Step, relieve: boolean): void {
    const { nz, address, block, tallies, relief, excess } = this.grid;
    const run = this.team.together;
    const weight = length(kick);
    this.solvePressure(this.lastKick > 0 ? weight / this.lastKick : 1);
    this.lastKick = weight;
    if (weight > 0) {
      run.releaseCeilings(nz, address, ...scale(kick, 1 / weight), MOST_SUCTION * weight);
      if (block.sum(tallies) > 0) this.solvePressure(1);
    }
    if (relieve) this.solver.estimate(relief, excess);
    run.project(nz + 1, address, ...kick, keep, dt);
  }

  /** Carries the flow at least `reach` cells into the air and the walls, and makes it slip along the walls. */
  extendFlow(step: Step, reach: number): void {
    const { kick, keep, dt } = step;
    const { nz, address } = this.grid;
    const run = this.team.together;
    const layers = layersFor(step, reach);
    for (let layer = 1; layer <= layers; layer++) run.extrapolateLayer(nz + 1, address, layer);
    run.slipOnTank(nz, address, ...kick, keep);
    if (this.solids.count === 0) return;
    run.findSlip(nz, address, this.solids.address, this.solids.count, dt);
    run.applySlip(nz, address, keep, dt);
  }

  /** Adds solves to `work`. */
  record({ solves, iterations, mostIterations, residualSum, worstResidual }: Projection['work']): void {
    const { work } = this;
    work.solves += solves;
    work.residualSum += residualSum;
    work.iterations += iterations;
    work.mostIterations = Math.max(work.mostIterations, mostIterations);
    work.worstResidual = Math.max(work.worstResidual, worstResidual);
  }

  keepState(keeper: Keeper): void {
    this.team.heap.keepState(keeper, this.heapEnd);
    this.lastKick = keeper.value(this.lastKick);
    Object.assign(this.work, keeper.value(this.work));
    this.solver.keepState?.(keeper);
  }

  /** The first guess is the last pressure times `rescale`. */
  private solvePressure(rescale: number): void {
    const { nz, address, block, tallies, pressure, inflow, flow } = this.grid;
    this.team.together.buildSystem(nz, address, this.level.address, rescale);
    if (this.solids.count > 0 || block.sum(tallies) === 0) {
      this.team.together.markVented(nz, address, this.level.address);
      this.team.alone.groundSealedBodies(nz, address, this.level.address, flow);
    }
    this.solver.prepare();

    const { iterations, residual, converged } = this.solver.solve(pressure, inflow, this.settings);
    if (!Number.isFinite(residual)) throw notANumber();
    if (!converged && !this.solver.unchecked) throw notConverged(residual, iterations, this.settings);
    this.record({ solves: 1, iterations, mostIterations: iterations, residualSum: residual, worstResidual: residual });
  }
}
