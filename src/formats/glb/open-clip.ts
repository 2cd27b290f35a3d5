import type { Frame, Impact, Prop, Stage } from '../../core/take.ts';
import type { Pose, Quaternion, Vec3 } from '../../core/vector.ts';
import { toDigits } from '../words.ts';
import { Channel, POSITIONS, ROTATIONS } from './channel.ts';
import { jsonBytes } from './document.ts';

/** Upper bounds on what a channel's key adds to a file, and an impact beside its names. */
const BYTES = { key: 20, impact: 100 };

interface Track {
  position: Channel<Vec3>;
  rotation: Channel<Quaternion>;
  /** The last frame that brought a key. */
  frame: number;
}

function impactRow({ time, body, other, position, speed, impulse }: Impact): unknown[] {
  return [
    toDigits(time, 7),
    body,
    other,
    ...position.map((part) => toDigits(part, 5)),
    toDigits(speed, 4),
    toDigits(impulse, 4),
  ];
}

const samePose = (a: Pose, b: Pose): boolean =>
  a.position.every((part, k) => part === b.position[k]) && a.rotation.every((part, k) => part === b.rotation[k]);

const impactBytes = (impacts: Impact[] = []): number =>
  impacts.reduce((sum, { body, other }) => sum + BYTES.impact + jsonBytes([body, other]), 0);

/** The most that a frame adds to an open clip's `bytes`: a pose may start a track, end a rest, and be kept itself. */
export const frameBytes = ({ poses, impacts }: Frame): number => 10 * BYTES.key * poses.length + impactBytes(impacts);

/** Collects the keys and impacts of the take that is being written. `nodes` are the props as the file has them. */
export class OpenClip {
  readonly stage: Stage;
  readonly tracks = new Map<number, Track>();
  readonly impacts: unknown[] = [];
  frames = 0;
  /** The most that its keys and impacts take. */
  bytes = 0;

  constructor(stage: Stage, nodes: Prop[]) {
    this.stage = stage;
    for (const [prop, { pose }] of stage.props.entries()) if (!samePose(pose, nodes[prop].pose)) this.trackOf(prop);
  }

  add({ poses, impacts = [] }: Frame): void {
    for (const { prop, time, position, rotation } of poses) {
      const track = this.trackOf(prop);
      const keys = track.position.keys + track.rotation.keys;
      // A prop that had no key in the last frame stood still, and must not drift toward this one.
      if (track.frame < this.frames - 1)
        for (const channel of [track.position, track.rotation]) channel.add((this.frames - 1) / this.stage.fps);
      track.position.add(time, position);
      track.rotation.add(time, rotation);
      track.frame = this.frames;
      this.bytes += BYTES.key * (track.position.keys + track.rotation.keys - keys);
    }
    for (const impact of impacts) this.impacts.push(impactRow(impact));
    this.bytes += impactBytes(impacts);
    this.frames++;
  }

  private trackOf(prop: number): Track {
    let track = this.tracks.get(prop);
    if (!track) {
      const { position, rotation } = this.stage.props[prop].pose;
      track = { position: new Channel(POSITIONS, position), rotation: new Channel(ROTATIONS, rotation), frame: 0 };
      this.tracks.set(prop, track);
      this.bytes += BYTES.key * (track.position.keys + track.rotation.keys);
    }
    return track;
  }
}
