// The camera for a take of props. Since the whole take is known, it is planned and then smoothed, and never lags.
import { Box3, MathUtils, Vector3 } from 'three';
import { median } from '../../../core/numbers.ts';
import { HOLD } from '../../../viewer/clips.ts';
import { bearing, type Subject } from '../../../viewer/framing.ts';
import { blur, neighbours } from './series.ts';
import { distanceFor, type Shot, SLOPE, type Spot, shotOf, stageShot } from './shot.ts';
import type { Player, Story } from './story.ts';

/** A mover is small under these shares of the stage's diagonal. Dice always are, since their faces must be read. */
const SMALL = { plain: 0.014, onLane: 0.04 };
/** A stage is a lane if it is this many times as long as it is wide or high. It fills little of a picture. */
const LANE = 2.6;
/** The most of the picture's height that a mover's width fills, on its way and at the end. */
const CLOSEST = { moving: 0.11, ending: 0.2 };
/** Following is worth its motion only if it makes things this much larger. */
const LEAST_GAIN = 1.4;
/** Dice are read from this high, in degrees, unless the view is level. Under 69, a d20 shows a side face best. */
const READING_ELEVATION = 74;
const LEVEL_ELEVATION = 15;
const SAMPLES = { perSecond: 30, most: 900 };

/** Those who make the ending. Of a crowd, the few that end far from the rest are left out, as a bowling ball is. */
function finalists({ movers, bystanders }: Story): Player[] {
  const cast = [...movers, ...bystanders];
  if (cast.length < 6 || cast.some(({ hasFaces }) => hasFaces)) return cast;
  const middle = new Vector3(...[0, 1, 2].map((axis) => median(cast.map(({ end }) => end.getComponent(axis)))));
  const usual = median(cast.map(({ end, radius }) => end.distanceTo(middle) + radius));
  return cast.filter((player) => player.starts === Infinity || player.end.distanceTo(middle) <= 2.5 * usual);
}

/** From above, and turned a little if that lays the dice across the picture and so brings them closer. */
function readingAngle(cast: Player[], home: Shot, aspect: number, closest: number): Shot {
  const spots = cast.map(({ end, radius }) => ({ centre: end, radius }));
  const elevation = Math.max(home.elevation, READING_ELEVATION);
  return [10, -10, 20, -20, 30, -30]
    .map((turn) => shotOf(spots, { azimuth: home.azimuth + turn, elevation }, aspect, closest))
    .reduce(
      (best, shot) => (shot.distance < 0.93 * best.distance ? shot : best),
      shotOf(spots, { azimuth: home.azimuth, elevation }, aspect, closest),
    );
}

/** The azimuth at which the home camera sees the spots. Closing in along it puts no wall in the way. */
function lineOfSight(home: Shot, spots: Spot[]): number {
  const offset = new Box3()
    .setFromPoints(spots.map(({ centre }) => centre))
    .getCenter(new Vector3())
    .sub(home.target);
  const depth = home.distance * Math.cos(MathUtils.degToRad(home.elevation)) - offset.dot(bearing(home.azimuth, 0));
  const turn = MathUtils.radToDeg(Math.atan2(-offset.dot(bearing(home.azimuth + 90, 0)), depth));
  return home.azimuth + MathUtils.clamp(turn, -30, 30);
}

/** The shots at evenly spaced times that keep in view whatever has set off, and come to rest on the ending. */
function follow(story: Story, home: Shot, aspect: number, times: number[]): Shot[] {
  const { movers, settled } = story;
  const cast = finalists(story);
  const width = median(movers.map((mover) => mover.width));
  const [moving, closest] = [CLOSEST.moving, CLOSEST.ending].map((share) => width / (2 * SLOPE * share));
  const rises = movers.some(({ hasFaces }) => hasFaces) && home.elevation >= LEVEL_ELEVATION;
  const last = rises ? readingAngle(cast, home, aspect, closest) : home;
  const ease = MathUtils.clamp(settled / 12, 0.1, 0.3);
  const finale = new Box3().setFromPoints(cast.map(({ end }) => end)).getCenter(new Vector3());
  const leaving = new Map(
    movers
      .filter((mover) => !cast.includes(mover))
      .map((mover) => {
        const distances = times.map((time) => mover.at(time).distanceTo(finale));
        return [mover, times[distances.indexOf(Math.min(...distances))]];
      }),
  );
  const finish = Math.max(...cast.map(({ stops }) => stops), ...leaving.values());
  const first = Math.min(...movers.map(({ starts }) => starts));

  const plan = times.map((time) => {
    const started = movers.filter((mover) => mover.starts <= Math.max(time + ease, first));
    const active = started.filter((mover) => time <= (leaving.get(mover) ?? Infinity));
    const over = time >= finish - ease || active.length === 0;
    const spots = (over ? cast : active).map((player) => ({ centre: player.at(time), radius: player.radius }));
    const share = MathUtils.smoothstep(time, Math.max(0, finish - 0.6), finish + 0.5);
    const elevation = MathUtils.lerp(home.elevation, last.elevation, share);
    const azimuth = rises ? MathUtils.lerp(home.azimuth, last.azimuth, share) : lineOfSight(home, spots);
    const angle = { azimuth, elevation };
    return { spots, ...shotOf(spots, angle, aspect, MathUtils.lerp(moving, closest, share)) };
  });

  const deviation = Math.max(ease / times[1], 0.5);
  const axes = [0, 1, 2].map((axis) =>
    blur(
      plan.map(({ target }) => target.getComponent(axis)),
      deviation,
    ),
  );
  const targets = plan.map((_, at) => new Vector3(...axes.map((values) => values[at])));
  // The smoothed camera is off its marks, so it stands further back, and starts to do so in good time.
  const needed = plan.map((shot, at) =>
    Math.log(Math.max(shot.distance, distanceFor(shot.spots, targets[at], shot, aspect))),
  );
  const distances = blur(
    neighbours(needed, Math.ceil(1.5 * deviation)).map((near) => Math.max(...near)),
    deviation,
  );
  const azimuths = blur(
    plan.map(({ azimuth }) => azimuth),
    deviation,
  );
  return plan.map(({ elevation }, at) => ({
    azimuth: azimuths[at],
    elevation,
    target: targets[at],
    distance: Math.exp(distances[at]),
  }));
}

export interface CameraWork {
  follows: boolean;
  at(time: number): Shot;
}

/** Follows the action if the movers are small beside the stage and that brings them closer, and otherwise holds still. */
export function cameraWork(story: Story, stage: Subject, aspect: number): CameraWork {
  const home = stageShot(stage, aspect);
  const still = { follows: false, at: () => home };
  const size = stage.box.getSize(new Vector3());
  const plain =
    Math.max(size.x, size.z) > LANE * Math.max(size.y, Math.min(size.x, size.z)) ? SMALL.onLane : SMALL.plain;
  const smallness = story.movers.map(({ width, hasFaces }) => (hasFaces ? 0 : width / size.length() / plain));
  if (!(median(smallness) < 1)) return still;

  const length = story.settled + HOLD;
  const steps = Math.min(Math.ceil(length * SAMPLES.perSecond), SAMPLES.most);
  const shots = follow(
    story,
    home,
    aspect,
    Array.from({ length: steps + 1 }, (_, step) => (length * step) / steps),
  );
  const nearest = Math.min(shots[steps].distance, median(shots.map(({ distance }) => distance)));
  const hasFaces = story.movers.some((mover) => mover.hasFaces);
  if (!hasFaces && home.distance < LEAST_GAIN * nearest) return still;
  return {
    follows: true,
    at(time) {
      const place = MathUtils.clamp(time / length, 0, 1) * steps;
      const step = Math.min(Math.floor(place), steps - 1);
      const [from, to, share] = [shots[step], shots[step + 1], place - step];
      return {
        target: from.target.clone().lerp(to.target, share),
        distance: MathUtils.lerp(from.distance, to.distance, share),
        azimuth: MathUtils.lerp(from.azimuth, to.azimuth, share),
        elevation: MathUtils.lerp(from.elevation, to.elevation, share),
      };
    },
  };
}
