import type { JSX } from 'preact';
import { least, most } from '../../core/numbers.ts';
import type { Entry } from './history.ts';

const MOST_POINTS = 120;
const [WIDTH, HEIGHT] = [300, 64];

interface Series {
  colour: string;
  isDashed?: boolean;
  read(entry: Entry): number;
}

interface SparklineProps {
  label: string;
  entries: Entry[];
  series: Series[];
  /** The frame on show. */
  frame: number;
  /** A value that the scale includes. */
  reach?: number;
}

/** Some series over the history, on one scale that includes 0. */
export function Sparkline({ label, entries, series, frame, reach = 0 }: SparklineProps): JSX.Element {
  const stride = Math.ceil(entries.length / MOST_POINTS);
  const sampled = entries.filter((entry, at) => entry.frame % stride === 0 || at === entries.length - 1);
  const values = series.map(({ read }) => sampled.map(read));
  const [low, high] = [least([0, ...values.flat()]), most([reach, ...values.flat()])];
  const xOf = (at: number): number => (WIDTH * (at - entries[0].frame)) / Math.max(1, entries.length - 1);
  const yOf = (value: number): number => HEIGHT - 4 - ((HEIGHT - 8) * (value - low)) / (high - low || 1);
  return (
    <svg
      class="live-sparkline"
      viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
      preserveAspectRatio="none"
      role="img"
      aria-label={label}
    >
      <path d={`M0 ${yOf(0)}H${WIDTH}M${xOf(frame)} 0V${HEIGHT}`} stroke="var(--hover)" />
      {series.map(({ colour, isDashed }, line) => (
        <polyline
          key={line}
          points={sampled
            .map((entry, at) => `${xOf(entry.frame).toFixed(1)},${yOf(values[line][at]).toFixed(1)}`)
            .join(' ')}
          stroke={colour}
          stroke-dasharray={isDashed ? '4 3' : undefined}
        />
      ))}
    </svg>
  );
}
