// Metropolis–Hastings and the swap of parallel tempering, for states of any shape. At temperature T a chain visits
// each state in proportion to prior(state) · exp(−cost / T).
import { log } from '../../core/exponential.ts';
import type { Random } from '../../core/random.ts';

interface Costed {
  cost: number;
}

export interface Proposal<State> {
  state: State;
  /** For a move from x to y, the logarithm of prior(y) q(x | y) / (prior(x) q(y | x)). */
  logRatio: number;
}

const accepts = (logChance: number, random: Random): boolean => logChance >= 0 || log(random.uniform()) < logChance;

/** The chain's next state: the proposed one, or else the same again. */
export function nextState<State extends Costed>(
  current: State,
  { state, logRatio }: Proposal<State>,
  temperature: number,
  random: Random,
): State {
  return accepts(logRatio + (current.cost - state.cost) / temperature, random) ? state : current;
}

/** Whether two chains trade states. Their priors are the same, and cancel. */
export function swaps(a: Costed, aTemperature: number, b: Costed, bTemperature: number, random: Random): boolean {
  return accepts((a.cost - b.cost) * (1 / aTemperature - 1 / bTemperature), random);
}
