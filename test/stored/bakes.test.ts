import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { bake, type Progress } from '../../src/index.node.ts';
import { KIND_NAMES } from '../../src/worlds/kinds.ts';
import { workspace } from '../cli/run.ts';
import {
  folderOf,
  optionsFor,
  type StoredSample,
  stateVersionOf,
  storedSamples,
  unpackSample,
} from './bake-samples.ts';

const ADD = 'run `npx tsx test/stored/add-bakes.ts`, and commit the new samples beside the old';

/** Bakes a sample's scene, from its checkpoint or from the start. `from` is the frame at which simulating began. */
async function run(sample: StoredSample, resume: boolean) {
  const space = workspace();
  const options = optionsFor(sample, space.path('.'));
  if (resume) unpackSample(sample, options.checkpoint);
  let from: number | undefined;
  const onProgress = ({ phase, done }: Progress): void => {
    if (phase === 'simulating') from ??= done;
  };
  const { report } = await bake(sample.scene, { ...options, resume, onProgress });
  const { seconds: _, outputs: _outputs, checkpoint: _checkpoint, warnings, ...facts } = report;
  return { from, facts, warnings, files: sample.outputs.map(space.read) };
}

test.each(KIND_NAMES)('%s has samples of its present state, if it has one', async (kind) => {
  const version = await stateVersionOf(kind);
  expect(existsSync(folderOf(kind, version)), `For a new stateVersion, ${ADD}`).toBe(version !== undefined);
});

test.each(storedSamples().filter(({ stopAt }) => stopAt))('$kind-$version/$name resumes', async (sample) => {
  const { kind, version, stopAt = 0 } = sample;
  const advice = `A saved ${kind} no longer goes on as an unbroken bake does, so its state's layout or its physics has changed. If that is meant, raise stateVersion in src/worlds/${kind}/kind.ts, ${ADD}`;
  const whole = await run(sample, false);
  const resumed = await run(sample, true).catch((cause) => Promise.reject(new Error(advice, { cause })));
  const isCurrent = version === (await stateVersionOf(kind));
  const restart = isCurrent ? [] : [expect.stringContaining('runs again from the start')];
  expect(resumed.warnings, advice).toEqual([...restart, ...whole.warnings]);
  if (isCurrent) expect(resumed.from, advice).toBeGreaterThanOrEqual(Math.floor(stopAt));
  expect(resumed.facts, advice).toEqual(whole.facts);
  expect(
    sample.outputs.filter((_, at) => !resumed.files[at].equals(whole.files[at])),
    advice,
  ).toEqual([]);
});

test.each(storedSamples().filter(({ stopAt }) => !stopAt))(
  '$kind-$version/$name is written from its frames',
  async (sample) => {
    const { from, facts, warnings, files } = await run(sample, true);
    expect([from, warnings]).toEqual([facts.frames, []]);
    expect(facts.steps).toBeGreaterThan(0);
    if (sample.version === (await stateVersionOf(sample.kind))) expect(files).toEqual((await run(sample, false)).files);
  },
);
