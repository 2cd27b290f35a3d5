import { byAxis } from '../../../core/vector.ts';
import type { LiquidTeam } from '../grid.ts';
import type { Kernels } from '../kernels.generated.ts';
import { productOf } from '../tank.ts';
import type { Preconditioner } from './conjugate-gradients.ts';
import { type Level, reserveLevel } from './solver.ts';

/** Red-black sweeps before and after each coarser level. One, three and a W-cycle all take longer to converge. */
const SWEEPS = 2;
const OVER_RELAXATION = 1.2;
/** On fewer cells than this, handing out the work takes longer than doing it. */
const WORTH_SHARING = 20_000;

interface Rung {
  level: Level;
  planes: number;
  run: Kernels;
  /** The level's unknowns and right-hand side. The finest has the caller's. */
  x: number;
  b: number;
}

/** One symmetric multigrid V-cycle, down to a single cell. See kernels/multigrid.ts. */
export class Multigrid implements Preconditioner {
  private readonly rungs: Rung[] = [];

  constructor(team: LiquidTeam, finest: Level) {
    for (let level = finest; ; ) {
      const { block } = level;
      const cells = productOf(block.counts);
      const [x, b] = level === finest ? [0, 0] : [block.reserve(), block.reserve()];
      this.rungs.push({
        level,
        planes: block.counts[2],
        run: cells > WORTH_SHARING ? team.together : team.alone,
        x,
        b,
      });
      if (cells === 1) break;
      const halved = byAxis((axis) => Math.ceil(block.counts[axis] / 2));
      level = reserveLevel(team.heap, halved);
    }
  }

  prepare(): void {
    this.rungs.forEach(({ level, planes, run }, depth) => {
      run.finishLevel(planes, level.address);
      const coarse = this.rungs[depth + 1];
      if (coarse) run.coarsen(coarse.planes, level.address, coarse.level.address, planes);
    });
  }

  apply(x: number, b: number): void {
    this.cycle(0, x, b);
  }

  private cycle(depth: number, x: number, b: number): void {
    const { level, planes, run } = this.rungs[depth];
    const coarse = this.rungs[depth + 1];
    run.relaxFromZero(planes, level.address, x, b, coarse ? OVER_RELAXATION : 1);
    if (!coarse) return;
    for (let half = 1; half < 2 * SWEEPS; half++) run.relax(planes, level.address, x, b, OVER_RELAXATION, half % 2);
    run.restrictResidual(coarse.planes, level.address, coarse.level.address, planes, x, b, coarse.b);
    this.cycle(depth + 1, coarse.x, coarse.b);
    run.prolong(planes, level.address, coarse.level.address, x, coarse.x);
    for (let half = 2 * SWEEPS - 1; half >= 0; half--)
      run.relax(planes, level.address, x, b, OVER_RELAXATION, half % 2);
  }
}
