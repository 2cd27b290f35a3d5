import type { SceneOptions } from './types.ts';

interface Warnings {
  /** Every warning so far, for the report. */
  warnings: string[];
  warn(message: string): void;
}

/** Each warning goes to the caller at once, and is kept. */
export function collectWarnings({ onWarning = console.warn }: Pick<SceneOptions, 'onWarning'>): Warnings {
  const warnings: string[] = [];
  const warn = (message: string): void => {
    warnings.push(message);
    onWarning(message);
  };
  return { warnings, warn };
}
