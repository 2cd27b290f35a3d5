// The parts of the plan, in pixels.
import type { JSX } from 'preact';
import type { Goal } from '../../../worlds/table/goal-schema.ts';
import { usualBall } from '../../../worlds/table/look/ball.ts';
import type { TableScene } from '../../../worlds/table/schema.ts';
import type { Director } from '../director.ts';
import { inkOf, type Pixel } from '../paths.tsx';
import { positionAt } from '../take.ts';
import type { Handle } from './editor.ts';
import { indexOf } from './edits.ts';
import type { Layout, Piece } from './layout.ts';
import { type Lens, RAIL } from './lens.ts';

export interface Drawn {
  layout: Layout;
  lens: Lens;
}

/** In pixels: a smaller ball has no room for its number. */
const LEAST_NUMBERED = 7;

export const at = ([x, y]: Pixel): string => `translate(${x.toFixed(2)} ${y.toFixed(2)})`;

export function Cloth({ layout: { table, span }, lens }: Drawn): JSX.Element {
  const { rim } = table;
  const [cx, cy] = lens.toPixel([0, 0]);
  const edge = (name: string, width?: number): JSX.Element =>
    'radius' in rim ? (
      <circle class={name} stroke-width={width} cx={cx} cy={cy} r={rim.radius * lens.scale} />
    ) : (
      <polygon class={name} stroke-width={width} points={rim.points.map(lens.toPixel).join(' ')} />
    );
  const rail = 2 * RAIL * span * lens.scale;
  return (
    <>
      {edge('rail', rail)}
      {edge('cushion', rail / 3)}
      {edge('cloth')}
    </>
  );
}

function BallFace({ layout, lens, index }: Drawn & { index: number }): JSX.Element {
  const { radius, color } = layout.table.balls[index];
  const r = Math.max(2, radius * lens.scale);
  const [x, y] = [0.815 * r, 0.58 * r];
  const isStriped = !color && usualBall(index).striped;
  return (
    <>
      <circle r={r} fill={isStriped ? '#f8f4e6' : layout.colors[index]} />
      {isStriped && (
        <path
          d={`M${-x} ${-y}H${x}A${r} ${r} 0 0 1 ${x} ${y}H${-x}A${r} ${r} 0 0 1 ${-x} ${-y}`}
          fill={layout.colors[index]}
        />
      )}
      {r >= LEAST_NUMBERED && (index > 0 || color) && (
        <>
          <circle r={0.56 * r} fill="#f8f4e6" />
          <text class="number" font-size={(index < 10 ? 0.85 : 0.7) * r}>
            {index}
          </text>
        </>
      )}
      <circle r={r} fill="url(#ball-shine)" />
    </>
  );
}

export function Shape({ piece, lens, name, grow = 0 }: { piece: Piece; lens: Lens; name: string; grow?: number }) {
  const [width, height] = (piece.half ?? [0, 0]).map((half) => 2 * (half * lens.scale + grow));
  return piece.half ? (
    <rect class={name} x={-width / 2} y={-height / 2} width={width} height={height} rx={3} />
  ) : (
    <circle class={name} r={piece.radius * lens.scale + grow} />
  );
}

/** A piece about the origin. */
export function Face({ piece, layout, lens }: Drawn & { piece: Piece }): JSX.Element {
  const { sort, index, radius, title } = piece;
  if (sort === 'ball') return <BallFace {...{ layout, lens, index }} />;
  return (
    <>
      <Shape name={`${sort}-shape`} {...{ piece, lens }} />
      {sort === 'bumper' && <circle class="bumper-cap" r={0.62 * radius * lens.scale} />}
      {(sort === 'pocket' || sort === 'region') && <text class="caption">{sort === 'pocket' ? index : title}</text>}
    </>
  );
}

/** The balls where the take has them now. This alone follows the time. */
export function Rolling({ director, layout, lens }: Drawn & { director: Director }): JSX.Element {
  const time = director.clock.time.value;
  const tracks = time > 0 ? (director.shown.value?.trace.tracks ?? []) : [];
  return (
    <g class="rolling">
      {tracks.slice(0, layout.colors.length).map((track, index) => {
        const position = positionAt(track, time);
        const sunk = Math.min(1, Math.max(0, 1 - position[1] / layout.table.balls[index].radius) / 2);
        return (
          <g key={index} transform={`${at(lens.project(position))} scale(${1 - 0.3 * sunk})`} opacity={1 - 0.4 * sunk}>
            <BallFace {...{ layout, lens, index }} />
          </g>
        );
      })}
    </g>
  );
}

function targetOf(goal: Goal, index: number, scene: TableScene, { pieces }: Layout): Piece | undefined {
  const place = goal.passes ?? goal.endsIn;
  return pieces.find(({ sort, index: own, title }) => {
    if (typeof place === 'string') return sort === 'region' && title === place;
    if (place) return sort === 'spot' && own === index;
    return goal.hits === undefined
      ? sort === 'pocket' && own === goal.pocket
      : sort === 'ball' && own === indexOf(scene, goal.hits);
  });
}

/** Each goal as a ring of its ball's colour round its target. */
export function GoalMarks({ goals, scene, layout, lens }: Drawn & { goals: Goal[]; scene: TableScene }): JSX.Element {
  const rings = new Map<Piece, number>();
  return (
    <g class="goal-marks">
      {goals.map((goal, index) => {
        const ball = indexOf(scene, goal.ball);
        const pockets = goal.pocket === 'any' ? layout.pieces.filter(({ sort }) => sort === 'pocket') : [];
        return [targetOf(goal, index, scene, layout) ?? pockets].flat().map((piece) => {
          const ring = rings.get(piece) ?? 0;
          rings.set(piece, ring + 1);
          const name = goal.not ? 'ring shunned' : goal.passes || goal.hits !== undefined ? 'ring passing' : 'ring';
          return (
            <g
              key={`${index} ${piece.index}`}
              transform={at(lens.toPixel(piece.position))}
              style={{ stroke: inkOf(layout.colors[ball] ?? '#ffffff') }}
            >
              <Shape {...{ piece, lens, name }} grow={4 * ring + (piece.sort === 'ball' ? 4 : 0)} />
            </g>
          );
        });
      })}
    </g>
  );
}

/** A ball's handle is the tip of its arrow. */
export function HandleMark({ handle: { piece, position }, layout, lens }: Drawn & { handle: Handle }): JSX.Element {
  const [[x0, y0], [x, y]] = [lens.toPixel(piece.position), lens.toPixel(position)];
  if (piece.sort !== 'ball') return <circle class="handle" cx={x} cy={y} r={5} />;
  const [start, end] = [piece.radius * lens.scale + 2, Math.hypot(x - x0, y - y0)];
  const moves = layout.table.balls[piece.index].velocity.some(Boolean);
  return (
    <g
      class={moves ? 'arrow' : 'arrow idle'}
      transform={`${at([x0, y0])} rotate(${(Math.atan2(y - y0, x - x0) * 180) / Math.PI})`}
    >
      <path d={`M${start} 0H${Math.max(start, end - 6)}`} />
      <path class="handle" d={`M${end + 7} 0l-14 -7v14z`} />
    </g>
  );
}
