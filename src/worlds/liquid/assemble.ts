import { Team } from '../../compute/team.ts';
import { badInput } from '../../core/errors.ts';
import { brief } from '../../core/numbers.ts';
import { subtract } from '../../core/vector.ts';
import type { WorldContext } from '../../core/world.ts';
import type { Carrier } from './carrier.ts';
import { FlipCarrier } from './flip-carrier.ts';
import { drainForm, liquidForm, obstacleForm } from './forms.ts';
import { type Grid, type LiquidTeam, reserveGrid } from './grid.ts';
import { BINARIES, type Kernels } from './kernels.generated.ts';
import { LevelSetCarrier } from './level-set-carrier.ts';
import { checkTankFits } from './memory.ts';
import { Nozzle } from './nozzle.ts';
import { BYTES_PER_PARTICLE, PARTICLES_PER_CELL } from './particles.ts';
import { Plumbing } from './plumbing.ts';
import type { SolverKit } from './pressure/solver.ts';
import { MULTIGRID, openSolver } from './pressure/solvers.ts';
import { Projection } from './projection.ts';
import type { LiquidScene } from './schema.ts';
import { resolveSetting, roughVolume, type Setting, sidesInTank } from './setting.ts';
import { ShapeTable } from './shape-table.ts';
import { Solids } from './solids.ts';
import type { SolverParts } from './solver.ts';
import { Surfacer } from './surface/surfacer.ts';
import { productOf } from './tank.ts';

export interface Assembly extends SolverParts {
  team: LiquidTeam;
  grid: Grid;
  nozzles: Nozzle[];
  surfacer: Surfacer;
  /** Bytes reserved, the pressure solver's own included. */
  bytes(): number;
  /** Ends the threads, the pressure solver's own included. */
  dispose(): void;
}

/** Lays a scene out in memory, checks that it fits, and fills in its state at time 0. */
export async function assemble(scene: LiquidScene, context: WorldContext): Promise<Assembly> {
  const setting = await resolveSetting(scene, context);
  return assembleSetting(setting, context, await openSolver(scene.pressure, context));
}

export async function assembleSetting(setting: Setting, context: WorldContext, kit = MULTIGRID): Promise<Assembly> {
  let team: LiquidTeam | undefined;
  try {
    team = await Team.start<Kernels>(BINARIES, context.threads);
    return assembleOn(team, setting, context, kit);
  } catch (error) {
    team?.dispose();
    kit.dispose?.();
    throw error;
  }
}

export function assembleOn(
  team: LiquidTeam,
  setting: Setting,
  { memoryLimit, warn }: WorldContext,
  kit: SolverKit = MULTIGRID,
): Assembly {
  const { scene, tank } = setting;
  const { heap } = team;
  const nozzles = setting.inflows.map((_, index) => new Nozzle(setting, index));
  // With a drain, there is no telling how much of what is poured will stay.
  const poured = scene.outflows.length > 0 ? 0 : nozzles.reduce((sum, each) => sum + each.dropsBy(scene.duration), 0);
  const bytes = (): number => heap.size + (kit.bytes?.() ?? 0);
  const checkRoom = (particles: number): void => {
    const most = Math.min(particles + poured, PARTICLES_PER_CELL * productOf(tank.counts));
    checkTankFits(setting, bytes() + (scene.method === 'flip' ? BYTES_PER_PARTICLE * most : 0), memoryLimit);
  };

  const grid = reserveGrid(heap, tank);
  const [obstacles, bodies, drains] = [0, 1, 2].map(() => new ShapeTable(heap, tank));
  const projection = new Projection(team, grid, obstacles, scene.pressure, kit);
  const surfacer = new Surfacer(team, grid, obstacles, setting, warn);
  const carrier: Carrier =
    scene.method === 'flip'
      ? new FlipCarrier(team, grid, obstacles, setting)
      : new LevelSetCarrier(team, grid, obstacles);
  checkRoom(PARTICLES_PER_CELL * roughVolume(setting));

  obstacles.load(setting.obstacles.map((obstacle) => obstacleForm(obstacle, tank)));
  bodies.load(setting.liquid.map(({ shape, spec }) => liquidForm(shape, spec.velocity, tank)));
  drains.load(setting.outflows.map(({ shape }) => drainForm(shape, tank)));
  const solids = new Solids(team, grid, obstacles);
  carrier.seed(bodies, checkRoom);
  if (setting.liquid.length > 0 && nozzles.length === 0 && !(carrier.volume > 0)) throw noLiquid(setting);

  const plumbing = new Plumbing(setting, nozzles, drains, nozzles.length > 0 ? solids.freeVolume() : 0, warn);
  const dispose = (): void => {
    team.dispose();
    kit.dispose?.();
  };
  return { team, grid, setting, obstacles, solids, carrier, projection, plumbing, nozzles, surfacer, bytes, dispose };
}

function noLiquid({ liquid, obstacles, scene, tank }: Setting): Error {
  const inTank = liquid.filter(({ bounds }) => Math.min(...sidesInTank(bounds, scene)) > 0);
  const isThin = inTank.every(({ bounds }) => Math.min(...subtract(bounds.max, bounds.min)) < tank.cell);
  let cause = `is thinner than a cell, which is ${brief(tank.cell)} m. Enlarge it, or raise "resolution".`;
  if (inTank.length === 0) cause = 'has no volume inside the tank. Move or enlarge it, or change "size".';
  else if (!isThin && obstacles.length > 0)
    cause = 'is all inside obstacles. Move it, or give an obstacle that is to hold it "hollow": true.';
  else if (!isThin) cause = 'encloses nothing. Give a mesh that goes round a volume.';
  return badInput(cause, { place: liquid.length === 1 ? 'liquid[0]' : 'liquid' });
}
