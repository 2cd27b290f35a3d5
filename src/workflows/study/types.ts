// The options and results of `study`.
import type { BakeOptions, BakeReport, Report } from '../types.ts';

/**
 * The published experiments that can be rerun.
 *
 * @example
 * const names: StudyName[] = ['integrators', 'mcmc'];
 */
export type StudyName = 'collisions' | 'integrators' | 'mcmc' | 'pressure';

/**
 * How a study is run. `overrides` replace its settings, and `outputs` may be `.svg` and `.csv`, and for
 * `collisions` and `pressure` also a GLB, pictures and video. If it is stopped, the rows so far are written.
 *
 * @example
 * await study('mcmc', { overrides: { bins: 40 }, seed: 3, outputs: [] });
 */
export type StudyOptions = Omit<BakeOptions, 'files' | 'physics' | 'maxSize' | 'checkpoint' | 'resume'>;

/**
 * What `gambol study --json` prints. The fields of a row, and any further facts, depend on the study.
 *
 * @example
 * console.table((await study('mcmc', { outputs: [] })).report.rows);
 */
export interface StudyReport extends Report, Pick<BakeReport, 'seconds' | 'outputs'> {
  kind: 'study';
  study: StudyName;
  rows: Record<string, unknown>[];
}

/**
 * What `study` resolves to.
 *
 * @example
 * const { files } = await study('mcmc', { outputs: ['mcmc.svg'], inMemory: true });
 */
export interface StudyResult {
  report: StudyReport;
  /** The outputs by name when they were kept in memory, and otherwise empty. */
  files: Map<string, Uint8Array>;
}
