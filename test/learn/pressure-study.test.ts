import { describe, expect, test } from 'vitest';
import { joinMeshes } from '../../src/geometry/mesh-edit.ts';
import { study } from '../../src/index.node.ts';
import { countBodies } from '../../src/workflows/study/pressure/play.ts';
import { onWholeCells } from '../../src/workflows/study/pressure/whole-cells.ts';
import { complaintsAbout } from '../support/glb.ts';
import { ball, play } from '../writers/support.ts';

const TINY = { steps: 1, scenes: 2, trainResolution: 8, resolution: 8, duration: 0.1 };

type Row = Record<string, string | number | boolean | null>;

async function run(overrides: object, outputs: string[] = []) {
  const { report, files } = await study('pressure', {
    overrides: { ...TINY, ...overrides },
    outputs,
    inMemory: true,
    threads: 1,
  });
  return { report: report as unknown as Record<'rows' | 'failures' | 'methods', Row[]>, files };
}

async function labelsOf(glb?: Uint8Array): Promise<string[]> {
  expect(await complaintsAbout(glb as Uint8Array)).toEqual([]);
  return (await play(glb as Uint8Array)).scene.children.flatMap(({ name }) => /^(.*)_label$/.exec(name)?.[1] ?? []);
}

test('on whole cells, a column at rest has the pressure of its depth', () => {
  const column = (...values: number[]): Float32Array => Float32Array.from(values);
  const none = column(0, 0, 0, 0, 0);
  const { answer, leak } = onWholeCells({
    purpose: 'pressure',
    counts: [1, 5, 1],
    solid: column(1, 0, 0, 0, 0),
    coupling: column(...none, 0, 0, 0.4, 1, 0, ...none),
    leak: column(0, 0, 0, 7, 0),
    source: column(0, 1, 0, 0, 0),
    velocity: new Float32Array(15),
    particles: none,
    guess: none,
    answer: none,
  });
  expect([...leak]).toEqual([0, 0, 0, 1, 0]);
  expect([...answer]).toEqual([0, 3, 2, 1, 0].map((depth) => expect.closeTo(depth, 5)));
});

test('drops are counted, and bubbles are not', () => {
  const drop = ball(6);
  const bubble = { ...drop, indices: drop.indices.slice().reverse() };
  expect(countBodies([drop, bubble, drop, drop].reduce(joinMeshes))).toBe(3);
});

describe('study pressure', () => {
  test('makes every table, with the published figures beside its own', async () => {
    const { report, files } = await run({}, ['plot.svg', 'table.csv', 'film.glb']);
    const column = (part: string, name: string) =>
      report.rows.filter((row) => row.part === part).map((row) => row[name]);
    expect(column('filter-size', 'publishedError')).toEqual([1, 0.904, 1.5, 3.8]);
    expect(column('filters', 'publishedTime')).toEqual([0.8, 1, 1.32, 1.72]);
    expect(column('inputs', 'publishedError')).toEqual([2.34, 1, 0.62, 0.58]);
    expect(column('filter-size', 'weights')).toEqual([3, 5, 7, 9].map((size) => 8 * (4 + 6 * 8) * size ** 3 + 137));
    const [baseline] = report.rows;
    expect(baseline).toMatchObject({ time: 1, error: 1 });
    for (const { error, divergenceLeft } of report.rows)
      expect((Number(error) * Number(baseline.divergenceLeft)) / Number(divergenceLeft)).toBeCloseTo(1, 1);
    expect(report.methods.map(({ network, method }) => `${network} ${method}`)).toEqual([
      'exact flip',
      'exact grid',
      'learned flip',
      'learned grid',
    ]);

    const [plot, table] = ['plot.svg', 'table.csv'].map((name) => new TextDecoder().decode(files.get(name)));
    expect(plot).toContain('Table 4.3');
    expect(plot + table).not.toMatch(/NaN|Infinity|undefined/);
    expect(table.trim().split('\n')).toHaveLength(1 + report.rows.length + report.failures.length + 4);
    expect(await labelsOf(files.get('film.glb'))).toEqual(['exact', 'learned']);
  });

  test('shows that a pool needs a trained network, and not cut cells, to stand', async () => {
    const { report, files } = await run({ parts: ['failures'], duration: 0.5, film: 'failures' }, ['film.glb']);
    const kept = Object.fromEntries(
      report.failures.filter(({ scene }) => scene === 'pool').map((row) => [row.network, row.volumeKept]),
    );
    expect(kept.exact).toBeCloseTo(1, 2);
    expect(kept.learned).toBeGreaterThan(0.95);
    expect(kept['final ReLU']).toBeLessThan(0.8);
    expect(await labelsOf(files.get('film.glb'))).toEqual(['exact', 'baseline', 'final_ReLU', 'geometry_only']);
  });

  test('keeps the finished rows when it is interrupted', async () => {
    const stop = new AbortController();
    const running = study('pressure', {
      overrides: TINY,
      outputs: ['plot.svg'],
      inMemory: true,
      threads: 1,
      signal: stop.signal,
      onProgress: ({ phase }) => phase === 'training size 5' && stop.abort(),
    });
    await expect(running).rejects.toThrow('Wrote plot.svg, with the rows so far');
  });

  test.each([
    [{ parts: ['filter'] }, /parts\[0\].*filters/],
    [{ parts: [] }, /parts/],
    [{ trainResolution: 500 }, /trainResolution.*48/],
  ])('refuses %j', (overrides, message) => expect(run(overrides)).rejects.toThrow(message));
});
