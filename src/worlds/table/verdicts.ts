import type { Verdict } from '../../core/directing.ts';
import { fourFigures } from '../../core/numbers.ts';
import { timeOfTravel } from '../../engines/spheres/drag.ts';
import { ANY } from './aims.ts';
import type { Judge } from './judge.ts';
import type { Table } from './table.ts';
import type { Watch } from './watch.ts';

function insteadOf(watch: Watch, judge: Judge, { drag, duration, fps }: Table): string {
  const { aim, pocket, happened } = watch;
  const gap = fourFigures(Math.abs(watch.gap));
  if (aim.type === 'count') return `there ${judge.collisions === 1 ? 'was' : 'were'} ${judge.collisions}`;
  if (aim.not)
    return aim.type === 'hits'
      ? `they met at ${fourFigures(timeOfTravel(watch.when, drag))} s`
      : `it was ${gap} inside`;
  if (pocket !== ANY && aim.type !== 'passes' && aim.type !== 'hits') return `it dropped in pocket ${pocket}`;
  if (aim.type === 'endsIn') return happened ? `it still moved after ${aim.by} s` : `it was ${gap} away`;
  if (aim.type === 'drops') {
    const [asked, last] = [aim.by === ANY ? duration : aim.by, judge.limit.frame / fps];
    const when = last < asked ? `the last frame, which at this fps is at ${fourFigures(last)} s` : `${asked} s`;
    return `it had not dropped by ${when}, and missed by ${gap}`;
  }
  return `it missed by ${gap}`;
}

/** The goals of a take that has been judged, in words. */
export const verdictsOf = (judge: Judge, table: Table): Verdict[] =>
  judge.watches.map((watch) =>
    judge.isMet(watch)
      ? { goal: watch.aim.words, met: true }
      : { goal: watch.aim.words, met: false, instead: insteadOf(watch, judge, table) },
  );
