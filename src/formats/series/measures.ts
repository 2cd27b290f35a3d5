// A take's measures over time, as a table and as a plot.
import { badInput } from '../../core/errors.ts';
import type { Stage } from '../../core/take.ts';
import { textCell } from '../csv.ts';
import { figure, type Panel, type Series } from '../plot/figure.ts';
import type { OpenWriter } from '../take-writer.ts';
import { capital } from '../words.ts';
import { openText } from './text-output.ts';

/** A plot keeps two points for each of this many stretches of the take. */
const STRETCHES = 500;

function measuresOf({ measures }: Stage, path: string, fix: string): NonNullable<Stage['measures']> {
  if (measures?.length) return measures;
  throw badInput(`this kind of scene measures no energy: "particles" scenes do. ${fix}`, { file: path });
}

/** Writes a CSV row for each frame. */
export const openMeasureTable: OpenWriter = async (path, stage, storage) => {
  const columns = measuresOf(stage, path, 'For tracks, give a name that does not end in "energy.csv".');
  return openText(path, storage, {
    needs: ['measures'],
    opening: `frame,time,${columns.map(({ name }) => textCell(name)).join()}\n`,
    linesOf: ({ index, time, measures = [] }) => [[index, time, ...measures].join()],
  });
};

type Point = Series['points'][number];

/** Keeps the lowest and the highest point of each stretch, so that a long take loses no spike, and both ends. */
class Envelope {
  private readonly kept: Point[] = [];
  private open?: { low: Point; high: Point };
  private latest?: Point;

  add(point: Point, startsStretch: boolean): void {
    if (startsStretch) this.close();
    if (!this.latest) this.kept.push(point);
    this.open ??= { low: point, high: point };
    if (point[1] < this.open.low[1]) this.open.low = point;
    if (point[1] > this.open.high[1]) this.open.high = point;
    this.latest = point;
  }

  finish(): Point[] {
    this.close();
    return [...new Set(this.latest ? [...this.kept, this.latest] : [])];
  }

  private close(): void {
    if (this.open) this.kept.push(...[this.open.low, this.open.high].sort((a, b) => a[0] - b[0]));
    this.open = undefined;
  }
}

/** In the panel of `angular momentum`, `angularMomentumX` is just `x`. */
function legendOf({ name, group }: { name: string; group: string }): string {
  const stem = group.replaceAll(' ', '');
  return name.toLowerCase().startsWith(stem) ? name.slice(stem.length).toLowerCase() : name;
}

/** Writes an SVG with a panel for each group of measures. */
export const openMeasurePlot: OpenWriter = async (path, stage, storage) => {
  const columns = measuresOf(stage, path, 'For a picture of the take, write a .png.');
  const envelopes = columns.map(() => new Envelope());
  const stretch = Math.ceil(stage.frames / STRETCHES);
  const panelOf = (group: string): Panel => {
    const members = [...columns.keys()].filter((column) => columns[column].group === group);
    const series = members.map((column) => ({
      name: members.length > 1 ? legendOf(columns[column]) : undefined,
      points: envelopes[column].finish(),
    }));
    return { title: capital(group), xLabel: 'Time', yLabel: '', series };
  };
  return openText(path, storage, {
    needs: ['measures'],
    linesOf({ index, time, measures = [] }) {
      for (const [column, value] of measures.entries()) envelopes[column].add([time, value], index % stretch === 0);
      return [];
    },
    closing() {
      const panels = [...new Set(columns.map(({ group }) => group))].map(panelOf);
      return figure('Totals over time', panels, Math.min(2, panels.length));
    },
  });
};
