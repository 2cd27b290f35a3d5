import { suggest } from '../../core/closest.ts';
import { badInput, interrupted, isInterrupt, locate } from '../../core/errors.ts';
import { checkScene } from '../../formats/scene-json.ts';
import type { Host } from '../host.ts';
import { openJobContext } from '../job-context.ts';
import { chooseThreads, withOverrides } from '../open-scene.ts';
import { openDestination } from '../outputs/destination.ts';
import { wrote } from '../outputs/outcome.ts';
import { findRenderer, writablePaths } from '../outputs/pictures.ts';
import { checkFormats, choosePaths, PICTURE_FORMATS } from '../outputs/plan.ts';
import { WholeOutputs } from '../outputs/whole-outputs.ts';
import { secondsSince } from '../progress.ts';
import { extensionOf } from '../sources.ts';
import { collectWarnings } from '../warnings.ts';
import type { Experiment, Findings, StudyContext } from './experiment.ts';
import { StudyError } from './study-error.ts';
import type { StudyName, StudyOptions, StudyResult } from './types.ts';

export const STUDIES = new Map<StudyName, () => Promise<Experiment>>([
  ['collisions', async () => (await import('./collisions/study.ts')).collisions],
  ['integrators', async () => (await import('./integrators.ts')).integrators],
  ['mcmc', async () => (await import('./mcmc.ts')).mcmc],
  ['pressure', async () => (await import('./pressure/study.ts')).pressure],
]);

const FILM_FORMATS = ['glb', ...PICTURE_FORMATS];

const isFilm = (path: string): boolean => FILM_FORMATS.includes(extensionOf(path));

function load(name: StudyName): Promise<Experiment> {
  const found = STUDIES.get(name);
  if (found) return found();
  throw badInput(`"${name}" is not a study. ${suggest(name, [...STUDIES.keys()])}`);
}

function settingsOf(name: string, experiment: Experiment, options: StudyOptions): unknown {
  try {
    return checkScene(experiment.settings, withOverrides({}, options));
  } catch (error) {
    throw locate(error, { file: name });
  }
}

function checkOutputs(name: string, { films }: Experiment, options: StudyOptions): void {
  const formats = ['svg', 'csv', ...(films ? FILM_FORMATS : [])];
  const others = films ? ' For its take, use .glb, .png, .gif, .webm or .mp4.' : '';
  checkFormats(options, `the ${name} study`, formats, `Use .svg for its plot, or .csv for its table.${others}`);
}

/** The findings, or those that were kept when an interrupt came. */
async function conduct(experiment: Experiment, settings: unknown, context: Omit<StudyContext, 'keep'>) {
  let kept: Findings | undefined;
  const keep = (findings: Findings): void => {
    kept = findings;
  };
  try {
    return { findings: await experiment.run(settings, { ...context, keep }) };
  } catch (error) {
    if (!isInterrupt(error)) throw error;
    return { findings: kept, stopped: true };
  }
}

/** Reruns a published experiment, and writes its plot, its table and its take. */
export async function study(host: Host, name: StudyName, options: StudyOptions = {}): Promise<StudyResult> {
  const started = performance.now();
  const experiment = await load(name);
  const settings = settingsOf(name, experiment, options);
  const threads = chooseThreads(host, options.threads);
  checkOutputs(name, experiment, options);
  const { warnings, warn } = collectWarnings(options);
  const { disk, storage, files } = openDestination(host, options);
  const paths = await choosePaths(options.outputs ?? [`${name}.svg`], { stem: name, inputs: [] }, disk);
  const renderer = await findRenderer(host, paths, warn);
  const outputs = new WholeOutputs();
  try {
    await outputs.open(storage, writablePaths(paths, renderer));
    const context = { ...openJobContext(host, threads, options, warn), filming: paths.some(isFilm) };
    const { findings, stopped } = await conduct(experiment, settings, context).catch((error) =>
      Promise.reject(locate(error, { file: name })),
    );
    if (!findings) throw interrupted();
    if (stopped) outputs.cutShort();
    let made: Promise<Uint8Array> | undefined;
    const film = (): Promise<Uint8Array> => (made ??= (!stopped && findings.film?.()) || Promise.reject(interrupted()));
    await outputs.write(async (path) => {
      if (isFilm(path)) return film();
      return extensionOf(path) === 'svg' ? findings.plot() : findings.table();
    });
    if (renderer && !stopped && !options.signal?.aborted) await outputs.draw(renderer, film, options);
    const seconds = secondsSince(started);
    const { rows, facts } = findings;
    const result: StudyResult = {
      report: { kind: 'study', study: name, rows, ...facts, seconds, outputs: outputs.written, warnings },
      files,
    };
    if (stopped || (options.signal?.aborted && outputs.written.length < paths.length))
      throw new StudyError(interrupted(), wrote(outputs.written, ', with the rows so far'), result);
    if (outputs.failures.length > 0) throw new StudyError(outputs.failures[0], wrote(outputs.written), result);
    return result;
  } finally {
    await outputs.discardRest();
  }
}
