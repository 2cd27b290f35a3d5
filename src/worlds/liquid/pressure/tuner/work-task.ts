// The task that solves a recorded problem with each of several tuners, and counts the work.
import { Team } from '../../../../compute/team.ts';
import { log } from '../../../../core/exponential.ts';
import { clamp } from '../../../../core/numbers.ts';
import type { Task } from '../../../../core/task.ts';
import type { Vec3 } from '../../../../core/vector.ts';
import { type Packed, unpack } from '../../../../learn/packing.ts';
import { BINARIES, type Kernels } from '../../kernels.generated.ts';
import { productOf } from '../../tank.ts';
import { ConjugateGradients } from '../conjugate-gradients.ts';
import { Multigrid } from '../multigrid.ts';
import { writeField } from '../network/problem.ts';
import { type Outcome, reserveLevel } from '../solver.ts';
import { PLAIN_TUNING, type Tuning } from '../tuning.ts';
import { censusOf } from './tuned-solver.ts';
import { Tuner, type TunerDesign } from './tuner.ts';

/** The part of a recorded problem that the multigrid reads. */
export type Equations = { counts: Vec3 } & Record<'coupling' | 'leak' | 'source' | 'guess', Packed>;

type WorkSetup = {
  design: TunerDesign;
  tolerance: number;
  problems: Equations[];
};

export interface WorkInput {
  problem: number;
  /** The weights of each tuner. `null` stands for the plain multigrid. */
  tuners: (number[] | null)[];
}

// Work is counted in stages of the smoother on the finest level. The figures are rough ratios of the kernels' times.
const SET_UP = 5;
const VECTOR_OPERATIONS = 3;
const TRANSFERS = 1;
/** A level has an eighth of the cells of the one before, in shorter rows. */
const COARSER = 0.18;
const LEVELS_THAT_COUNT = 4;
const MOST_ITERATIONS = 20;

function workOf(tuning: Tuning, { iterations, residual }: Outcome, tolerance: number): number {
  let cycle = 0;
  for (let depth = LEVELS_THAT_COUNT - 1; depth >= 0; depth--)
    cycle = 2 * tuning[Math.min(depth, tuning.length - 1)].stages.length + TRANSFERS + COARSER * cycle;
  // Whole iterations would hide a small gain, so they are scaled to end exactly on the tolerance. Half is the overshoot.
  const needed = (iterations * log(tolerance)) / log(Number.isNaN(residual) ? 0.5 : clamp(residual, 1e-12, 0.5));
  return SET_UP + (needed + 0.5) * (cycle + VECTOR_OPERATIONS);
}

export const workTask: Task<WorkSetup, WorkInput, number[]> = async ({ design, tolerance, problems }) => {
  const team = await Team.start<Kernels>(BINARIES, 1);
  const { heap } = team;
  const start = heap.size;
  const unpacked = new Map<Packed, Float32Array>();
  const arrayOf = (packed: Packed): Float32Array => {
    const values = unpacked.get(packed) ?? (unpack(packed) as Float32Array);
    unpacked.set(packed, values);
    return values;
  };
  return {
    evaluate({ problem, tuners }) {
      const { counts, coupling, leak, source, guess } = problems[problem];
      heap.u8(start, heap.size - start).fill(0);
      heap.size = start;
      const level = reserveLevel(heap, counts);
      const { block } = level;
      const multigrid = new Multigrid(team, level);
      const gradients = new ConjugateGradients(team, level, multigrid);
      const [x, b, first, tallies] = [block.reserve(), block.reserve(), block.reserve(), block.reserveTallies()];
      heap.commit();

      const write = (field: number, values: Float32Array): void =>
        writeField(block, { origin: [0, 0, 0], counts }, field, values);
      for (const axis of [0, 1, 2])
        write(level.coupling + axis * block.field, arrayOf(coupling).subarray(axis * productOf(counts)));
      write(level.leak, arrayOf(leak));
      write(b, arrayOf(source));
      write(first, arrayOf(guess));
      team.alone.finishLevel(level.nz, level.address);
      const census = censusOf(team, level, tallies);

      return tuners.map((weights) => {
        const tuning = weights ? new Tuner(design, weights).tuningFor(census) : PLAIN_TUNING;
        block.view(x).set(block.view(first));
        multigrid.prepare(() => tuning);
        return workOf(tuning, gradients.solve(x, b, { tolerance, maxIterations: MOST_ITERATIONS }), tolerance);
      });
    },
    dispose: () => team.dispose(),
  };
};
