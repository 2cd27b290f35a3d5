import { readdirSync, readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { describe, expect, test, vi } from 'vitest';
import { bake, direct } from '../../src/index.node.ts';
import { KINDS } from '../../src/worlds/kinds.ts';
import { sampleLadder } from '../search/sampling.ts';
import { binWeights, chiSquare, chiSquareLimit, histogram } from '../search/statistics.ts';
import { clipNames } from '../support/glb.ts';
import { lacksShared, shared } from '../support/needs.ts';
import { CUT_SHOT, FREE_SHOT, HOPELESS_SHOT } from './scenes.ts';

const IN_MEMORY = { inMemory: true, threads: 1, outputs: ['a.glb', 'a.json'] };
const textOf = (files, name) => new TextDecoder().decode(files.get(name));
const failureOf = (job) =>
  job.then(
    () => expect.unreachable(),
    (error) => error,
  );
const pocketOf = ({ events }) => events.find(({ type, ball }) => type === 'pocket' && ball === 1)?.pocket;

test('takes come most plausible first, differ, and are clips of one file', async () => {
  const { report, files } = await direct(FREE_SHOT, { ...IN_MEMORY, takes: 4 });
  expect(clipNames(files.get('a.glb'))).toEqual(['take-1', 'take-2', 'take-3', 'take-4']);
  const scores = report.takes.map(({ plausibility }) => plausibility);
  expect(scores).toEqual(scores.toSorted((a, b) => b - a));
  expect(report.takes.map(pocketOf)).toEqual([0, 0, 0, 0]);
  expect(new Set(report.takes.map(({ events }) => JSON.stringify(events))).size).toBe(4);
  const again = await bake(JSON.parse(textOf(files, 'a.json')), { inMemory: true, outputs: ['a.glb'] });
  expect(Buffer.from(again.files.get('a.glb')).equals(files.get('a.glb'))).toBe(true);
});

test('a shot that can be made in one way only does not pass for several', async () => {
  const error = await failureOf(direct(CUT_SHOT, { ...IN_MEMORY, takes: 5, simulations: 20_000 }));
  expect(error.code).toBe('goal-not-met');
  expect(error.partial.report.takes.length).toBeLessThan(3);
  expect(error.partial.report.missed).toEqual([expect.stringContaining('5 takes that really differ')]);
});

test('each outcome gets a clip, and one of them can be baked alone', async () => {
  const { report, files } = await direct(FREE_SHOT, { ...IN_MEMORY, each: true });
  expect(report.takes.map(pocketOf)).toEqual([0, 1, 2]);
  const names = clipNames(files.get('a.glb'));
  expect(names).toEqual(report.takes.map(({ name }) => name));
  const one = await bake(JSON.parse(textOf(files, 'a.json')), {
    outputs: [],
    overrides: { 'solution.play': names[2] },
  });
  expect(one.report).toMatchObject({ met: true, events: report.takes[2].events });
});

test('an outcome that is missed cannot be played by its name', async () => {
  const { partial } = await failureOf(direct(CUT_SHOT, { ...IN_MEMORY, each: true, simulations: 2000 }));
  expect(clipNames(partial.files.get('a.glb')).map((name) => name.endsWith('-missed'))).toEqual([false, true, true]);
  expect(partial.report.takes.map(({ met }) => met)).toEqual([true, false, false]);
  const again = await bake(JSON.parse(textOf(partial.files, 'a.json')), { outputs: [], onWarning() {} });
  expect(again.report.met).toBe(false);
});

test('success is claimed from the replay, and not from the search', async () => {
  const { directing } = await KINDS.table();
  const { open } = directing;
  const boast = async (setup) => {
    const rehearsal = await open(setup);
    return { simulate: () => ({ misses: [0, 0] }), record: rehearsal.record.bind(rehearsal), dispose() {} };
  };
  const spy = vi.spyOn(directing, 'open').mockImplementation(boast);
  const error = await failureOf(direct(HOPELESS_SHOT, IN_MEMORY)).finally(() => spy.mockRestore());
  expect(error).toMatchObject({ code: 'goal-not-met', partial: { report: { met: false } } });
});

test('a scene with nothing to vary says so at once', async () => {
  const error = await failureOf(direct({ ...HOPELESS_SHOT, vary: {} }, { ...IN_MEMORY, onWarning() {} }));
  expect(error.message).toContain('Nothing that happens in this take may vary');
  expect(error.partial.report.simulations).toBeLessThan(20);
});

test("the trace is a plot and a table, which end at the report's count", async () => {
  const { report, files } = await direct(FREE_SHOT, { ...IN_MEMORY, outputs: ['a.svg', 'a.trace.csv'] });
  expect(textOf(files, 'a.svg')).toContain(`met, ${report.simulations.toLocaleString('en')} simulations`);
  expect(textOf(files, 'a.trace.csv').trimEnd().split('\n').at(-1)).toMatch(
    new RegExp(`^take,${report.simulations},.*,0$`),
  );
});

test('on the table, the cold chain samples the prior cut down to the turns that sink the ball', async () => {
  const kind = await KINDS.table();
  const { setup } = await kind.directing.plan(kind.schema.parse(CUT_SHOT), { gives: () => true, warn() {} }, false);
  const rehearsal = await kind.directing.open(setup);
  const settings = { chains: 2, coldest: 1e-4, hottest: 1, sweep: 40, rounds: 2500 };
  const [{ draws }] = sampleLadder((choices) => rehearsal.simulate(choices, 0), settings);

  // Ball 1 leaves along the turned normal. It drops if it crosses the rim's circle of 9 within 2 of (10, 0).
  const cut = Math.asin(0.4 / 2);
  const crossing = (81 + 100 - 4) / 20;
  const toward = (side) => Math.atan2(side * Math.sqrt(81 - crossing ** 2) - 0.4, crossing + 4);
  const [low, high] = [-1, 1].map((side) => Math.max(-3, ((toward(side) - cut) * 180) / Math.PI / 3));
  const turns = draws.map(({ sites }) => sites[0].value);
  expect(Math.max(...turns)).toBeCloseTo(high, 2);
  const weights = binWeights((z) => Math.exp((-z * z) / 2), low, high, 8);
  expect(chiSquare(histogram(turns, low, high, 8), weights)).toBeLessThan(chiSquareLimit(8));
});

describe.skipIf(lacksShared())('the reference tables', () => {
  test('their replay also confirms takes with no limit on collisions, which can be too chaotic for it', async () => {
    const { faultOf } = await import(pathToFileURL(shared('tools', 'replay-table.mjs')).href);
    const scene = {
      version: 1,
      kind: 'table',
      duration: 400,
      bumpers: [
        { radius: 1, position: [1.1, 3.1] },
        { radius: 1.5, position: [5.0, -0.0] },
        { radius: 0.5, position: [-1.9, -4.4] },
      ],
      balls: [
        { position: [-5.1, 0.8], velocity: [-0.6, 2] },
        { position: [5.2, 4.3], velocity: [0, 0] },
        { position: [3.8, -4.8], velocity: [0, 0] },
        { position: [-4.1, 3.4], velocity: [0, 0] },
      ],
      vary: { normalDegrees: 3 },
      goals: [
        { ball: 1, pocket: 2 },
        { ball: 2, pocket: 1 },
        { ball: 3, pocket: 2 },
        { ball: 0, pocket: null },
      ],
      fps: 1,
    };
    for (let seed = 1; seed <= 14; seed++) {
      const { report } = await direct(scene, { seed, outputs: [], threads: 1 });
      expect(faultOf(scene, report), `seed ${seed}`).toBeUndefined();
    }
  });

  test('are each solved on ten seeds of ten, as the independent replay confirms', async () => {
    const { faultOf } = await import(pathToFileURL(shared('tools', 'replay-table.mjs')).href);
    const names = readdirSync(shared('scenes')).filter((name) => /^table-.*\.json$/.test(name));
    expect(names.length).toBeGreaterThanOrEqual(4);
    for (const name of names) {
      const scene = JSON.parse(readFileSync(shared('scenes', name), 'utf8'));
      for (let seed = 1; seed <= 10; seed++) {
        const { report } = await direct(scene, { seed, outputs: [], threads: 1 });
        expect(faultOf(scene, report), `${name} with seed ${seed}`).toBeUndefined();
      }
    }
  });
});
