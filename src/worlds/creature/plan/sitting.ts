// The plan of sitting down: on a seat, on the haunches, or straight down on the belly.
import { clamp, ease, least, times } from '../../../core/numbers.ts';
import { NO_MOVE } from '../../../core/rotation.ts';
import { atan2, sin, TURN } from '../../../core/trigonometry.ts';
import { add, distance, mix, subtract, type Vec3 } from '../../../core/vector.ts';
import type { Body } from '../body/body.ts';
import { Placed, relaxedPosture } from '../body/posture.ts';
import type { Genes } from '../genes.ts';
import { colliderOf, type Seat } from '../model.ts';
import type { Carriage } from './carriage.ts';
import { type FootMove, swinging } from './footwork.ts';
import { type Plan, stepAt } from './plan.ts';
import { keysOf, poseLegs } from './pose-legs.ts';
import { carry, centreOver, easeOf, KEYS, PLANTED, planted, poiseOf, STILL, standingPlace } from './resting.ts';

/** One way of sitting down. Each list but `footfalls` has an item for each key. */
interface Sitting {
  cycle: Placed[];
  feet: FootMove[][];
  footfalls: Plan['footfalls'];
  /** The share of the weight that the legs bear. */
  borne: number[];
}

/** A cycle holds this many times the time that sitting down takes: down, a pause, and up again. */
const DESCENTS = 2.15;

/** With every foot planted where it stands, and bearing the whole weight. */
function standingStill(body: Body, progress: number[]): Omit<Sitting, 'cycle'> {
  const homes = body.legs.map((leg) => standingPlace(body, leg));
  return {
    feet: progress.map(() => body.legs.map((leg, at) => planted(leg, homes[at]))),
    footfalls: body.legs.map(() => PLANTED),
    borne: progress.map(() => 1),
  };
}

/** The lowest point of the pelvis, by its skin and by its capsule. */
function rumpHeight(placed: Placed): number {
  const shape = colliderOf(placed.body.links[0]);
  const ends = shape ? [shape.from, shape.to].map((end) => placed.pointOf(0, end)[1] - shape.radius) : [];
  return least([...ends, ...placed.body.rump.map((point) => placed.pointOf(0, point)[1])]);
}

/** An erect biped sits on a seat, with its thighs level. Others sit on the ground. */
export function seatOf(body: Body): Seat | undefined {
  const { links } = body.legs[0] ?? {};
  if (!body.erect || links.length < 3) return undefined;
  const [hip, knee] = links.map((link) => body.links[link].pivot);
  const thigh = colliderOf(body.links[links[0]])?.radius ?? 0;
  const pelvis = hip[1] - rumpHeight(new Placed(body, relaxedPosture(body)));
  const cushion = Math.max(1.3 * thigh, pelvis + 0.03, 0.05);
  const heel = standingPlace(body, body.legs[0])[2] - distance(body.legs[0].heel, body.legs[0].toe) / 2;
  return { height: Math.max(0.05, knee[1] - cushion), front: heel - 0.05, cushion };
}

const seated = (pitch: number, chest: number, down: number): Carriage => ({
  pelvis: [pitch, 0, 0],
  chest: [chest, 0, 0],
  head: [0.15 * chest, 0, 0],
  stoop: 0,
  tail: (along) => [-2 * (1 - along) * Math.min(0, pitch), 0.5 * down * along],
  arm: () => [Math.max(0, chest) + 0.2 * down, 0.2 + 0.55 * down, 0.05 * down],
});

/** Squats with its weight over its feet until the seat takes it, and then straightens up. */
function sitOnSeat(body: Body, genes: Genes, progress: number[], seat: Seat): Sitting {
  const { feet, footfalls } = standingStill(body, progress);
  const hip = body.legs[0].links[0];
  const drop = body.links[hip].pivot[1] - seat.cushion - seat.height + genes.depth;
  const down = progress.map((share) => ease(share / 0.6));
  const bow = (share: number): number => (0.62 + genes.lean) * ease(share / 0.5);
  /** The body leaning about its hips, which are at an offset from where they were modelled. */
  const leaning = (lean: number, key: number, offset: Vec3): Placed => {
    const carriage = seated(0.7 * lean, lean, down[key]);
    const [, y, z] = subtract(body.links[hip].pivot, carry(body, carriage, [0, 0, 0]).pivots[hip]);
    return carry(body, carriage, add(offset, [0, y, z]));
  };
  const cycle = progress.map((share, key) =>
    leaning(bow(share), key, [0, easeOf(body) * (1 - down[key]) - drop * down[key], 0]),
  );
  const poise = poiseOf(body, genes);
  const heel = 0.3 * distance(body.legs[0].heel, body.legs[0].toe) - genes.tuck;
  centreOver(
    cycle,
    feet,
    down.map((share) => subtract(poise, [0, 0, heel * share])),
  );
  const upright = progress.map((share) => ease((share - 0.6) / 0.4));
  const finished = cycle.map(({ pivots }, key) => {
    const [, y, z] = subtract(pivots[hip], body.links[hip].pivot);
    return leaning(bow(progress[key]) * (1 - 0.85 * upright[key]), key, [0, y, z]);
  });
  return { cycle: finished, feet, footfalls, borne: upright.map((share) => 1 - 0.7 * share) };
}

/** The trunk of a quadruped, pitched up about its shoulders and with its back rounded. */
function onHaunches(body: Body, pitch: number, down: number, shift: Vec3): Placed {
  const shoulder = body.legs[body.legs.length - 1].links[0];
  const carriage = seated(-1.15 * pitch, -0.8 * pitch, down);
  const [, y, z] = subtract(body.links[shoulder].pivot, carry(body, carriage, [0, 0, 0]).pivots[shoulder]);
  const placed = carry(body, carriage, add(shift, [0, y + easeOf(body), z]));
  // The tail is laid out behind before the rump comes down on it.
  for (const [at, link] of body.tail.entries()) {
    const [, up, ahead] = subtract(placed.pointOf(link, body.links[link].centre), placed.pivots[link]);
    placed.posture.angles[body.links[link].hinges[1]] +=
      Math.min(1, 1.5 * down) * Math.max(0, atan2(-up, -ahead) - 0.15);
    for (const rest of body.tail.slice(at)) placed.place(rest);
  }
  return placed;
}

/** The hind feet step forward by `stride`, one after the other, so that the hips come down behind them. */
function stepUnder(body: Body, progress: number[], stride: number): Pick<Sitting, 'feet' | 'footfalls'> {
  const homes = body.legs.map((leg) => standingPlace(body, leg));
  const footfalls = body.legs.map((leg) =>
    leg.pair === 0 ? { down: (leg.side > 0 ? 0.22 : 0.47) / DESCENTS, duty: 0.93 } : PLANTED,
  );
  const style = { lift: 0.06, heelStrike: 0, toeOff: 0, curl: 0.2, dwell: 0 };
  const feet = progress.map((share) =>
    body.legs.map((leg, at) => {
      if (leg.pair > 0) return planted(leg, homes[at]);
      const phase = share / DESCENTS;
      const step = stepAt(footfalls[at], phase);
      const done = step.planted ? Number(phase >= footfalls[at].down) : ease(step.progress);
      const home = add(homes[at], [0.06 * leg.side * done, 0, stride * done]);
      if (!step.planted) return swinging(leg, home, NO_MOVE, style, step.progress);
      const ready = ease(Math.min(step.progress, 1 - step.progress) / 0.025);
      return planted(leg, home, Math.max(ready, 1e-3));
    }),
  );
  return { feet, footfalls };
}

/** Sways off each hind foot as it steps under the body, and then pitches up until the rump is on the ground. */
function sitOnHaunches(body: Body, genes: Genes, progress: number[]): Sitting {
  const back: Vec3 = [0, 0, genes.poise - 0.03];
  const thigh = body.legs[0].links[0];
  const room = (placed: Placed): number =>
    Math.min(rumpHeight(placed), placed.pivots[thigh][1] - 1.5 * body.links[thigh].shape.radius);
  let pitch = 0;
  while (pitch < 0.95 && room(onHaunches(body, pitch, 1, back)) > 0.03 - genes.depth) pitch += 0.01;
  const hip = onHaunches(body, pitch, 1, back).pivots[thigh];
  const home = standingPlace(body, body.legs[0]);
  const stride = Math.max(0, Math.min(hip[2] + 0.24, poiseOf(body, genes)[2] - 0.22) + genes.tuck - home[2]);
  const cycle = progress.map((share) => {
    const down = ease((share - 0.4) / 0.6);
    const aside =
      share < 0.54
        ? -genes.sway * home[0] * sin((TURN * share) / 0.54) * ease(share / 0.15) * ease((0.54 - share) / 0.1)
        : 0;
    return onHaunches(body, pitch * down, down, add(mix([0, 0, 0], back, down), [aside, 0, 0]));
  });
  return { cycle, ...stepUnder(body, progress, stride), borne: progress.map(() => 1) };
}

/** A bird or a spider settles straight down, as far as its belly or its legs allow. */
function sitOnBelly(body: Body, genes: Genes, progress: number[]): Sitting {
  const still = standingStill(body, progress);
  const drop = clamp(body.belly - 0.02 + genes.depth, 0, 0.6) + easeOf(body);
  const cycle = progress.map((share) => carry(body, seated(0, 0, 0), [0, easeOf(body) - drop * ease(share), 0]));
  const poises = progress.map(() => poiseOf(body, genes));
  centreOver(cycle, still.feet, poises);
  return { ...still, cycle };
}

/** Sitting is planned as a cycle that gets up again, and is held half way. */
export function planSit(body: Body, genes: Genes): Plan {
  const haunches = body.build === 'upright legs';
  const period = haunches ? 5.5 : 4.5;
  const progress = times(KEYS, (key) => Math.min(1, (DESCENTS * Math.min(key, KEYS - key)) / KEYS));
  const seat = seatOf(body);
  const sitOnGround = haunches ? sitOnHaunches : sitOnBelly;
  const { cycle, feet, footfalls, borne } = seat
    ? sitOnSeat(body, genes, progress, seat)
    : sitOnGround(body, genes, progress);
  poseLegs(cycle, feet, true);
  const overreach = poseLegs(cycle, feet, false);
  const keys = keysOf(cycle, feet, { step: period / KEYS, inward: 0, tailGap: 0.01, borne });
  return { ...STILL, period, keys, footfalls, hold: 0.5, overreach };
}
