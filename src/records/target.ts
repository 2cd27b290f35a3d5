// Where records go: a file, or a studio.
import { badInput } from '../core/errors.ts';
import type { RecordsClient } from './client.ts';
import type { Entry, NewRun } from './types.ts';

/** In the current folder. */
export const DEFAULT_FILE = 'gambol.db';

/** The calls that recording needs, which a file and a studio both have. */
export interface Target {
  characters: Pick<RecordsClient['characters'], 'add'>;
  runs: Pick<RecordsClient['runs'], 'create' | 'append'>;
  close?(): void;
}

/** A file of records, as the workflows use it. */
export interface RecordsFile extends Target {
  /** The generations up to `resumesAfter` of the run that this one goes on with. */
  earlierOf(run: Pick<NewRun, 'search' | 'resumesAfter'>): Promise<Entry[]>;
  close(): void;
}

export function studioAddress(text: string): URL {
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw badInput(
    'is not the address of a studio. Give the link that it printed, such as http://127.0.0.1:4747. To record into a file, use --db.',
    { place: 'record' },
  );
}
