import fc from 'fast-check';
import { expect, test } from 'vitest';
import { times } from '../../src/core/numbers.ts';
import { countAxis, valueAxis } from '../../src/formats/plot/axis.ts';
import { fitnessPlot } from '../../src/formats/plot/fitness.ts';
import { SEEDED } from '../formats/support.ts';

const plot = (bests: number[], means = bests, name = 'walk') =>
  fitnessPlot(name, [{ name, generations: bests.map((best, at) => ({ generation: at, best, mean: means[at] })) }]);

const groupOf = (svg: string, measure: string) => new RegExp(`<g class="${measure}".*?</g>`).exec(svg)?.[0] ?? '';
const heightsOf = (svg: string, measure: string) =>
  [...groupOf(svg, measure).matchAll(/[ML][\d.]+ ([\d.]+)/g)].map(([, y]) => Number(y));

test.each([
  [0.03, 0.94, '0.0 0.2 0.4 0.6 0.8 1.0'],
  [-12, 17, '−15 −10 −5 0 5 10 15 20'],
  [0, 0, '−1.0 −0.5 0.0 0.5 1.0'],
  [0, 3e-9, '0 5e-10 1e-9 1.5e-9 2e-9 2.5e-9 3e-9'],
])('values from %d to %d have round ticks', (least, most, labels) => {
  expect(valueAxis(least, most).ticks.map(({ label }) => label)).toEqual(labels.split(' '));
});

test.each([
  [0, 0, [0]],
  [1, 3, [1, 2, 3]],
  [1, 130, [20, 40, 60, 80, 100, 120]],
])('generations %d to %d have whole ticks', (first, last, values) => {
  expect(countAxis(first, last).ticks.map(({ value }) => value)).toEqual(values);
});

test('a value lies on the grid line that is labelled with it', () => {
  const svg = plot([4, 6], [0, 2]);
  const grid = (label: number) => Number(new RegExp(` ([\\d.]+)H\\d+".*\\n.*>${label}</text>`).exec(svg)?.[1]);
  expect([heightsOf(svg, 'best'), heightsOf(svg, 'mean')]).toEqual([[4, 6].map(grid), [0, 2].map(grid)]);
});

test('one generation is a dot, and a failed one is a gap', () => {
  expect(groupOf(plot([1]), 'best')).toContain('<circle');
  expect(groupOf(plot([1, 2, NaN, 3, 4]), 'best').match(/[ML](?=\d)/g)).toEqual(['M', 'L', 'M', 'L']);
});

test('a few very low values do not flatten the rest, and are owned up to', () => {
  const rising = times(40, (at) => at / 40);
  const svg = plot(rising, [-5000, -900, ...rising.slice(2)]);
  expect(heightsOf(svg, 'best')).toEqual(heightsOf(plot(rising), 'best'));
  expect(svg).toContain('2 below the axis, down to −5000');
  expect(plot(rising)).not.toContain('below the axis');
});

test("a user's text cannot become markup or break the XML", () => {
  const svg = plot([1], [1], '<b>&"\0\x1b\ud800\uffff🦊');
  expect(svg).toContain('<title>&#60;b&#62;&#38;&#34; \ufffd\ufffd🦊</title>');
  expect(svg.replaceAll('\n', '')).not.toMatch(/<b>|[\p{Cc}\p{Cs}\uffff]/u);
});

test('any numbers, or none, give a plot of finite coordinates', () => {
  expect(fitnessPlot('', [])).not.toMatch(/NaN|Infinity|undefined/);
  fc.assert(
    fc.property(fc.array(fc.double()), (values) => !/NaN|Infinity|undefined/.test(plot(values))),
    { ...SEEDED, numRuns: 500 },
  );
});
