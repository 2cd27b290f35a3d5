// The error of each hit that a learned model answered, as a table and as a plot.
import { badInput } from '../../core/errors.ts';
import type { Stage } from '../../core/take.ts';
import { figure, type Panel, type Series } from '../plot/figure.ts';
import type { OpenWriter } from '../take-writer.ts';
import { openText } from './text-output.ts';

const COLUMNS = ['time', 'id', 'other', 'speed', 'velocityError', 'positionError', 'energyError'] as const;
/** The most points in a curve. It is even. */
const MOST_BATCHES = 1000;

function requireModel({ hasHitErrors }: Stage, path: string, fix: string): void {
  if (hasHitErrors) return;
  throw badInput(
    `this scene has no learned hits whose errors could be written: a "particles" scene with "collisions.model" does. ${fix}`,
    { file: path },
  );
}

/** Writes a CSV row for each hit. */
export const openErrorTable: OpenWriter = async (path, stage, storage) => {
  requireModel(stage, path, 'For tracks, give a name that does not end in "errors.csv".');
  return openText(path, storage, {
    needs: ['hitErrors'],
    opening: `${COLUMNS.join()}\n`,
    *linesOf({ hitErrors = [] }) {
      for (const hit of hitErrors) yield COLUMNS.map((column) => hit[column]).join();
    },
  });
};

interface Batch {
  count: number;
  sum: number;
  worst: number;
}

const merged = (a: Batch, b: Batch): Batch => ({
  count: a.count + b.count,
  sum: a.sum + b.sum,
  worst: Math.max(a.worst, b.worst),
});

/** Any number of values, in a bounded number of equal batches, which double in size whenever they run out. */
class Batches {
  size = 1;
  private batches: Batch[] = [];

  add(value: number): void {
    const { batches } = this;
    const single = { count: 1, sum: value, worst: value };
    const last = batches.at(-1);
    if (last && last.count < this.size) batches[batches.length - 1] = merged(last, single);
    else if (batches.length < MOST_BATCHES) batches.push(single);
    else {
      this.batches = [...batches.flatMap((batch, k) => (k % 2 ? merged(batches[k - 1], batch) : [])), single];
      this.size *= 2;
    }
  }

  get total(): Batch {
    return this.batches.reduce(merged, { count: 0, sum: 0, worst: 0 });
  }

  /** A point for each batch, at the number of its last value. */
  curve(read: (batch: Batch) => number): Series['points'] {
    return this.batches.map((batch, k) => [k * this.size + batch.count, read(batch)]);
  }
}

const AXES = { xLabel: 'Collision', yLabel: '', xIncludes: [0], yIncludes: [0] };

function errorPanel(name: string, errors: Batches): Panel {
  const { count, sum, worst } = errors.total;
  const brief = (value: number): string => value.toPrecision(2);
  const summary = worst > 0 ? `mean ${brief(sum / count)}, worst ${brief(worst)}` : 'none';
  const highest = errors.curve((batch) => batch.worst);
  const series: Series[] =
    errors.size === 1
      ? [{ points: highest, style: 'faint' }]
      : [
          { name: `worst of each ${errors.size}`, points: highest, style: 'faint' },
          { name: 'their mean', points: errors.curve((batch) => batch.sum / batch.count), style: 'faint' },
        ];
  return { ...AXES, title: `${name}: ${summary}`, series };
}

function energyPanel(errors: Batches): Panel {
  let soFar = 0;
  const points = errors.curve(({ sum }) => {
    soFar += sum;
    return soFar;
  });
  return { ...AXES, title: 'Energy error, summed so far', series: [{ points }] };
}

/** Writes an SVG of the errors against the number of the hit, as Larionov plots them. */
export const openErrorPlot: OpenWriter = async (path, stage, storage) => {
  requireModel(stage, path, 'For a plot of the energy, give a name that does not end in "errors.svg".');
  const [velocity, position, energy] = [new Batches(), new Batches(), new Batches()];
  return openText(path, storage, {
    needs: ['hitErrors'],
    linesOf({ hitErrors = [] }) {
      for (const { velocityError, positionError, energyError } of hitErrors) {
        velocity.add(velocityError);
        position.add(positionError);
        energy.add(energyError);
      }
      return [];
    },
    closing() {
      const panels = [errorPanel('Velocity error', velocity), errorPanel('Position error at the next frame', position)];
      const title = `Learned collisions against the exact law: ${velocity.total.count} in all`;
      return figure(title, [...panels, energyPanel(energy)], 1);
    },
  });
};
