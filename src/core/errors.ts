/**
 * What went wrong, as far as a caller needs to tell cases apart.
 *
 * @example
 * const worthRetrying = ({ code }: GambolError) => code === 'goal-not-met';
 */
export type ErrorCode = 'bad-input' | 'failed' | 'goal-not-met' | 'interrupted';

/**
 * Where a fault lies. Both parts lead the message when they are known.
 *
 * @example
 * new GambolError('bad-input', 'is empty. Add a ball.', { file: 'pool.json', place: 'balls' });
 */
export interface ErrorSite {
  /** The file, as the user named it. */
  file?: string;
  /** A field (`obstacles[0].mesh`), a line (`line 12`) or a frame (`frame 31`). */
  place?: string;
}

/**
 * A fault that a user can act on. Its message reads `file: place: cause and fix`, and needs no stack trace.
 *
 * @example
 * await bake('pool.json').catch((error) => console.error(error instanceof GambolError ? error.message : error));
 */
export class GambolError extends Error {
  override readonly name = 'GambolError';
  readonly code: ErrorCode;
  readonly file?: string;
  readonly place?: string;
  /** The cause and the fix, without the file and the place. */
  readonly detail: string;

  constructor(code: ErrorCode, detail: string, site: ErrorSite = {}) {
    super([site.file, site.place, detail].filter(Boolean).join(': '));
    this.code = code;
    this.detail = detail;
    this.file = site.file;
    this.place = site.place;
  }
}

/** The error for input that cannot be used. `detail` gives the cause, then the fix. */
export function badInput(detail: string, site?: ErrorSite): GambolError {
  return new GambolError('bad-input', detail, site);
}

/** The error for work that was asked to stop. */
export const interrupted = (): GambolError => new GambolError('interrupted', 'Interrupted.');

export const isInterrupt = (error: unknown): boolean => error instanceof GambolError && error.code === 'interrupted';

/**
 * Adds an outer site to an error on its way up: a world knows the field, and its caller knows the file.
 * Errors that are not ours pass through unchanged.
 */
export function locate(error: unknown, site: ErrorSite): unknown {
  if (!(error instanceof GambolError)) return error;
  if (error.file === undefined && (error.place === undefined || site.place === undefined))
    return new GambolError(error.code, error.detail, { file: site.file, place: site.place ?? error.place });
  return new GambolError(error.code, error.message, site);
}
