import { GambolError } from '../../core/errors.ts';
import type { BakeResult } from '../types.ts';

/**
 * A bake that started but did not do all that was asked. Its outputs so far are whole, valid files.
 *
 * @example
 * try {
 *   await bake('dam-break', { signal: AbortSignal.timeout(5000) });
 * } catch (error) {
 *   if (error instanceof BakeError) console.log(`Kept ${error.partial.report.frames} frames.`);
 * }
 */
export class BakeError extends GambolError {
  /** What was done and written. */
  readonly partial: BakeResult;

  /** @internal */
  constructor(cause: GambolError, outcome: string, partial: BakeResult) {
    super(cause.code, `${cause.detail} ${outcome}`.trimEnd(), cause);
    this.partial = partial;
  }
}
