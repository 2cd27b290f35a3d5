import { byAxis } from '../../../core/vector.ts';
import type { LiquidTeam } from '../grid.ts';
import type { Kernels } from '../kernels.generated.ts';
import { productOf } from '../tank.ts';
import type { Preconditioner } from './conjugate-gradients.ts';
import { type Level, reserveLevel } from './solver.ts';

/** On fewer cells than this, handing out the work takes longer than doing it. */
const WORTH_SHARING = 20_000;
const SLABS_PER_THREAD = 2;
const LEAST_SLAB_PLANES = 8;

interface Rung {
  level: Level;
  run: Kernels;
  slabs: number;
  /** The level's unknowns and right-hand side. The finest has the caller's. */
  x: number;
  b: number;
}

/** One symmetric multigrid V-cycle, down to a single cell. See kernels/multigrid.ts and kernels/smooth.ts. */
export class Multigrid implements Preconditioner {
  private readonly rungs: Rung[] = [];

  constructor(team: LiquidTeam, finest: Level) {
    for (let level = finest; ; ) {
      const { block } = level;
      const cells = productOf(block.counts);
      const isShared = team.threads > 1 && cells > WORTH_SHARING;
      const slabs = isShared ? Math.min(SLABS_PER_THREAD * team.threads, Math.floor(level.nz / LEAST_SLAB_PLANES)) : 1;
      const [x, b] = level === finest ? [0, 0] : [block.reserve(), block.reserve()];
      this.rungs.push({ level, run: isShared ? team.together : team.alone, slabs: Math.max(1, slabs), x, b });
      if (cells === 1) break;
      const halved = byAxis((axis) => Math.ceil(block.counts[axis] / 2));
      level = reserveLevel(team.heap, halved);
    }
  }

  prepare(): void {
    this.rungs.forEach(({ level, run }, depth) => {
      run.finishLevel(level.nz, level.address);
      const coarse = this.rungs[depth + 1]?.level;
      if (coarse) run.coarsen(coarse.nz, level.address, coarse.address);
    });
  }

  apply(x: number, b: number): void {
    this.cycle(0, x, b);
  }

  private cycle(depth: number, x: number, b: number): void {
    const { level, run, slabs } = this.rungs[depth];
    const coarse = this.rungs[depth + 1];
    const smooth = (down: number): void => {
      run.smoothSlabs(slabs, level.address, x, b, slabs, down);
      run.smoothSeams(slabs - 1, level.address, x, b, slabs, down);
    };
    smooth(1);
    if (coarse) {
      run.restrictResidual(coarse.level.nz, level.address, coarse.level.address, x, b, coarse.b);
      this.cycle(depth + 1, coarse.x, coarse.b);
      run.prolong(level.nz, level.address, coarse.level.address, x, coarse.x);
    }
    smooth(0);
  }
}
