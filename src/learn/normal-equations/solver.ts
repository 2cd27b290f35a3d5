import { Team } from '../../compute/team.ts';
import { borrow, gramOfColumns, gramOfRows, padded } from './gram.ts';
import { type Jacobian, multiply, multiplyTransposed } from './jacobian.ts';
import { BINARIES, type Kernels } from './kernels.generated.ts';

/** Gives the step d that makes |r + J d|² + `damping` |d − `centre`|² least. It is NaN if `damping` is too small. */
type DampedSolve = (damping: number, centre: Float64Array) => Float64Array;

/** Solves damped least-squares problems, on one thread. Any number of fits may share one. */
export class NormalEquations {
  private readonly team: Team<Kernels>;

  static async start(): Promise<NormalEquations> {
    return new NormalEquations(await Team.start<Kernels>(BINARIES, 1));
  }

  private constructor(team: Team<Kernels>) {
    this.team = team;
  }

  /** Forms JᵀJ, or J Jᵀ when there are fewer residuals than weights, once for all the dampings that are tried. */
  prepare(jacobian: Jacobian, residuals: Float64Array): DampedSolve {
    const dual = residuals.length < jacobian.weights;
    const size = padded(dual ? residuals.length : jacobian.weights);
    const gram = new Float64Array(size * size);
    (dual ? gramOfRows : gramOfColumns)(this.team, jacobian, gram, size);
    if (dual)
      return (damping, centre) => {
        const left = multiply(jacobian, centre).map((change, row) => residuals[row] + change);
        const back = multiplyTransposed(jacobian, this.solve(gram, damping, left));
        return centre.map((value, weight) => value - back[weight]);
      };
    const gradient = multiplyTransposed(jacobian, residuals);
    return (damping, centre) => {
      const side = centre.map((value, weight) => damping * value - gradient[weight]);
      return this.solve(gram, damping, side);
    };
  }

  private solve(gram: Float64Array, damping: number, side: Float64Array): Float64Array {
    const { heap, alone } = this.team;
    const size = padded(side.length);
    const [matrix, unknowns] = borrow(this.team, [gram.length, size]);
    const damped = heap.f64(matrix, gram.length);
    damped.set(gram);
    for (let row = 0; row < size; row++) damped[row * size + row] += row < side.length ? damping : 1;
    heap.f64(unknowns, size).set(side);
    alone.factor(1, matrix, size);
    alone.substitute(1, matrix, size, unknowns);
    return heap.f64(unknowns, side.length).slice();
  }
}
