// What bake, direct, evolve, train and study share: progress, interrupts, and printing the report however they end.
import { badInput, GambolError } from '../core/errors.ts';
import type { BakeOptions, BakeReport } from '../workflows/types.ts';
import { interruptible } from './interrupt.ts';
import { Status } from './status.ts';
import { formatOutputs, print, printJson } from './text.ts';

type JobOptions = Pick<BakeOptions, 'outputs' | 'signal' | 'onProgress' | 'onWarning'>;

/** The library's options, as the flags gave them, and the flags that have no option. */
export type JobFlags<Options> = Options & {
  json?: boolean;
  /** False after --no-output. */
  output?: false;
};

interface Job<Options, Report> {
  /** What a first Ctrl-C saves, such as "frames". */
  work: string;
  run(options: Options): Promise<{ report: Report }>;
  summarise(report: Report): string[];
  /** Whether the summary of a job that fell short adds anything to its error. Default: it does. */
  isWorthTelling?(report: Report, error: GambolError): boolean;
}

const partialReport = <Report>(error: unknown): Report | undefined =>
  error instanceof GambolError && 'partial' in error ? (error.partial as { report: Report }).report : undefined;

export async function runJob<Options extends JobOptions, Report extends Pick<BakeReport, 'outputs'>>(
  { json, output, ...options }: JobFlags<Options>,
  { work, run, summarise, isWorthTelling = () => true }: Job<Options, Report>,
): Promise<void> {
  if (options.outputs && output === false)
    throw badInput('-o asks for a file, and --no-output for none. Leave one of them out.');
  const status = new Status();
  const optionsWith = (signal: AbortSignal): JobOptions => ({
    ...options,
    ...(output === false && { outputs: [] }),
    signal,
    onProgress: (progress) => status.progress(progress),
    onWarning: (message) => status.warn(message),
  });
  try {
    const { report } = await interruptible(status, (signal) => run(optionsWith(signal) as Options), work);
    if (json) printJson(report);
    else print([...summarise(report), ...formatOutputs(report.outputs)]);
  } catch (error) {
    const report = partialReport<Report>(error);
    if (!report || !(error instanceof GambolError)) throw error;
    // The error names the outputs.
    if (json) printJson({ ...report, error: { code: error.code, message: error.message } });
    else if (isWorthTelling(report, error)) print(summarise(report));
    throw error;
  }
}
