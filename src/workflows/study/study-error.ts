import { GambolError } from '../../core/errors.ts';
import type { StudyResult } from './types.ts';

/**
 * A `study` that has some rows, but did not do all that was asked. Its outputs are whole, valid files.
 *
 * @example
 * try {
 *   await study('collisions', { signal: AbortSignal.timeout(60_000) });
 * } catch (error) {
 *   if (error instanceof StudyError) console.table(error.partial.report.rows);
 * }
 */
export class StudyError extends GambolError {
  /** What was done and written. */
  readonly partial: StudyResult;

  /** @internal */
  constructor(cause: GambolError, outcome: string, partial: StudyResult) {
    super(cause.code, `${cause.detail} ${outcome}`.trimEnd(), cause);
    this.partial = partial;
  }
}
