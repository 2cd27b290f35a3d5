// The motion that a solved scene stores, so that a release whose physics differs can still play the take.
import { fromBase64, toBase64 } from '../../core/base64.ts';
import { badInput } from '../../core/errors.ts';
import { clamp, times } from '../../core/numbers.ts';
import { blend, toRotationVector, undo, unitRotation } from '../../core/rotation.ts';
import { mix, multiply, type Pose, scale, subtract } from '../../core/vector.ts';
import { Filming } from './filming.ts';
import type { Key } from './keyer.ts';
import type { StoredMotion } from './motion-schema.ts';
import { releaseStep } from './physics/launch.ts';
import type { Bulk } from './physics/model.ts';
import { centerOf, type Hit, type Run, STILL, type State } from './physics/state.ts';
import type { Stepper } from './physics/stepper.ts';
import type { Setup } from './setup.ts';

/** Floats in a key, and in an impact. */
const ROW = 8;

function pack(rows: number[][]): string {
  const view = new DataView(new ArrayBuffer(4 * ROW * rows.length));
  for (const [at, value] of rows.flat().entries()) view.setFloat32(4 * at, value, true);
  return toBase64(new Uint8Array(view.buffer));
}

function unpack(text: string): number[][] {
  const view = new DataView(fromBase64(text).buffer);
  const rows = Math.floor(view.byteLength / (4 * ROW));
  return times(rows, (row) => times(ROW, (at) => view.getFloat32(4 * (ROW * row + at), true)));
}

/** Runs a stepper from its start to the end of the take. */
export function recordMotion(setup: Setup, bulks: Bulk[], stepper: Stepper): StoredMotion {
  const filming = new Filming(setup, bulks, stepper);
  const starts = setup.bodies.map((_, body): Key => ({ ...filming.poseOf(body), at: 0 }));
  while (stepper.steps < setup.steps && !stepper.finished) filming.film(() => stepper.advance());
  const bodies = setup.bodies.map(({ name }, body) => {
    filming.keyers[body].mark(stepper.steps, filming.poseOf(body));
    const keys = [starts[body], ...filming.keyers[body].drain()];
    const rows = keys.map(({ at, position, rotation }) => [at, ...position, ...rotation]);
    return { name, keys: pack(rows), rest: stepper.restStep(body) };
  });
  const hits = stepper.hits.map(({ step, body, other, position, speed, impulse }) => [
    step,
    body,
    other,
    ...position,
    speed,
    impulse,
  ]);
  return { step: setup.step, bodies, others: setup.names.slice(bodies.length), impacts: pack(hits) };
}

/** Plays a stored motion. */
export class Playback implements Run {
  steps = 0;
  states: State[];
  readonly hits: Hit[] = [];
  private readonly setup: Setup;
  private readonly bulks: Bulk[];
  private readonly paths: { keys: Key[]; next: number; rest?: number }[];
  private readonly allHits: Hit[];

  constructor(setup: Setup, bulks: Bulk[], motion: StoredMotion, place: string) {
    this.setup = setup;
    this.bulks = bulks;
    this.paths = setup.bodies.map(({ name }) => {
      const stored = motion.bodies.find((body) => body.name === name);
      const rows = unpack(stored?.keys ?? '');
      if (rows.length === 0 || !rows.flat().every(Number.isFinite))
        throw badInput(`has no usable path for "${name}". Run "gambol direct" again.`, { place });
      const keys = rows.map(
        ([at, x, y, z, i, j, k, w]): Key => ({ at, position: [x, y, z], rotation: unitRotation([i, j, k, w]) }),
      );
      return { keys, next: 0, rest: stored?.rest };
    });
    const ids = [...motion.bodies.map(({ name }) => name), ...motion.others].map((name) => setup.names.indexOf(name));
    this.allHits = unpack(motion.impacts)
      .map(
        ([step, body, other, x, y, z, speed, impulse]): Hit => ({
          step,
          body: ids[body],
          other: ids[other],
          position: [x, y, z],
          speed,
          impulse,
        }),
      )
      .filter(({ body, other }) => body >= 0 && other >= 0);
    this.states = this.paths.map((_, body) => this.stateOf(body));
  }

  advance(): void {
    this.steps++;
    this.states = this.paths.map((_, body) => this.stateOf(body));
    while (this.allHits[this.hits.length]?.step <= this.steps) this.hits.push(this.allHits[this.hits.length]);
  }

  restStep(body: number): number | undefined {
    const { rest = Infinity } = this.paths[body];
    return this.steps >= rest ? rest : undefined;
  }

  /** The pose about the centre of mass. `step` never falls from one call to the next. */
  private poseAt(body: number, step: number): Pose {
    const path = this.paths[body];
    while (path.next < path.keys.length - 1 && path.keys[path.next].at < step) path.next++;
    const [from, to] = [path.keys[Math.max(0, path.next - 1)], path.keys[path.next]];
    const share = to.at > from.at ? clamp((step - from.at) / (to.at - from.at), 0, 1) : 1;
    const rotation = blend(from.rotation, to.rotation, share);
    return {
      position: centerOf({ position: mix(from.position, to.position, share), rotation }, this.bulks[body]),
      rotation,
    };
  }

  private stateOf(body: number): State {
    const { step, bodies } = this.setup;
    const [now, next] = [this.poseAt(body, this.steps), this.poseAt(body, this.steps + 1)];
    const twist = {
      velocity: scale(subtract(next.position, now.position), 1 / step),
      spin: scale(toRotationVector(multiply(next.rotation, undo(now.rotation))), 1 / step),
    };
    const release = releaseStep(bodies[body], step);
    return {
      mode: this.steps > release ? 'moving' : 'held',
      ...now,
      twist,
      before: STILL,
      anchor: { ...now, step: release },
    };
  }
}
