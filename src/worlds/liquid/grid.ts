import type { Fields, Heap } from '../../compute/heap.ts';
import type { Team } from '../../compute/team.ts';
import type { Vec3 } from '../../core/vector.ts';
import { Block } from './block.ts';
import { GRID, type Kernels } from './kernels.generated.ts';
import type { Tank } from './tank.ts';

export type LiquidTeam = Team<Kernels>;

/** The staggered grid. kernels/structs.ts says what each field holds and which stage fills it. */
export type Grid = Readonly<Fields<typeof GRID> & { address: number; block: Block }>;

/** One step of the solver, in cells and seconds. */
export interface Step {
  /** When it starts and ends. */
  time: number;
  end: number;
  dt: number;
  /** The velocity that gravity adds. */
  kick: Vec3;
  /** The share of its own velocity that the liquid keeps, rather than taking it from the grid. */
  keep: number;
  /** How far the fastest liquid is expected to go. */
  travel: number;
  /** The furthest that any obstacle goes. */
  solidTravel: number;
}

/** As in kernels/cells.ts. */
const BATCH = 4096;

export function reserveGrid(heap: Heap, { counts, extent }: Tank): Grid {
  const block = new Block(heap, counts);
  const [nx, ny, nz] = counts;
  const { row, slab, field } = block;
  const struct = heap.struct(GRID, {
    size: extent,
    nx,
    ny,
    nz,
    row,
    slab,
    field,
    solid: block.reserve(),
    eighths: block.reserve(1, 8),
    room: block.reserve(),
    open: block.reserve(3),
    wallFlux: block.reserve(3),
    mass: block.reserve(),
    fill: block.reserve(),
    phi: block.reserve(),
    velocity: block.reserve(3),
    flow: block.reserve(3, 8),
    known: block.reserve(3, 1),
    inflow: block.reserve(),
    pressure: block.reserve(),
    excess: block.reserve(),
    relief: block.reserve(),
    tallies: block.reserveTallies(),
    batches: heap.reserve(BATCH * nz),
  });
  return { ...struct, block };
}
