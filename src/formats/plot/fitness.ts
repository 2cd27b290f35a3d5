import { clamp, least, most } from '../../core/numbers.ts';
import { toDigits } from '../words.ts';
import { type Axis, countAxis, share, valueAxis } from './axis.ts';
import { COLOURS, FONT_SIZE, GREY, MARGIN, svgDocument, text } from './page.ts';
import { element, rounded, shorten, widthOf } from './svg.ts';

interface FitnessSeries {
  name: string;
  /** In rising order. A value that is not finite leaves a gap. */
  generations: { generation: number; best: number; mean: number }[];
}

type Measure = 'best' | 'mean';

/** The rectangle that the lines are drawn in, and its axes. */
interface Chart {
  left: number;
  top: number;
  across: Axis;
  up: Axis;
}

const WIDTH = 800;
const RIGHT = WIDTH - 32;
const CHART_HEIGHT = 320;
const LEGEND_TOP = 62;
const LEGEND_ROW = 20;
const KEY_LEFT = RIGHT - 138;
/** Beyond this, the span of an axis could overflow. */
const LARGEST = 1e300;

/** When the colours run out they repeat, dashed. */
const DASHES = ['none', '8 5', '2 5'];

const STROKES = { best: { 'stroke-width': 2.25 }, mean: { 'stroke-width': 1.5, opacity: 0.4 } };

const penOf = (index: number) => ({
  stroke: COLOURS[index % COLOURS.length],
  'stroke-dasharray': DASHES[Math.floor(index / COLOURS.length) % DASHES.length],
});

const isDrawn = (value: number): boolean => typeof value === 'number' && Math.abs(value) < LARGEST;

const xOf = ({ left, across }: Chart, generation: number): number => left + (RIGHT - left) * share(across, generation);
const yOf = ({ top, up }: Chart, fitness: number): number => top + CHART_HEIGHT * (1 - share(up, fitness));

/** The lowest value to show. A few that lie far below all the others would flatten them, so those are left off. */
function floorOf(values: number[], ceiling: number): number {
  const sorted = values.toSorted((a, b) => a - b);
  const usual = sorted[sorted.length < 3 ? 0 : Math.ceil(sorted.length / 10)];
  const reach = 3 * (ceiling - usual);
  return reach > 0 ? (sorted.find((value) => value >= usual - reach) ?? usual) : sorted[0];
}

function fitnessAxis(series: FitnessSeries[]): Axis {
  const lines = series
    .flatMap(({ generations }) => [generations.map(({ best }) => best), generations.map(({ mean }) => mean)])
    .map((values) => values.filter(isDrawn))
    .filter((values) => values.length > 0);
  if (lines.length === 0) return valueAxis(0, 1);
  const ceiling = most(lines.map(most));
  const usual = least(lines.map((values) => floorOf(values, ceiling)));
  return valueAxis(usual, ceiling);
}

function generationAxis(series: FitnessSeries[]): Axis {
  const all = series.flatMap(({ generations }) => generations.map(({ generation }) => generation));
  return all.length === 0 ? countAxis(0, 0) : countAxis(least(all), most(all));
}

/** The series, in as many rows as they need, and at the right the key to the two kinds of line. */
function drawLegend(series: FitnessSeries[]): { marks: string[]; bottom: number } {
  const entry = (label: string, x: number, y: number, pen: Record<string, string | number>): string =>
    element('path', { d: `M${rounded(x)} ${y - 4}h22`, ...pen }) + text(label, x + 30, y);
  let [x, y] = [MARGIN, LEGEND_TOP];
  const names = series.map(({ name }, index) => {
    const label = shorten(name, 19);
    const width = 46 + FONT_SIZE * widthOf(label);
    if (x + width > KEY_LEFT) [x, y] = [MARGIN, y + LEGEND_ROW];
    x += width;
    return entry(label, x - width, y, { ...penOf(index), ...STROKES.best });
  });
  const key = Object.entries(STROKES).map(([measure, stroke], index) =>
    entry(measure, KEY_LEFT + 74 * index, LEGEND_TOP, { stroke: GREY, ...stroke }),
  );
  return { marks: [...names, ...key], bottom: y };
}

function drawAxes(chart: Chart): string[] {
  const { left, top, across, up } = chart;
  const bottom = top + CHART_HEIGHT;
  const centred = { 'text-anchor': 'middle' };
  return [
    ...up.ticks.flatMap(({ value, label }) => [
      element('path', { d: `M${left} ${rounded(yOf(chart, value))}H${RIGHT}`, stroke: '#e4e4e4' }),
      text(label, left - 8, yOf(chart, value) + 4, { 'text-anchor': 'end', fill: GREY }),
    ]),
    ...across.ticks.flatMap(({ value, label }) => [
      element('path', { d: `M${rounded(xOf(chart, value))} ${bottom}v5`, stroke: GREY }),
      text(label, xOf(chart, value), bottom + 20, { ...centred, fill: GREY }),
    ]),
    element('path', { d: `M${left} ${bottom}H${RIGHT}`, stroke: GREY }),
    text('Generation', (left + RIGHT) / 2, bottom + 42, centred),
    text('Fitness', -(top + bottom) / 2, MARGIN + 10, { ...centred, transform: 'rotate(-90)' }),
  ];
}

/** A line, with a dot for each value that has no neighbour to join. */
function drawLine(chart: Chart, { generations }: FitnessSeries, index: number, measure: Measure): string {
  const has = (at: number): boolean => isDrawn(generations[at]?.[measure]);
  const steps: string[] = [];
  const dots: string[] = [];
  for (const [at, { generation, [measure]: fitness }] of generations.entries()) {
    if (!has(at)) continue;
    // Renderers lose a line to a point that is very far away.
    const [cx, cy] = [xOf(chart, generation), clamp(yOf(chart, fitness), 0, 1e5)];
    if (has(at - 1) || has(at + 1)) steps.push(`${has(at - 1) ? 'L' : 'M'}${rounded(cx)} ${rounded(cy)}`);
    else dots.push(element('circle', { cx, cy, r: 4, fill: penOf(index).stroke, stroke: 'none' }));
  }
  const line = steps.length > 0 ? element('path', { d: steps.join(''), fill: 'none' }) : '';
  return element('g', { class: measure, ...penOf(index), ...STROKES[measure] }, line + dots.join(''));
}

function drawLines(chart: Chart, series: FitnessSeries[]): string {
  const lines = (['mean', 'best'] as const).flatMap((measure) =>
    series.map((one, index) => drawLine(chart, one, index, measure)),
  );
  // An inner <svg> clips with no id, which could clash with that of another plot in the same page.
  return element('svg', { width: WIDTH, height: chart.top + CHART_HEIGHT + 4 }, lines.join('\n'));
}

function drawNote({ top, up }: Chart, series: FitnessSeries[]): string[] {
  const values = series.flatMap(({ generations }) => generations.flatMap(({ best, mean }) => [best, mean]));
  const hidden = values.filter((value) => isDrawn(value) && share(up, value) < -0.01);
  if (hidden.length === 0) return [];
  const lowest = String(toDigits(least(hidden), 3)).replace(/^-/, '−');
  const note = `${hidden.length} below the axis, down to ${lowest}`;
  return [text(note, RIGHT, top + CHART_HEIGHT + 42, { 'text-anchor': 'end', fill: GREY, 'font-size': 11 })];
}

/** A standalone SVG of each search's best and mean fitness, generation by generation. */
export function fitnessPlot(title: string, series: FitnessSeries[]): string {
  const legend = drawLegend(series);
  const up = fitnessAxis(series);
  const left = Math.round(MARGIN + 30 + FONT_SIZE * most(up.ticks.map(({ label }) => widthOf(label))));
  const chart = { left, top: legend.bottom + 24, across: generationAxis(series), up };
  const height = chart.top + CHART_HEIGHT + 60;
  return svgDocument(title, WIDTH, height, [
    ...legend.marks,
    ...drawAxes(chart),
    drawLines(chart, series),
    ...drawNote(chart, series),
  ]);
}
