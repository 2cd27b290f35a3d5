import { afterEach, expect, test, vi } from 'vitest';
import { Status } from '../../src/cli/status.ts';
import { formatSeconds } from '../../src/cli/text.ts';
import { parseSize } from '../../src/cli/values.ts';
import { formatBytes } from '../../src/formats/words.ts';
import { trackProgress } from '../../src/workflows/progress.ts';

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

test('sizes are read with decimal or binary units', () => {
  const sizes = ['15MB', '1.5 gb', '500k', '2MiB', '900B', 'None'].map(parseSize);
  expect(sizes).toEqual([15e6, 1.5e9, 5e5, 2 * 2 ** 20, 900, Infinity]);
  for (const text of ['15', '0MB', '-1MB', 'MB', '']) expect(() => parseSize(text)).toThrow(/with its unit/);
});

test('sizes and times round into the next unit', () => {
  expect([0, 999, 999_700, 14_460_000].map(formatBytes)).toEqual(['0 bytes', '999 bytes', '1 MB', '14.5 MB']);
  expect([2.34, 59.7, 3725].map(formatSeconds)).toEqual(['2.3 s', '1 min 0 s', '1 h 2 min']);
});

test('the time left follows the pace so far', () => {
  const clock = vi.spyOn(performance, 'now').mockReturnValue(7000);
  const estimates: unknown[] = [];
  const progress = trackProgress('simulating', ({ secondsLeft }) => estimates.push(secondsLeft));
  progress(1, 31);
  clock.mockReturnValue(12_000);
  progress(11, 31);
  expect(estimates).toEqual([undefined, 10]);
});

test('a log gets a few lines of an hour of progress', () => {
  const lines: string[] = [];
  const status = new Status({ write: (text) => lines.push(text) });
  for (let second = 0; second < 3600; second++)
    status.progress(
      { phase: 'simulating', done: second, total: 3600, unit: 'frame', secondsLeft: 3600 - second },
      1000 * second,
    );
  expect(lines[1]).toBe('simulating: frame 1 of 3600, 59 min 59 s left\n');
  expect(lines.length).toBeLessThan(130);
});

test('a terminal gets one bar that fits, and that gives way to a warning', () => {
  vi.stubEnv('TERM', 'xterm');
  const writes: string[] = [];
  const status = new Status({ isTTY: true, columns: 40, write: (text) => writes.push(text) });
  status.progress({ phase: 'simulating', done: 5.2, total: 10, unit: 'frame', secondsLeft: 3 });
  status.say('careful');
  expect(writes).toEqual(['\rsimulating ██████████░░░░░░░░░░ frame 5\x1b[K', '\r\x1b[K', 'careful\n']);
});

test("a terminal is shown the control characters in a user's name, and obeys none", () => {
  const written: string[] = [];
  new Status({ write: (text) => written.push(text) }).warn('"\x1b[2Jdé\r" is taken.\nRename it.');
  expect(written).toEqual(['warning: "\\u001b[2Jdé\\u000d" is taken.\nRename it.\n']);
});
