// Draws the curves, and says where their points are.
import { dot, line, plot } from '@observablehq/plot';
import { inFull } from '../../formats/words.ts';
import type { Series } from '../../records/types.ts';

const PALETTE = [
  '#ffb347',
  '#6cb6ff',
  '#6fd39a',
  '#ff8ab7',
  '#b69cff',
  '#5fd8dc',
  '#ff7d66',
  '#d5dd6a',
  '#c9a283',
  '#c8cedb',
];

/** Up to this many families each have a colour of their own. */
export const COLORS = PALETTE.length;

/** Beyond this, the span of an axis would overflow. */
const LARGEST = 1e300;
/** A series has dots while they are this far apart, in pixels. */
const DOT_SPACING = 9;

/** A family keeps its colour whatever is drawn beside it, unless an older one there has the same. */
export function colorsOf(familyIds: number[]): Map<number, string> {
  const colors = new Map<number, string>();
  const taken = new Set<number>();
  for (const id of [...new Set(familyIds)].sort((a, b) => a - b)) {
    if (taken.size === COLORS) taken.clear();
    let at = (id - 1) % COLORS;
    while (taken.has(at)) at = (at + 1) % COLORS;
    taken.add(at);
    colors.set(id, PALETTE[at]);
  }
  return colors;
}

type Point = Series['points'][number];

export interface Drawing {
  svg: Element;
  /** In pixels from the top left. */
  locate(point: Omit<Point, 'id'>): { left: number; top: number };
  numberAt(left: number): number;
}

const heightOf = ({ fitness }: Omit<Point, 'id'>): number => Math.min(Math.max(fitness, -LARGEST), LARGEST);

function extent(values: number[], least: number): [number, number] {
  const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const margin = high > low ? 0 : least;
  return [low - margin, high + margin];
}

/** Every series must have a point. Each family's first is its newest run, and the others are drawn fainter. */
export function draw(series: Series[], colors: Map<number, string>, width: number, height: number): Drawing {
  const points = series.flatMap((one) => one.points);
  const numbers = extent(
    points.map(({ number }) => number),
    1,
  );
  const heights = extent(points.map(heightOf), Math.abs(heightOf(points[0])) / 10 || 1);
  const span = numbers[1] - numbers[0];
  const largest = Math.max(...heights.map(Math.abs));
  const marks = series.toReversed().flatMap((one) => {
    const isNewest = series.find(({ familyId }) => familyId === one.familyId) === one;
    const color = colors.get(one.familyId);
    const shared = { x: 'number', y: heightOf, opacity: isNewest ? 1 : 0.45 };
    const hasDots = one.points.length === 1 || (width * one.step) / span > DOT_SPACING;
    return [
      line(one.points, { ...shared, stroke: color, strokeWidth: isNewest ? 2 : 1.5 }),
      hasDots ? dot(one.points, { ...shared, fill: color, r: 2.75 }) : null,
    ];
  });
  const svg = plot({
    width,
    height,
    marginTop: 28,
    marginLeft: 52,
    marginBottom: 38,
    marginRight: 24,
    style: { fontSize: '11px', fontFamily: 'inherit' },
    x: {
      label: 'Generation',
      domain: numbers,
      inset: 8,
      ticks: Math.min(span, width / 90),
      tickFormat: (number: number) => (Number.isInteger(number) ? inFull(number) : ''),
    },
    y: {
      label: 'Fitness',
      domain: heights,
      nice: true,
      grid: true,
      tickSize: 0,
      tickPadding: 8,
      tickFormat: largest >= 1e5 || largest < 1e-3 ? '.3~e' : undefined,
    },
    marks,
  });
  const [x, y] = [svg.scale('x'), svg.scale('y')];
  return {
    svg,
    locate: (point) => ({ left: x?.apply(point.number), top: y?.apply(heightOf(point)) }),
    numberAt: (left) => x?.invert?.(left),
  };
}
