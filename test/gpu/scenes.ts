// Whole scenes on the GPU, against the CPU and against published data.

import { expect, test, vi } from 'vitest';
import { frontErrors } from '../liquid/martin-moyce.ts';
import { ball, box, centroidOf, enclosed, open, speedsOf, verticesOf } from '../liquid/support.ts';
import { expectSameAfterResume } from '../resume/support.ts';
import { boundsOf } from '../support/mesh.ts';
import { largest } from '../support/worlds.ts';
import { advanceTo, gapFromCpu, middleOf, openOnGpu } from './support.ts';

const DAM = { fps: 10, liquid: [box([0, 0, 0], [0.4, 0.6, 1])] };
const SMALL_DAM = { ...DAM, size: [1, 1, 0.25], resolution: 12 };

export function testScenes(device) {
  test.each(['multigrid', 'hybrid', 'network'])(
    'a 24³ dam break keeps to the CPU’s centroid with %s',
    async (solver) => {
      const { gap, found, wanted } = await gapFromCpu({ ...DAM, pressure: { solver } }, 0.6);
      expect(gap).toBeLessThan(0.01);
      expect(middleOf(found)[0]).toBeGreaterThan(0.6);
      const [here, there] = [found, wanted].map((world) => world.report().pressure);
      expect(here.iterations).toBeLessThanOrEqual(1.15 * there.iterations);
      expect(here.worstResidual).toBeLessThan(solver === 'network' ? 0.1 : 1.1e-4);
    },
  );

  test.each(['flip', 'grid'])('a bake with %s resumes to the same bytes', (method) => {
    const overrides = { device: 'gpu', method, resolution: 10, duration: 0.1, 'outflows[0].start': 0 };
    return expectSameAfterResume('fountain', overrides, ['a.glb'], [2]);
  });

  test('a level set keeps to the CPU’s centroid', async () => {
    expect((await gapFromCpu({ ...SMALL_DAM, method: 'grid' }, 0.6, centroidOf)).gap).toBeLessThan(0.002);
  });

  test('a falling column’s front is within 12% of Martin and Moyce’s', async () => {
    const liquid = [box([0, 0, 0], [0.1, 0.2, 0.0125])];
    const world = await openOnGpu({ fps: 100, size: [0.5, 0.25, 0.0125], resolution: 80, liquid });
    const fronts = await advanceTo(world, 0.2, () => boundsOf(world.surface()).max[0]);
    expect(largest(frontErrors(fronts))).toBeLessThan(0.12);
  });

  test('a pool stays level and still', async () => {
    const world = await openOnGpu({
      fps: 2,
      size: [0.25, 1, 0.25],
      resolution: 16,
      liquid: [box([0, 0, 0], [1, 0.53, 1])],
    });
    await advanceTo(world, 2);
    const heights = verticesOf(world).filter(([x, y, z]) => y > 0.1 && Math.min(x, z) > 0.01 && Math.max(x, z) < 0.24);
    expect(largest(heights.map(([, y]) => Math.abs(y - 0.53)))).toBeLessThan(0.04 / 16);
    expect(largest(speedsOf(world))).toBeLessThan(0.002);
  });

  test('liquid that touches no air stays put, while that beside it flows', async () => {
    const obstacles = [{ ...box([0.6, -0.2, -0.2], [1.2, 0.45, 0.5]), hollow: true }];
    const liquid = [box([0, 0, 0], [0.25, 0.7, 1]), box([0.55, 0, 0], [1, 0.48, 1])];
    expect((await gapFromCpu({ ...SMALL_DAM, resolution: 16, liquid, obstacles }, 0.3)).gap).toBeLessThan(0.002);
    const full = await openOnGpu({ ...SMALL_DAM, liquid: [box([0, 0, 0], [1, 1, 1])] });
    await advanceTo(full, 0.3);
    expect(enclosed(full)).toBeGreaterThan(0.99 * 0.25);
  });

  test('a stream fills an empty tank at its rate, and a drain empties it', async () => {
    const inflows = [{ ...ball([0.5, 0.6, 0.125], 0.1), rate: 0.05, end: 0.4 }];
    const scene = { ...SMALL_DAM, liquid: [], inflows, outflows: [{ ...box([0, 0, 0], [1, 0.1, 1]), start: 0.4 }] };
    const world = await openOnGpu(scene);
    const volumes = await advanceTo(world, 1, () => world.report().volume.end);
    expect(volumes[3]).toBeCloseTo(0.02, 3);
    expect(volumes.at(-1)).toBeLessThan(0.002);
    expect(world.points().ids.length / 8 / 12 ** 3).toBeCloseTo(volumes.at(-1), 6);
  });

  test('a frame is read back once, and gives the same bits if a solve outruns what was sent', async () => {
    const scene = { ...SMALL_DAM, liquid: [box([0, 0.6, 0], [0.5, 1, 1]), box([0, 0, 0], [0.4, 0.3, 1])] };
    const [ample, starved] = [await openOnGpu(scene), await openOnGpu(scene)];
    const made = vi.spyOn(device().device, 'createBuffer');
    for await (const _share of ample.remote.stepGradually());
    expect(ample.steps).toBeGreaterThan(1);
    expect(made.mock.calls.map(([{ size }]) => size < 256)).toEqual([true]);
    made.mockRestore();
    await ample.remote.fetch();

    starved.parts.driver.allowance = { iterations: 1, secondSolve: false };
    await starved.advance();
    expect([ample, starved].map((world) => world.report().gpu.resent > 2)).toEqual([false, true]);
    expect(starved.points()).toEqual(ample.points());
    expect(starved.surface()).toEqual(ample.surface());
    // Liquid has come away from the lid, which takes a second solve.
    expect(ample.parts.projection.work.solves).toBeGreaterThan(ample.steps);
    const onCpu = await open(scene);
    onCpu.step();
    expect(middleOf(ample)[1]).toBeCloseTo(middleOf(onCpu)[1], 4);
  });

  test('a long frame that is sent again can be interrupted, and a world disposed of in it spares the others', async () => {
    const [starved, other] = [await openOnGpu({ ...SMALL_DAM, substeps: 15 }), await openOnGpu(SMALL_DAM)];
    starved.parts.driver.allowance.iterations = 1;
    const frame = starved.remote.stepGradually()[Symbol.asyncIterator]();
    expect((await frame.next()).done).toBe(false);
    starved.dispose();
    await expect(frame.next()).rejects.toThrow('this world has been disposed of');
    await other.advance();
    expect(other.frame).toBe(1);
  });

  test('a solve that needs more than maxIterations stops the run', async () => {
    const world = await openOnGpu({ ...SMALL_DAM, pressure: { maxIterations: 1 } });
    await expect(world.advance()).rejects.toThrow(
      /^frame 1: the pressure solve left a residual of .* after 1 iteration,/,
    );
    expect(() => world.step()).toThrow('await world.advance()');
  });
}
