// An event's row, as a report and a sound designer want it.

import type { Impact } from '../../core/take.ts';
import type { Vec2 } from '../../core/vector.ts';
import { type EventType, HEAD, readEvent, STATE } from './motion.ts';
import { lift } from './path.ts';
import { insideRim, lengthOf } from './plane.ts';
import type { Table } from './table.ts';

interface ReportedEvent {
  time: number;
  type: Exclude<EventType, 'stop'>;
  ball: number;
  /** The other ball, or the bumper. */
  other?: number;
  pocket?: number;
  /** The anticlockwise turn of a collision's normal. */
  degrees?: number;
  /** How fast they were closing, in metres a second. */
  speed: number;
  /** In newton seconds. */
  impulse?: number;
}

export function reportEvent(row: number[]): ReportedEvent | undefined {
  const { time, type, ball, other, degrees, speed, impulse } = readEvent(row);
  if (type === 'stop') return undefined;
  if (type === 'pocket') return { time, type, ball, pocket: other, speed: lengthOf(row[HEAD + 2], row[HEAD + 3]) };
  if (type === 'rim') return { time, type, ball, degrees, speed, impulse };
  return { time, type, ball, other, degrees, speed, impulse };
}

/** The direction in which the rim comes nearer fastest. */
function towardRim({ rim }: Table, x: number, y: number, step: number): Vec2 {
  return [
    insideRim(rim, x - step, y) - insideRim(rim, x + step, y),
    insideRim(rim, x, y - step) - insideRim(rim, x, y + step),
  ];
}

export function impactOf(row: number[], table: Table): Impact | undefined {
  const { time, type, ball, other, speed, impulse } = readEvent(row);
  const { name: body, radius, mass } = table.balls[ball];
  const [x, y, vx, vy] = row.slice(HEAD);
  if (type === 'pocket') {
    const entry = lengthOf(vx, vy);
    return { time, body, other: `pocket-${other}`, position: lift(x, y, 0), speed: entry, impulse: mass * entry };
  }
  if (type === 'stop' || speed === 0) return undefined;
  const centre = type === 'bumper' ? table.bumpers[other].position : row.slice(HEAD + STATE);
  const [dx, dy] = type === 'rim' ? towardRim(table, x, y, radius / 1000) : [centre[0] - x, centre[1] - y];
  const reach = radius / (lengthOf(dx, dy) || 1);
  const name = type === 'ball' ? table.balls[other].name : type === 'rim' ? 'rim' : `bumper-${other}`;
  return { time, body, other: name, position: lift(x + reach * dx, y + reach * dy, radius), speed, impulse };
}
