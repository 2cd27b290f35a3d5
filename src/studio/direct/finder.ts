// The search for a director's takes, as the page sees it.
import { effect, signal } from '@preact/signals';
import { counted } from '../../formats/words.ts';
import type { Draft } from '../document.ts';
import { Engine } from '../engine/engine.ts';
import { blame } from '../ui/workbench.tsx';
import type { Director } from './director.ts';
import { type Find, scriptOf, type Trace } from './take.ts';
import type { Brief, News, Tally, Upshot } from './work/search.ts';

interface Outcome {
  text: string;
  tone: 'good' | 'warning' | 'plain';
}

const ADVICE = {
  'nothing varies': 'Nothing in this take may vary, so there is no other.',
  'all alike': 'The rest all look like takes that you have. Let more vary for others.',
  'all ruled out': 'Every varied start overlaps something. Vary the positions less, or move things apart.',
  usual: 'Search again, let more vary, or ease the goals: some have no solution at all.',
};

function outcomeOf(
  { tally: { found, wanted, simulations }, obstacle }: Upshot,
  each: boolean,
  stopped: boolean,
): Outcome {
  const effort = `in ${counted(simulations, 'simulation')}`;
  const thing = each ? 'outcome' : 'take';
  if (found === wanted) return { tone: 'good', text: `Found ${counted(found, thing)} ${effort}.` };
  const lead = `${found > 0 ? `${found} of ${counted(wanted, thing)}` : 'no new take'} ${effort}.`;
  if (stopped) return { tone: 'plain', text: `Stopped, with ${lead}` };
  return { tone: 'warning', text: `Found ${lead} ${ADVICE[obstacle ?? 'usual']}` };
}

export class Finder {
  readonly wanted = signal<Brief['wanted']>(3);
  /** There while a search runs. */
  readonly tally = signal<Tally | undefined>(undefined);
  /** The nearest miss so far, while a search has found nothing. */
  readonly closest = signal<Trace | undefined>(undefined);
  readonly outcome = signal<Outcome | undefined>(undefined);
  private readonly director: Director;
  private readonly engine = new Engine('direct');
  private stopper = new AbortController();
  /** Searches so far, of the scene that has this gist. */
  private readonly rounds = new Map<string, number>();

  constructor(director: Director) {
    this.director = director;
  }

  /** Calls a search off when its scene changes. Gives the function that ends the workers. */
  start(): () => void {
    const stop = effect(() => {
      this.director.gist.value;
      this.outcome.value = undefined;
      if (this.tally.peek()) this.engine.reset();
    });
    return () => {
      stop();
      this.engine.reset();
    };
  }

  /** It keeps what it has found, or else its closest miss. */
  stop(): void {
    if (this.stopper.signal.aborted) this.engine.reset();
    this.stopper.abort();
  }

  async search(wanted: Brief['wanted']): Promise<void> {
    const { director } = this;
    if (this.tally.peek()) return;
    const [draft, gist] = [director.draft.peek(), director.gist.peek()];
    const round = this.rounds.get(gist) ?? 0;
    this.rounds.set(gist, round + 1);
    this.stopper = new AbortController();
    const { signal } = this.stopper;
    const known = director.takes.peek().flatMap(({ find }) => find ?? []);
    const keeping: Promise<void>[] = [];
    const keep = (find: Find): void => {
      const isFirst = keeping.length === 0;
      const kept = director.keep(draft, find).then((take) => {
        director.doc.findings = 'unsaved';
        this.closest.value = undefined;
        if (isFirst) director.chosen.value = take;
      });
      keeping.push(kept.catch(blame(director.doc)));
    };
    const onEvent = (news: News): void => {
      if ('tally' in news) this.tally.value = news.tally;
      else if ('find' in news) keep(news.find);
      else void this.glimpse(draft, news.closest, () => keeping.length === 0);
    };
    this.outcome.value = undefined;
    this.tally.value = { found: 0, wanted: wanted === 'each' ? 0 : wanted, simulations: 0, share: 0 };
    try {
      const brief = { script: scriptOf(draft), wanted, round, known };
      const upshot = await this.engine.call('search', brief, { signal, onEvent });
      const { closest } = upshot;
      if (closest && !known.some(({ stored }) => !stored.name.startsWith('closest')))
        keep({ ...closest, stored: { ...closest.stored, name: 'closest' } });
      await Promise.all(keeping);
      if (gist === director.gist.peek()) this.outcome.value = outcomeOf(upshot, wanted === 'each', signal.aborted);
    } catch (error) {
      blame(director.doc)(error);
    } finally {
      this.tally.value = undefined;
      this.closest.value = undefined;
    }
  }

  private async glimpse(draft: Draft, find: Find, isWanted: () => boolean): Promise<void> {
    const { signal } = this.stopper;
    const trace = await this.director.engine.call('trace', scriptOf(draft, [find]), { signal }).catch(() => undefined);
    if (this.tally.peek() && isWanted()) this.closest.value = trace;
  }
}
