// Records runs as they go, at no cost to them: nothing here throws, and only `finish` waits, briefly.
import { GambolError } from '../core/errors.ts';
import { type Cargo, Courier, type Journal } from './courier.ts';
import type { Target } from './target.ts';
import type { Entry, NewRun } from './types.ts';

/** A studio that has failed for this long is given up on, as far as the user is told. It is still tried. */
const LOST_SECONDS = 10;

export interface Place {
  /** For messages. */
  name: string;
  open(signal: AbortSignal): Promise<Target>;
}

interface RecorderOptions extends Pick<Cargo, 'character'> {
  place: Place;
  /** Takes the whole of each run if `place` cannot. */
  fallback?: Place;
  /** Called once at most. */
  warn(message: string): void;
}

/** `randomUUID` is missing from pages that are not served over HTTPS. */
const randomKey = (): string =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (bits) => bits.toString(16).padStart(8, '0')).join('');

const causeOf = ({ name }: Place, { message }: Error): string =>
  message.startsWith(name) ? message : `${name}: ${message}`;

export class Recorder {
  private readonly options: RecorderOptions;
  private readonly journals: Journal[] = [];
  private readonly main: Courier;
  private spare?: Courier;
  /** Why the place was given up on. */
  private lost?: Error;
  private hasWarned = false;

  constructor(options: RecorderOptions) {
    this.options = options;
    this.main = this.courierTo(options.place, (secondsBehind) => {
      const { fault } = this.main;
      const isRefusal = fault instanceof GambolError && fault.code === 'bad-input';
      if (fault && (isRefusal || secondsBehind > LOST_SECONDS)) this.fallBack(fault);
    });
  }

  /** Gives the way to add the run's generations. It is stored with the first of them. */
  begin(run: Omit<NewRun, 'key' | 'character'>): (entries: Entry[]) => void {
    const journal: Journal = { run: { ...run, key: randomKey() }, entries: [] };
    this.journals.push(journal);
    return (entries) => {
      for (const entry of entries) journal.entries.push(entry);
      this.main.wake();
      this.spare?.wake();
    };
  }

  /** Gives the name of the place that holds every generation, if there were any and one does. */
  async finish(): Promise<string | undefined> {
    await this.main.finish();
    if (this.main.fault) this.fallBack(this.main.fault);
    await this.spare?.finish();
    this.warn();
    if (this.journals.every(({ entries }) => entries.length === 0)) return undefined;
    if (!this.main.fault) return this.options.place.name;
    return this.spare?.fault ? undefined : this.options.fallback?.name;
  }

  private courierTo({ open }: Place, onTry: (secondsBehind: number) => void): Courier {
    return new Courier(open, { journals: this.journals, character: this.options.character }, onTry);
  }

  private fallBack(fault: Error): void {
    if (this.lost) return;
    this.lost = fault;
    const { fallback } = this.options;
    if (fallback) {
      this.spare = this.courierTo(fallback, () => this.warn());
      this.spare.wake();
    } else this.warn();
  }

  private warn(): void {
    if (!this.lost || this.hasWarned) return;
    this.hasWarned = true;
    const { place, fallback, warn } = this.options;
    const [cause, second] = [causeOf(place, this.lost), this.spare?.fault];
    if (fallback && !second) warn(`${cause} The generations are recorded in ${fallback.name} instead.`);
    else
      warn(
        `${cause} ${fallback && second ? `${causeOf(fallback, second)} ` : ''}Generations are missing from the records.`,
      );
  }
}
