import { setTimeout } from 'node:timers/promises';
import binaryen from 'assemblyscript/binaryen';
import { expect, onTestFinished, test } from 'vitest';
import { Team } from '../../src/compute/team.ts';

/**
 * `visit` adds to each item's word. `meet` waits, up to ten seconds, until `count` tasks are running at once, which
 * takes that many threads; then item n writes 1 at `to + n·stride`.
 */
function binary(shared) {
  const module = binaryen.parseText(`(module
    (import "env" "memory" (memory 1 65536 ${shared}))
    (func (export "visit") (param $item i32) (param $end i32) (param $words i32) (param $amount i32)
      (loop $next (if (i32.lt_u (local.get $item) (local.get $end)) (then
        (drop (i32.atomic.rmw.add (i32.add (local.get $words) (i32.shl (local.get $item) (i32.const 2)))
          (local.get $amount)))
        (local.set $item (i32.add (local.get $item) (i32.const 1)))
        (br $next)))))
    (func (export "meet") (param $item i32) (param $end i32) (param $door i32) (param $count i32)
        (param $to i32) (param $stride i32) (local $tries i32)
      (drop (i32.atomic.rmw.add (local.get $door) (i32.const 1)))
      (loop $wait (if (i32.lt_u (i32.atomic.load (local.get $door)) (local.get $count)) (then
        (drop (memory.atomic.wait32 (i32.const 0) (i32.const 0) (i64.const 1000000)))
        (br_if $wait (i32.lt_u (local.tee $tries (i32.add (local.get $tries) (i32.const 1))) (i32.const 10000)))
        (return))))
      (i32.store8 (i32.add (local.get $to) (i32.mul (local.get $item) (local.get $stride))) (i32.const 1))))`);
  const base64 = Buffer.from(module.emitBinary()).toString('base64');
  module.dispose();
  return base64;
}

const BINARIES = { shared: binary('shared'), unshared: binary('') };

async function start(threads) {
  const team = await Team.start(BINARIES, threads);
  onTestFinished(() => team.dispose());
  return team;
}

/** Has each thread write one byte of new memory, and returns those bytes. */
function meet({ heap, together, threads }) {
  const door = heap.reserve(1e6);
  const to = heap.reserve(threads);
  heap.commit();
  together.meet(threads, door, threads, to, 1);
  return [...heap.u8(to, threads)];
}

test.each([1, 2, 3, 5])('every item is done once on %i threads', async (threads) => {
  const team = await start(threads);
  expect([team.threads, team.heap.shared]).toEqual([threads, threads > 1]);
  if (threads > 1) meet(team);
  for (const count of [0, 1, 2, 3, 7, 39, 40, 41, 1000, 70_001]) {
    const words = team.heap.reserve(4 * (count + 1));
    team.heap.commit();
    for (let job = 1; job <= 50; job++) team.together.visit(count, words, job);
    team.alone.visit(count, words, 1);
    const done = team.heap.u32(words, count + 1);
    expect(done.findIndex((total) => total !== (50 * 51) / 2 + 1)).toBe(count);
    expect(done[count]).toBe(0);
  }
});

test.each([2, 3, 5])('all of %i threads take part, wake from sleep, and see the heap grow', async (threads) => {
  const team = await start(threads);
  for (const pause of [0, 0, 50]) {
    await setTimeout(pause);
    expect(meet(team)).toEqual(Array(threads).fill(1));
  }
});

test('a kernel that crashes on a helper is an error on the leader', async () => {
  const { heap, together } = await start(2);
  const door = heap.scratch(64);
  expect(() => together.meet(2, door, 2, door + 4, 2 ** 30)).toThrow('A kernel crashed on a helper thread.');
});

test('the leader does all the work once the helpers have gone', async () => {
  const team = await start(3);
  meet(team);
  team.dispose();
  const words = team.heap.scratch(400);
  team.together.visit(100, words, 1);
  expect([...team.heap.u32(words, 100)]).toEqual(Array(100).fill(1));
});
