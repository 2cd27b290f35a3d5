import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { TextBuffer } from '../../src/formats/text-buffer.ts';
import { stageOf, writeTake } from './support.ts';

const decode = (bytes: Uint8Array) => new TextDecoder().decode(bytes);
const stage = stageOf({ hasPoints: true });

describe('tracks', () => {
  test('have a row for each point in each frame', async () => {
    const points = {
      ids: Uint32Array.of(0, 2 ** 32 - 1),
      positions: Float64Array.of(0.1, -2, 1 / 3, 1e-30, 0, 1e21),
      velocities: Float32Array.of(0.5, -120, 0, 0.1, 1e-3, 3e10),
    };
    const none = { ids: new Uint32Array(0), positions: new Float32Array(0), velocities: new Float32Array(0) };
    const { bytes, written } = await writeTake('a.csv', stage, [{ points: none }, { points }]);
    expect(decode(bytes).split('\n')).toEqual([
      'frame,time,id,x,y,z,vx,vy,vz',
      '1,0.03333333333333333,0,0.1,-2,0.3333333333333333,0.5,-120,0',
      '1,0.03333333333333333,4294967295,1e-30,0,1e+21,0.100000001,0.00100000005,3.00000010e+10',
      '',
    ]);
    expect(written.bytes).toBe(bytes.length);
  });

  test('lose nothing across the chunks of a large frame', async () => {
    const ids = Uint32Array.from({ length: 30_000 }, (_, id) => id);
    const positions = Float32Array.from({ length: 3 * ids.length }, (_, i) => Math.sin(i) * 10 ** ((i % 19) - 10));
    const { bytes } = await writeTake('a.csv', stage, [{ points: { ids, positions, velocities: positions } }]);
    const rows = decode(bytes).trim().split('\n').slice(1);
    const read = Float32Array.from(rows.flatMap((row) => row.split(',').slice(6).map(Number)));
    expect(Buffer.from(read.buffer).equals(Buffer.from(positions.buffer))).toBe(true);
  });

  test('any 32-bit float reads back as itself', () => {
    const text = new TextBuffer();
    const nearPowersOfTen = fc
      .tuple(fc.integer({ min: -9, max: 9 }), fc.integer({ min: -4, max: 4 }))
      .map(([power, steps]) => Math.fround(10 ** power * (1 + steps * 2 ** -24)));
    const floats = fc.oneof(fc.float({ noNaN: true }), fc.float({ min: -100, max: 100, noNaN: true }), nearPowersOfTen);
    fc.assert(
      fc.property(floats, (value) => Math.fround(Number(decode(text.float(value).take()))) === value),
      { seed: 3, numRuns: 20_000 },
    );
  });
});
