import { expect, test } from 'vitest';
import { describeBytes, HEAP_CEILING, Heap, sizeOf } from '../../src/compute/heap.ts';

const LAYOUT = { corner: 'v128', count: 'i32', next: 'usize', weight: 'f32' };

test('reservations start on cache lines, never at zero, and do not overlap', () => {
  const heap = new Heap(false);
  let end = 1;
  for (const bytes of [1, 63, 64, 65, 0, 1000, 3]) {
    const address = heap.reserve(bytes);
    expect(address % 64).toBe(0);
    expect(address).toBeGreaterThanOrEqual(end);
    end = address + bytes;
  }
  expect(heap.size).toBeGreaterThanOrEqual(end);
});

test.each([false, true])('memory is taken only by commit, zeroed, and kept as it grows (shared: %s)', (shared) => {
  const heap = new Heap(shared);
  const address = heap.reserve(200_000);
  expect(heap.memory.buffer.byteLength).toBe(65_536);
  heap.commit();
  expect(heap.u8(address, 200_000).some(Boolean)).toBe(false);
  heap.f64(address, 1)[0] = Math.PI;
  heap.reserve(1e6);
  heap.commit();
  expect(heap.memory.buffer.byteLength).toBeGreaterThanOrEqual(heap.size);
  expect(heap.f64(address, 1)[0]).toBe(Math.PI);
});

test('a struct is written by the next commit, once, in the order of its layout', () => {
  const heap = new Heap(false);
  const { address, count } = heap.struct(LAYOUT, { weight: 0.5, next: 3e9, count: -7, corner: [1, 2, 3] });
  heap.commit();
  expect([count, sizeOf(LAYOUT)]).toEqual([-7, 32]);
  expect([...heap.f32(address, 4)]).toEqual([1, 2, 3, 0]);
  expect([...heap.u32(address + 16, 2)]).toEqual([2 ** 32 - 7, 3e9]);
  expect(heap.f32(address + 24, 1)[0]).toBe(0.5);
  heap.f32(address, 1)[0] = 9;
  heap.commit();
  expect(heap.f32(address, 1)[0]).toBe(9);
});

test('scratch lies past all that is reserved, keeps its place as it grows, and is not itself reserved', () => {
  const heap = new Heap(false);
  const end = heap.reserve(128) + 128;
  heap.u8(heap.scratch(100), 100).fill(7);
  expect(heap.scratch(300_000)).toBe(end);
  expect(heap.u8(end, 300_000)[99]).toBe(7);
  expect(heap.reserve(4)).toBe(end);
});

test('the heap can be filled to its ceiling and no further', () => {
  const heap = new Heap(false);
  heap.reserve(HEAP_CEILING - heap.size);
  heap.commit();
  expect(heap.u8(HEAP_CEILING - 1, 1)[0]).toBe(0);
  expect(() => heap.scratch(1)).toThrow('the simulation needs 4 GiB of memory and cannot have it');
});

test('sizes are described to three figures', () => {
  expect([0, 512, 1536, 1.2345 * 2 ** 30].map(describeBytes)).toEqual(['0 bytes', '512 bytes', '1.5 KiB', '1.23 GiB']);
});
