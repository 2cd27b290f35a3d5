import { badInput, GambolError, locate } from '../../core/errors.ts';
import { checkScene, closest } from '../../formats/scene-json.ts';
import { MemoryStorage } from '../../formats/storage/storage.ts';
import type { Host } from '../host.ts';
import { openJobContext } from '../job-context.ts';
import { chooseThreads, withOverrides } from '../open-scene.ts';
import { findRenderer } from '../outputs/pictures.ts';
import { checkOutputOptions, choosePaths, isPicture } from '../outputs/plan.ts';
import { WholeOutputs } from '../outputs/whole-outputs.ts';
import { trackProgress } from '../progress.ts';
import { extensionOf } from '../sources.ts';
import type { Experiment, Findings, StudyContext } from './experiment.ts';
import { StudyError } from './study-error.ts';
import type { StudyName, StudyOptions, StudyResult } from './types.ts';

const STUDIES = new Map<StudyName, () => Promise<Experiment>>([
  ['collisions', async () => (await import('./collisions/study.ts')).collisions],
  ['integrators', async () => (await import('./integrators.ts')).integrators],
  ['mcmc', async () => (await import('./mcmc.ts')).mcmc],
  ['pressure', async () => (await import('./pressure/study.ts')).pressure],
]);

const isFilm = (path: string): boolean => isPicture(path) || extensionOf(path) === 'glb';

function load(name: StudyName): Promise<Experiment> {
  const found = STUDIES.get(name);
  if (found) return found();
  const names = [...STUDIES.keys()];
  const near = closest(String(name), names);
  throw badInput(`"${name}" is not a study. ${near ? `Did you mean "${near}"?` : `Give one of: ${names.join(', ')}.`}`);
}

function settingsOf(name: string, experiment: Experiment, options: StudyOptions): unknown {
  try {
    return checkScene(experiment.settings, withOverrides({}, options));
  } catch (error) {
    throw locate(error, { file: name });
  }
}

function checkFormats(name: string, { films }: Experiment, options: StudyOptions): void {
  const { outputs = [], pictureSize } = options;
  checkOutputOptions({ outputs: Array.isArray(outputs) ? [] : outputs, pictureSize });
  const file = outputs.find((path) => !['svg', 'csv'].includes(extensionOf(path)) && !(films && isFilm(path)));
  if (file === undefined) return;
  const others = films ? ' For its take, use .glb, .png, .gif, .webm or .mp4.' : '';
  throw badInput(
    `is not a file that the ${name} study writes. Use .svg for its plot, or .csv for its table.${others}`,
    {
      file,
    },
  );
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
    if (!(error instanceof GambolError && error.code === 'interrupted')) throw error;
    return { findings: kept, stopped: true };
  }
}

/** Reruns a published experiment, and writes its plot, its table and its take. */
export async function study(host: Host, name: StudyName, options: StudyOptions = {}): Promise<StudyResult> {
  const started = performance.now();
  const experiment = await load(name);
  const settings = settingsOf(name, experiment, options);
  const threads = chooseThreads(host, options.threads);
  checkFormats(name, experiment, options);
  const warnings: string[] = [];
  const warn = (message: string): void => {
    warnings.push(message);
    (options.onWarning ?? console.warn)(message);
  };
  const disk = options.inMemory ? undefined : host.disk;
  const paths = await choosePaths(options.outputs ?? [`${name}.svg`], { stem: name, inputs: [] }, disk);
  const renderer = paths.some(isPicture) ? await findRenderer(host, { warn }, paths) : undefined;
  const memory = new MemoryStorage();
  const outputs = new WholeOutputs();
  try {
    await outputs.open(disk?.openStorage() ?? memory, paths);
    const context = { ...openJobContext(host, threads, options, warn), filming: paths.some(isFilm) };
    const { findings, stopped } = await conduct(experiment, settings, context).catch((error) =>
      Promise.reject(locate(error, { file: name })),
    );
    if (!findings) throw new GambolError('interrupted', 'Interrupted.');
    if (stopped) outputs.cutShort();
    let made: Promise<Uint8Array> | undefined;
    const film = (): Promise<Uint8Array> =>
      (made ??= (!stopped && findings.film?.()) || Promise.reject(new GambolError('interrupted', 'Interrupted.')));
    await outputs.write(async (path) => {
      if (isFilm(path)) return film();
      return extensionOf(path) === 'svg' ? findings.plot() : findings.table();
    });
    if (renderer instanceof GambolError) outputs.failures.push(renderer);
    else if (renderer && !stopped) {
      const { pictureSize: size, signal, onProgress } = options;
      await outputs.draw(renderer, film, () => true, {
        size,
        signal,
        onProgress: trackProgress('rendering', onProgress),
      });
    }
    const seconds = Math.round(performance.now() - started) / 1000;
    const { rows, facts } = findings;
    const result: StudyResult = {
      report: { kind: 'study', study: name, rows, ...facts, seconds, outputs: outputs.written, warnings },
      files: memory.files,
    };
    if (stopped || (options.signal?.aborted && outputs.written.length < paths.length)) {
      const written = outputs.written.map(({ path }) => path).join(', ');
      const outcome = written && `Wrote ${written}, with the rows so far.`;
      throw new StudyError(new GambolError('interrupted', 'Interrupted.'), outcome, result);
    }
    const [failure] = outputs.failures;
    if (failure) throw failure instanceof GambolError ? new StudyError(failure, '', result) : failure;
    return result;
  } finally {
    await outputs.discardRest();
  }
}
