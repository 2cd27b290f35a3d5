// Fitness by generation. The pointer is followed here and not by the plot, which is replaced while a run goes on.
import { useSignal } from '@preact/signals';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef } from 'preact/hooks';
import type { Generation, Series } from '../../records/types.ts';
import { type Drawing, draw } from './drawing.ts';
import { change } from './place.ts';
import { familyName, fitnessText } from './words.ts';
import './chart.css';
import { inFull } from '../../formats/words.ts';
import { useSize } from '../ui/hooks.ts';

/** In pixels: how near the pointer must come to a point, and how far it must go for a press to be a drag. */
const REACH = 60;
const LEAST_DRAG = 10;

interface Spot {
  of: Series;
  point: Series['points'][number];
}

function nearest(series: Series[], distance: (point: Spot['point']) => number, reach = Infinity): Spot | undefined {
  let [best, least]: [Spot | undefined, number] = [undefined, reach];
  for (const of of series)
    for (const point of of.points) {
      const away = distance(point);
      if (away < least) [best, least] = [{ of, point }, away];
    }
  return best;
}

/** Where a key takes the cursor: left and right along a run, and up and down between runs. */
function moved(series: Series[], from: Spot | undefined, key: string): Spot | undefined {
  const row = Math.max(
    0,
    series.findIndex(({ runId }) => runId === from?.of.runId),
  );
  const rows = { ArrowUp: -1, ArrowDown: 1 }[key];
  const steps = { ArrowLeft: -1, ArrowRight: 1, PageUp: -20, PageDown: 20, Home: -Infinity, End: Infinity }[key];
  if (rows === undefined && steps === undefined) return undefined;
  const of = series[(row + (rows ?? 0) + series.length) % series.length];
  const { points } = of;
  const beside = nearest([of], ({ number }) => Math.abs(number - (from?.point.number ?? 0)))?.point ?? points[0];
  const at = points.indexOf(beside) + (steps ?? 0);
  return { of, point: points[Math.min(Math.max(at, 0), points.length - 1)] };
}

function Tip({ spot: { of, point }, drawing, width }: { spot: Spot; drawing: Drawing; width: number }): JSX.Element {
  const { left, top } = drawing.locate(point);
  const side = left > width / 2 ? { right: `${width - left + 12}px` } : { left: `${left + 12}px` };
  return (
    <>
      <span class="ring" style={{ left: `${left}px`, top: `${top}px` }} />
      <div class="tip" style={{ ...side, top: `${top}px` }}>
        <strong>{familyName(of)}</strong>
        <span>{`Generation ${inFull(point.number)}, fitness ${fitnessText(point.fitness)}`}</span>
        <span class="muted">{[`Run ${of.runId}`, of.label].filter(Boolean).join(': ')}</span>
      </div>
    </>
  );
}

interface ChartProps {
  /** Not empty, and each has a point. */
  series: Series[];
  colors: Map<number, string>;
  chosen?: Generation;
}

export function Chart({ series, colors, chosen }: ChartProps): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const cursor = useSignal<Spot | undefined>(undefined);
  const drag = useSignal<[start: number, end: number] | undefined>(undefined);
  const [width, height] = size.value ?? [0, 0];
  const drawing = useMemo(() => (width > 0 ? draw(series, colors, width, height) : undefined), [series, size.value]);

  useLayoutEffect(() => {
    if (drawing) frame.current?.firstElementChild?.replaceChildren(drawing.svg);
  }, [drawing]);

  const isDrawn = (runId?: number, number = -1): boolean =>
    series.some(
      ({ runId: id, points }) =>
        id === runId && points[0].number <= number && number <= points[points.length - 1].number,
    );
  const choose = (): void => cursor.peek() && change({ generation: cursor.peek()?.point.id });

  /** Moves the cursor to the pointer, and gives how far that is from the left. */
  function track({ clientX, clientY }: PointerEvent): number {
    const box = (frame.current as HTMLElement).getBoundingClientRect();
    const [x, y] = [clientX - box.left, clientY - box.top];
    const distance = (point: Spot['point']): number => {
      const { left, top } = (drawing as Drawing).locate(point);
      return Math.hypot(left - x, top - y);
    };
    cursor.value = drawing && nearest(series, distance, REACH);
    return Math.min(Math.max(x, 0), width);
  }

  function release(): void {
    const ends = drag.peek()?.toSorted((a, b) => a - b);
    drag.value = undefined;
    if (!ends || !drawing) return;
    if (ends[1] - ends[0] < LEAST_DRAG) choose();
    else zoom(ends.map(drawing.numberAt));
  }

  function zoom(numbers: number[]): void {
    const [from, to] = numbers.map((number) => Math.max(0, number));
    cursor.value = undefined;
    change({ from: Math.floor(from), to: Math.ceil(to), page: undefined });
  }

  function leave(): void {
    cursor.value = undefined;
    drag.value = undefined;
  }

  const [spot, ends] = [cursor.value, drag.value];
  const mark = chosen && isDrawn(chosen.runId, chosen.number) && drawing?.locate(chosen);
  return (
    <div
      ref={frame}
      class={spot ? 'chart near' : 'chart'}
      role="application"
      aria-label="Fitness by generation. Arrow keys move among the points, and Enter shows one."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: it takes keys.
      tabIndex={0}
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        const left = track(event);
        drag.value = [left, left];
      }}
      onPointerMove={(event) => {
        const left = track(event);
        if (drag.value) drag.value = [drag.value[0], left];
      }}
      onPointerUp={release}
      onPointerLeave={leave}
      onBlur={leave}
      onKeyDown={(event) => {
        if (event.altKey) return;
        if (event.key === 'Enter') return choose();
        const next = moved(series, cursor.peek(), event.key);
        if (!next) return;
        event.preventDefault();
        cursor.value = next;
      }}
    >
      <div aria-hidden />
      {ends && Math.abs(ends[1] - ends[0]) >= LEAST_DRAG && (
        <span class="band" style={{ left: `${Math.min(...ends)}px`, width: `${Math.abs(ends[1] - ends[0])}px` }} />
      )}
      {mark && <span class="ring chosen" style={{ left: `${mark.left}px`, top: `${mark.top}px` }} />}
      <div aria-live="polite">
        {spot && drawing && isDrawn(spot.of.runId, spot.point.number) && (
          <Tip spot={spot} drawing={drawing} width={width} />
        )}
      </div>
    </div>
  );
}
