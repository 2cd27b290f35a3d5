// What the replay showed. The search's own opinion of a take counts for nothing here.
import type { Ending, Verdict } from '../../core/directing.ts';
import { GambolError } from '../../core/errors.ts';
import { counted } from '../../formats/words.ts';
import { plausibilityOf, RULED_OUT } from '../../search/mcmc/draw.ts';
import type { Hunt } from '../../search/mcmc/hunt.ts';
import type { BakeReport } from '../types.ts';
import { simulationsOf } from './hunts.ts';
import type { Pick } from './solved-scene.ts';
import type { TakeReport } from './types.ts';

const MOST_LINES = 12;

/** A report for each take that was replayed. */
export function reportTakes(picks: Pick[], replay: BakeReport): TakeReport[] {
  const { kind: _kind, seconds: _seconds, outputs: _outputs, warnings: _warnings, takes, ...first } = replay;
  return (takes ?? [first]).map((facts, index) => ({
    name: picks[index].name,
    met: facts.met === true,
    plausibility: plausibilityOf(picks[index].draw),
    goals: facts.goals as Verdict[],
    ...facts,
  }));
}

export function listMissed(endings: Ending[], picks: Pick[], takes: TakeReport[], wanted = 1): string[] {
  const byEnding = endings.map((): TakeReport[] => []);
  for (const [index, take] of takes.entries()) byEnding[picks[index].ending].push(take);
  return byEnding.flatMap((own, ending) => {
    const lead = endings.length > 1 ? `${endings[ending].name}: ` : '';
    if (own.length === 0) return `${lead}not reached`;
    const goals = own.flatMap((take) => take.goals.filter(({ met }) => !met));
    if (goals.length > 0) return goals.map(({ goal, instead }) => `${lead}${goal}${instead ? ` (${instead})` : ''}`);
    if (own.length === wanted) return [];
    return `${lead}${wanted} takes that really differ (found ${own.length})`;
  });
}

function adviceFor(hunts: Hunt[]): string {
  if (hunts.some(({ isFixed }) => isFixed))
    return 'Nothing that happens in this take may vary, so there is no other. Add to "vary", or change the start.';
  if (hunts.some(({ closest }) => closest && closest.cost >= RULED_OUT))
    return 'Every varied start was ruled out. Vary the positions less, or move the bodies apart.';
  return 'Raise --simulations or --seconds, widen "vary", or ease the goals: some have no solution at all.';
}

export function notMet(missed: string[], hunts: Hunt[]): GambolError {
  const shown =
    missed.length > MOST_LINES
      ? [...missed.slice(0, MOST_LINES - 1), `and ${missed.length - MOST_LINES + 1} more`]
      : missed;
  const lead = `after ${counted(simulationsOf(hunts), 'simulation')}, these goals are still missed:`;
  return new GambolError('goal-not-met', [lead, ...shown.map((line) => `  ${line}`), adviceFor(hunts)].join('\n'));
}
