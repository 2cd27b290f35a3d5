import { interrupted } from '../../core/errors.ts';
import { library } from '../engine/host.ts';
import type { Call } from '../engine/messages.ts';
import type { Script, Trace } from './take.ts';
import { type Survey, surveyOf } from './work/survey.ts';
import { traceOf } from './work/trace.ts';

export { search } from './work/search.ts';

let queue: Promise<unknown> = Promise.resolve();

/** One world is alive at a time, and a job that is called off while it waits costs nothing. */
function inTurn<Result>(signal: AbortSignal, job: () => Promise<Result>): Promise<Result> {
  const result = queue.then(() => (signal.aborted ? Promise.reject(interrupted()) : job()));
  queue = result.catch(() => {});
  return result;
}

export const survey = (script: Script, { signal }: Call): Promise<Survey> => inTurn(signal, () => surveyOf(script));

export const trace = (script: Script, { signal }: Call): Promise<Trace> =>
  inTurn(signal, () => traceOf(script, signal));

export const glb = ({ scene, files }: Script, { signal }: Call): Promise<Uint8Array> =>
  inTurn(signal, async () => {
    const baked = await library.bake(scene, { files, outputs: ['take.glb'], signal, onWarning: () => {} });
    return baked.files.get('take.glb') as Uint8Array;
  });
