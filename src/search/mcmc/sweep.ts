// A chain's steps between two swaps: the unit of work that a thread is given.
import { Random } from '../../core/random.ts';
import { type Draw, fromPrior, isBetter, type Simulator, simulate } from './draw.ts';
import { nextState } from './metropolis.ts';
import { mutate } from './mutate.ts';

/** Plain JSON. */
export interface Sweep {
  /** Which set of goals is meant. */
  ending: number;
  /** Where the chain is. A new one starts from the prior, or from the take in which nothing is varied. */
  from: Draw | 'prior' | 'unvaried';
  temperature: number;
  simulations: number;
  /** Ends the sweep at the first draw that meets the goals with no flaw. */
  stopsAtGoal: boolean;
  /** Ends the sweep once `Date.now()` passes this. */
  deadline?: number;
  seed: number;
  /** Each sweep has random numbers of its own, so it does not matter which thread runs it, or when. */
  stream: number;
}

/** Plain JSON. */
export interface Swept {
  state: Draw;
  /** Of all that was simulated, accepted or not. */
  best: Draw;
  simulations: number;
  proposed: number;
  accepted: number;
}

function start(simulator: Simulator, from: 'prior' | 'unvaried', random: Random): Draw {
  if (from === 'prior') return simulate(simulator, (_, isUniform) => fromPrior(random, isUniform));
  return simulate(simulator, (_, isUniform) => (isUniform ? 0.5 : 0));
}

export function runSweep(simulator: Simulator, sweep: Sweep): Swept {
  const { from, temperature, stopsAtGoal, deadline } = sweep;
  const random = new Random(sweep.seed, sweep.stream);
  const isNew = typeof from === 'string';
  let state = isNew ? start(simulator, from, random) : from;
  let best = state;
  let [proposed, accepted] = [0, 0];
  const steps = state.sites.length > 0 ? sweep.simulations - Number(isNew) : 0;
  while (proposed < steps && !(stopsAtGoal && best.cost === 0) && !(deadline && Date.now() > deadline)) {
    const proposal = mutate(simulator, state, random);
    if (isBetter(proposal.state, best)) best = proposal.state;
    state = nextState(state, proposal, temperature, random);
    proposed++;
    if (state === proposal.state) accepted++;
  }
  return { state, best, simulations: proposed + Number(isNew), proposed, accepted };
}
