import type { Progress } from '../workflows/types.ts';
import { printable } from './printable.ts';
import { formatSeconds } from './text.ts';

const BAR_CELLS = 20;
const REDRAW_MS = 100;
/** In a log, the first line comes soon, and the gaps then double up to the longest. */
const LOG_GAP_MS = { first: 1000, longest: 30_000 };

/** The part of a stream that the status needs. */
interface Terminal {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

/** Progress and warnings: one line that is redrawn on a terminal, and a few lines in a log. */
export class Status {
  private readonly stream: Terminal;
  private readonly live: boolean;
  private phase?: string;
  private due = 0;
  private gap = 0;
  private drawn = false;

  constructor(stream: Terminal = process.stderr) {
    this.stream = stream;
    this.live = Boolean(stream.isTTY) && process.env.TERM !== 'dumb';
  }

  progress({ phase: activity, action, done, total, unit, secondsLeft }: Progress, now = performance.now()): void {
    const phase = action === undefined ? activity : `${activity} (${printable(action)})`;
    if (phase !== this.phase) {
      this.phase = phase;
      this.gap = this.live ? REDRAW_MS : LOG_GAP_MS.first;
    } else if (now < this.due) return;
    this.due = now + this.gap;
    const left = secondsLeft === undefined ? '' : `, ${formatSeconds(secondsLeft)} left`;
    const counts = `${unit} ${Math.floor(done)}${total < Infinity ? ` of ${total}` : ''}${left}`;
    if (this.live) {
      const full = Math.round((BAR_CELLS * done) / Math.max(total, 1));
      const line = `${phase} ${'█'.repeat(full).padEnd(BAR_CELLS, '░')} ${counts}`;
      this.stream.write(`\r${line.slice(0, (this.stream.columns || 80) - 1)}\x1b[K`);
      this.drawn = true;
    } else {
      this.stream.write(`${phase}: ${counts}\n`);
      this.gap = Math.min(2 * this.gap, LOG_GAP_MS.longest);
    }
  }

  say(message: string): void {
    this.clear();
    this.stream.write(`${printable(message)}\n`);
  }

  warn(message: string): void {
    this.say(`warning: ${message}`);
  }

  clear(): void {
    if (this.drawn) this.stream.write('\r\x1b[K');
    this.drawn = false;
  }
}
