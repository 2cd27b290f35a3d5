import { CommanderError } from 'commander';
import { type ErrorCode, GambolError } from '../core/errors.ts';
import { printable } from './printable.ts';

export const EXIT_STATUS: Record<ErrorCode, number> = {
  failed: 1,
  'bad-input': 2,
  'goal-not-met': 3,
  interrupted: 130,
};

export function exitStatusOf(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_STATUS['bad-input'];
  return EXIT_STATUS[error instanceof GambolError ? error.code : 'failed'];
}

/** Prints why a command ended. A stack trace is shown only to someone who asks for it. */
export function reportError(error: unknown): void {
  if (error instanceof CommanderError) return;
  if (error instanceof GambolError)
    console.error(`${error.code === 'interrupted' ? '' : 'error: '}${printable(error.message)}`);
  else if (process.env.GAMBOL_DEBUG) console.error(error);
  else {
    const message = error instanceof Error ? error.message : String(error);
    console.error(`error: ${message}\nThis looks like a fault in Gambol. Set GAMBOL_DEBUG=1 for details to report.`);
  }
}
