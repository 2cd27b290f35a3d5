import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import { BakeError, bake, createWorld, GambolError, inspect, type Progress } from '../../src/index.node.ts';
import { SMALL_SCENE, TETRAHEDRON, withMesh, workspace } from '../cli/run.ts';
import { lastKeyTime } from '../support/glb.ts';
import { root } from '../support/needs.ts';

const inMemory = { outputs: ['take.glb'], inMemory: true, threads: 1 };

describe('bake', () => {
  test('gives the same bytes in memory, on disk and from the command', async () => {
    const space = workspace();
    const { files, report } = await bake(SMALL_SCENE, { outputs: [space.path('memory.glb')], inMemory: true });
    const onDisk = await bake(pathToFileURL(space.path('small.json')), { outputs: [space.path('disk.glb')] });
    await space.report('bake', 'small.json');
    expect(space.list()).toEqual(['disk.glb', 'small.glb', 'small.json']);
    expect(onDisk.files.size).toBe(0);
    expect(space.read('disk.glb').equals(files.get(report.outputs[0].path) as Uint8Array)).toBe(true);
    expect(space.read('disk.glb').equals(space.read('small.glb'))).toBe(true);
  });

  test("applies overrides by path, and leaves the caller's scene alone", async () => {
    const scene = structuredClone(SMALL_SCENE);
    const { report } = await bake(scene, { outputs: [], overrides: { fps: 10, 'liquid[0].box.max': [0.25, 0.5, 1] } });
    expect(report).toMatchObject({ frames: 2, particles: 512 });
    expect(scene).toEqual(SMALL_SCENE);
  });

  test('reports progress within frames, in order, up to the end', async () => {
    const seen: Progress[] = [];
    await bake(SMALL_SCENE, { outputs: [], onProgress: (progress) => seen.push(progress) });
    expect(seen.map(({ done }) => done)).toEqual([1, 1.5, 2, 2.5, 3, 3.5, 4]);
    expect(seen[0]).toMatchObject({ phase: 'simulating', total: 4 });
  });

  test('an abort in the middle of a frame hands back the frames before it', async () => {
    const controller = new AbortController();
    const onProgress = ({ done }: Progress): void => void (done > 3 && controller.abort());
    const error = await bake(SMALL_SCENE, { ...inMemory, signal: controller.signal, onProgress }).catch((e) => e);
    expect(error).toBeInstanceOf(BakeError);
    expect(error).toMatchObject({ code: 'interrupted', partial: { report: { frames: 3 } } });
    expect(lastKeyTime(error.partial.files.get('take.glb'))).toBeCloseTo(2 / 30, 6);
  });

  test('an abort before the start leaves an earlier file as it was', async () => {
    const space = workspace();
    space.write('take.glb', 'earlier');
    const options = { outputs: [space.path('take.glb')], signal: AbortSignal.abort() };
    await expect(bake(SMALL_SCENE, options)).rejects.toMatchObject({ code: 'interrupted' });
    expect([space.list(), space.read('take.glb').toString()]).toEqual([['small.json', 'take.glb'], 'earlier']);
  });

  test('takes a mesh from the caller or from beside a scene on the web', async () => {
    const served: Record<string, string> = {
      '/set/rocky.json': JSON.stringify(withMesh('meshes/rock.obj')),
      '/set/meshes/rock.obj': TETRAHEDRON,
    };
    const server = createServer(({ url = '' }, reply) => reply.writeHead(url in served ? 200 : 404).end(served[url]));
    await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
    onTestFinished(() => void server.close());
    const site = `http://127.0.0.1:${(server.address() as AddressInfo).port}/set`;

    const fetched = await bake(`${site}/rocky.json`, inMemory);
    const supplied = await bake(withMesh('./meshes/rock.obj'), {
      ...inMemory,
      files: { 'meshes/rock.obj': TETRAHEDRON },
    });
    expect(supplied.files).toEqual(fetched.files);
    await expect(bake(`${site}/absent.json`, inMemory)).rejects.toThrow(/absent\.json: the server answered 404/);
  });

  test('an error gives its file and place as fields', async () => {
    const error = await bake('dam-break', { outputs: [], overrides: { flipRatio: 2 } }).catch((e) => e);
    expect(error).toBeInstanceOf(GambolError);
    expect(error).toMatchObject({ code: 'bad-input', file: 'dam-break', place: 'flipRatio' });
  });
});

test('a world that is stepped by hand has the arrays that a bake writes', async () => {
  const world = await createWorld(SMALL_SCENE);
  onTestFinished(() => world.dispose());
  while (world.frame < 3) world.step();
  const { ids, positions, velocities } = world.points();
  const { files } = await bake(SMALL_SCENE, { outputs: ['take.csv'], inMemory: true });
  const lastRow = new TextDecoder().decode(files.get('take.csv')).trimEnd().split('\n').at(-1) ?? '';
  const expected = [3, world.time, ids.at(-1) ?? -1, ...positions.slice(-3), ...velocities.slice(-3)];
  expect(lastRow.split(',').map((cell) => Math.fround(Number(cell)) + 0)).toEqual(
    expected.map((v) => Math.fround(v) + 0),
  );
  expect(world.surface().indices.length).toBeGreaterThan(0);
});

const examples = readdirSync(join(root, 'examples')).filter((name) => /^[^.]+\.json$/.test(name));

test.each(examples)('the example %s is described, and inspects without a warning', async (file) => {
  const { description } = JSON.parse(readFileSync(join(root, 'examples', file), 'utf8'));
  expect(await inspect(file.replace('.json', ''))).toMatchObject({ description: String(description), warnings: [] });
});
