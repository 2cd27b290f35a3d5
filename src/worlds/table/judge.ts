// Plays a take to its end, and says which goals it met. The search and the world both judge with this.
import { timeOfTravel, travelBy } from '../../engines/spheres/drag.ts';
import type { Spheres } from '../../engines/spheres/spheres.ts';
import { type Aim, ANY } from './aims.ts';
import type { Play } from './shot.ts';
import type { Table } from './table.ts';
import { Watch } from './watch.ts';

/** No take may have more events than this. */
export const MOST_EVENTS = 4_000_000;

/** Hears of each event. `counts` is false for those after the end, while the take lingers. */
export interface Listener {
  hear(play: Play, counts: boolean): void;
}

/** `cut` is a take that was not followed to its last frame, since that could not have changed whether it succeeds. */
type Outcome = 'whole' | 'cut' | 'jammed' | 'endless';

export class Judge {
  readonly watches: Watch[];
  readonly mostCollisions: number;
  /** Until the end. */
  collisions = 0;
  /** The index of the last frame, lingering included. */
  lastFrame = 0;
  private ended = false;
  /** Whether a goal has been missed for good. */
  private isLost = false;
  private readonly table: Table;
  /** The watches that each ball's events concern. */
  private readonly watchers: Watch[][];
  /** The watches that keep the take going while they are open. With none, it goes on to `duration`. */
  private readonly holders: Watch[];
  /** Whether an early end also waits for every ball to stop. */
  private readonly waitsForRest: boolean;
  private readonly deadlines: { watch: Watch; travel: number }[];

  /** Whether the goals can all be decided before the last frame. */
  private readonly decidesEarly: boolean;
  /** The last frame that `duration` allows. */
  readonly limit: { frame: number; travel: number };

  constructor(table: Table, aims: Aim[]) {
    const { balls, duration, fps, drag } = table;
    const frame = Math.round(duration * fps);
    const concerns = ({ aim }: Watch, ball: number): boolean =>
      aim.ball === ball || (aim.type === 'hits' && aim.target === ball);
    const drops = aims.some(({ type }) => type === 'drops');
    this.table = table;
    this.limit = { frame, travel: travelBy(Math.min(duration, frame / fps), drag) };
    this.watches = aims.map((aim) => new Watch(aim, table));
    this.watchers = balls.map((_, ball) => this.watches.filter((watch) => concerns(watch, ball)));
    this.holders = this.watches.filter(({ aim }) => drops && (aim.type === 'drops' || aim.by !== ANY));
    this.waitsForRest = drag > 0 && aims.some(({ type, by }) => type === 'endsIn' && by === ANY);
    this.deadlines = this.watches
      .filter(({ aim }) => aim.by !== ANY)
      .map((watch) => ({ watch, travel: Math.min(travelBy(watch.aim.by, drag), this.limit.travel) }))
      .sort((a, b) => a.travel - b.travel);
    this.mostCollisions = Math.min(...aims.map(({ type, target }) => (type === 'count' ? target : Infinity)));
    this.decidesEarly = aims.every(({ type }) => type !== 'count' && type !== 'endsIn');
  }

  /** In a `hurry`, it stops as soon as one goal is missed for good, or all are met for good. */
  run(play: Play, listener: Listener, hurry = false): Outcome {
    const { spheres } = play;
    this.collisions = 0;
    this.ended = this.isLost = false;
    for (const watch of this.watches) watch.begin(spheres);
    const outcome = this.follow(play, listener, hurry);
    for (const watch of this.watches) watch.close(spheres);
    return outcome;
  }

  isMet(watch: Watch): boolean {
    const { type, target, not } = watch.aim;
    if (type === 'count') return this.collisions <= target;
    if (type === 'endsIn' && !not) return watch.happened && !watch.restless;
    return watch.happened === watch.isWish;
  }

  private follow(play: Play, listener: Listener, hurry: boolean): Outcome {
    const { spheres, event } = play;
    const { deadlines } = this;

    let horizon = this.limit.travel;
    for (let events = 0, deadline = 0; events < MOST_EVENTS; ) {
      const isDue = deadline < deadlines.length && deadlines[deadline].travel <= horizon;
      if (play.advance(isDue ? deadlines[deadline].travel : horizon)) {
        if (event.type === 'jam') return 'jammed';
        events++;
        listener.hear(play, !this.ended);
        if (event.isCollision && !this.ended && ++this.collisions > this.mostCollisions) this.isLost = true;
        this.show(event.ball, play);
        if (event.type === 'ball') this.show(event.other, play);
      } else if (isDue) {
        const { watch } = deadlines[deadline++];
        watch.close(spheres);
        this.isLost ||= !this.isMet(watch);
      } else if (this.ended) return 'whole';
      else horizon = this.end(play, this.limit.frame);

      if (hurry && (this.isLost || (this.decidesEarly && !anyOpen(this.watches)))) return 'cut';
      if (!this.ended && this.isOver(spheres)) horizon = this.end(play, this.frameAfter(spheres.now));
    }
    return 'endless';
  }

  private show(ball: number, { spheres, event }: Play): void {
    for (const watch of this.watchers[ball]) {
      if (!watch.happened) watch.collisions = this.collisions;
      watch.see(spheres, event);
      if (!watch.open || watch.happened) this.isLost ||= !this.isMet(watch);
    }
  }

  private isOver(spheres: Spheres): boolean {
    if (this.holders.length === 0 || anyOpen(this.holders)) return false;
    for (let ball = 0; this.waitsForRest && ball < spheres.count; ball++)
      if (!spheres.gone[ball] && spheres.speedSquared(ball) > 0) return false;
    return true;
  }

  private frameAfter(travel: number): number {
    const { fps, drag } = this.table;
    const time = timeOfTravel(travel, drag);
    const frame = Math.floor(Math.min(time * fps, this.limit.frame));
    return frame / fps < time && frame < this.limit.frame ? frame + 1 : frame;
  }

  /** From here on wishes can no longer come true, but what must be avoided still must. Returns the last frame's travel. */
  private end(play: Play, frame: number): number {
    const { fps, drag, linger } = this.table;
    this.ended = true;
    this.lastFrame = frame + Math.max(0, Math.ceil(linger * fps - 1e-9));
    play.endTake();
    for (const watch of this.watches) if (watch.isWish && watch.aim.type !== 'endsIn') watch.close(play.spheres);
    return travelBy(this.lastFrame / fps, drag);
  }
}

function anyOpen(watches: Watch[]): boolean {
  for (const watch of watches) if (watch.open) return true;
  return false;
}
