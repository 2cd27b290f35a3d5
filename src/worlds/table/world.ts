import { BaseWorld } from '../../core/base-world.ts';
import { linearColor } from '../../core/color.ts';
import { goalFacts } from '../../core/directing.ts';
import { most } from '../../core/numbers.ts';
import { NO_MOVE } from '../../core/rotation.ts';
import type { Frame, FramePart, Impact, NodePose, Points, PoseKey, Stage } from '../../core/take.ts';
import type { Vec2 } from '../../core/vector.ts';
import type { Facts } from '../../core/world.ts';
import { travelBy } from '../../engines/spheres/drag.ts';
import { impactOf, reportEvent } from './events.ts';
import { Fall, restingPlace } from './fall.ts';
import { ballModel } from './look/ball.ts';
import { tableModel } from './look/table.ts';
import { HEAD, readEvent, STATE } from './motion.ts';
import { Path } from './path.ts';
import { TABLE_NAME, type Table } from './table.ts';
import { jamError, type Take } from './take.ts';

const VIEW = { azimuth: 0, elevation: 62 };

/** A table, frame by frame. Ball k is prop k, and the table is the last. A step is a hit or a drop. */
export class TableWorld extends BaseWorld<Take> {
  readonly stage: Stage;
  private readonly table: Table;
  private readonly paths: Path[];
  private readonly pocketDepth: number;
  /** Where balls lie in each pocket. */
  private readonly pocketed: Vec2[][];
  /** The events of this frame are from the first index up to the second. */
  private current = [0, 0];

  constructor(table: Table, take: Take) {
    super(take);
    const { balls, rim, pockets, bumpers, fps, drag } = table;
    const model = tableModel({ rim, pockets, bumpers, ballRadius: most(balls.map(({ radius }) => radius)) });
    this.table = table;
    this.pocketDepth = model.pocketDepth;
    this.pocketed = pockets.map(() => []);
    this.paths = balls.map(({ radius }, ball) => new Path(radius, drag, take.recorder.motion.start[ball]));
    const props = balls.map(({ name, radius, color }, ball) => ({
      name,
      parts: ballModel(radius, ball, color === undefined ? undefined : linearColor(color)),
      pose: this.paths[ball].poseAt(0),
    }));
    this.stage = {
      name: take.name,
      fps,
      frames: take.lastFrame + 1,
      bounds: model.bounds,
      view: VIEW,
      props: [...props, { name: TABLE_NAME, parts: model.parts, pose: NO_MOVE }],
      hasPoints: true,
      hasImpacts: true,
    };
  }

  /** The take has been played to its last frame already, so only the frames after that need simulating. */
  protected stepToNextFrame({ play, recorder, lastFrame }: Take): Iterable<number> {
    const { events } = recorder.motion;
    while (this.frame >= lastFrame && play.advance(travelBy(this.nextTime, this.table.drag))) {
      if (play.event.type === 'jam') throw jamError(this.table, play);
      recorder.hear(play, false);
    }
    const first = this.current[1];
    let next = first;
    while (next < events.length && events[next][0] <= this.nextTime) this.apply(events[next++]);
    this.current = [first, next];
    return [];
  }

  override points(): Points {
    this.usable();
    const { paths, time } = this;
    const ids = [...paths.keys()].filter((ball) => paths[ball].isOnTable(time));
    return {
      ids: Uint32Array.from(ids),
      positions: Float64Array.from(ids.flatMap((ball) => paths[ball].positionAt(time))),
      velocities: Float64Array.from(ids.flatMap((ball) => paths[ball].velocityAt(time))),
    };
  }

  override pose(): NodePose[] {
    this.usable();
    return this.paths.map((path, node) => {
      const { position, rotation } = path.poseAt(this.time);
      return { node, name: this.table.balls[node].name, translation: position, rotation };
    });
  }

  capture(parts: ReadonlySet<FramePart>): Frame {
    const { recorder } = this.usable();
    const { frame, time, paths, table, stage } = this;
    const rows = recorder.motion.events.slice(...this.current);
    const from = Math.max(0, frame - 1) / stage.fps;
    let poses: PoseKey[] | undefined;
    let impacts: Impact[] | undefined;
    // A long frame can hold millions of keys, so they are made only for a writer that asks.
    return {
      index: frame,
      time,
      points: parts.has('points') ? this.points() : undefined,
      get poses() {
        poses ??= paths.flatMap((path, prop) =>
          path.keyTimes(from, time).map((at) => ({ prop, time: at, ...path.poseAt(at) })),
        );
        return poses;
      },
      get impacts() {
        impacts ??= rows.flatMap((row) => impactOf(row, table) ?? []);
        return impacts;
      },
    };
  }

  report(): Facts {
    const { recorder, verdicts } = this.undisposed();
    const events = recorder.motion.events
      .slice(0, recorder.counted)
      .map(reportEvent)
      .filter((event) => event !== undefined);
    return {
      collisions: events.reduce((count, { type }) => count + Number(type !== 'pocket'), 0),
      events,
      ...goalFacts(verdicts),
    };
  }

  private apply(row: number[]): void {
    const { time, type, ball, other } = readEvent(row);
    this.paths[ball].turn(time, row, HEAD);
    if (type === 'ball') this.paths[other].turn(time, row, HEAD + STATE);
    if (type !== 'stop') this.steps++;
    if (type !== 'pocket') return;
    const path = this.paths[ball];
    const [state, pocket, { radius }] = [row.slice(HEAD), this.table.pockets[other], this.table.balls[ball]];
    const rest = restingPlace(pocket, radius, [state[0], state[1]], this.pocketed[other]);
    this.pocketed[other].push(rest);
    const { rotation } = path.poseAt(time);
    const lastTime = (this.stage.frames - 1) / this.stage.fps;
    path.fall = new Fall({ time, state, rotation, radius, pocket, depth: this.pocketDepth, rest, lastTime });
  }
}
