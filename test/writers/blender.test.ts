import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { describe, expect, onTestFinished, test } from 'vitest';
import type { PoseKey } from '../../src/core/take.ts';
import { volumeOf } from '../support/mesh.ts';
import { lacksBlender } from '../support/needs.ts';
import { clothTake, ripples } from './cloth-takes.ts';
import { ball, propOf, stageOf, waves, writeTake } from './support.ts';

describe.skipIf(lacksBlender())('Blender', () => {
  test('shows one mesh a frame, moves the props, reads the sequences, and plays cloth', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'gambol-'));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const frames = Array.from({ length: 20 }, (_, k) => ({
      surface: waves(8, k),
      poses: [{ prop: 0, time: k / 30, position: [k / 10, 0, 0], rotation: [0, 0, 0, 1] } as PoseKey],
    }));
    const stage = stageOf({ frames: 20, props: [propOf('ball', ball(5))] });
    for (const path of ['take.glb', 'take.ply', 'take.obj'])
      for (const [name, bytes] of (await writeTake(path, stage, frames)).files)
        writeFileSync(join(folder, name), bytes);
    const cloth = clothTake(ripples, 20);
    writeFileSync(join(folder, 'cloth.glb'), (await writeTake('a.glb', cloth.stage, cloth.frames)).bytes);

    const script = fileURLToPath(new URL('blender-import.py', import.meta.url));
    const { stdout, stderr } = spawnSync('blender', ['-b', '--factory-startup', '-P', script, '--', folder], {
      encoding: 'utf8',
    });
    const report = /^REPORT (.*)$/m.exec(stdout);
    expect(report, stdout + stderr).not.toBeNull();
    const { showing, ballX, volumes, clothZ } = JSON.parse(report?.[1] ?? '');
    for (let k = 0; k <= 20; k++) {
      expect(showing[k]).toEqual([`liquid_${String(Math.min(k, 19)).padStart(4, '0')}`]);
      expect(ballX[k]).toBeCloseTo(Math.min(k, 19) / 10, 4);
    }
    const depths = cloth.frames[7].deformation.positions.filter((_, at) => at % 3 === 2).sort();
    expect(clothZ).toEqual([...depths].map((depth) => expect.closeTo(depth, 2)));
    for (const format of ['glb', 'ply', 'obj']) expect(volumes[format]).toBeCloseTo(volumeOf(frames[0].surface), 4);
  });
});
