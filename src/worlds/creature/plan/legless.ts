// The plans of bodies with no legs. A snake follows Hirose's serpenoid curve (1993), in which the heading is a sine
// that runs down the body. An inchworm arches while its front holds on, and stretches while its rear does.
import { clamp, ease, least, mean, sum, times } from '../../../core/numbers.ts';
import { undo } from '../../../core/rotation.ts';
import { atan2, cos, sin, TURN } from '../../../core/trigonometry.ts';
import { add, cross, distance, dot, length, rotate, subtract, type Vec3, X, Z } from '../../../core/vector.ts';
import { type Body, GRAVITY, LEGLESS_LENGTH } from '../body/body.ts';
import { Placed, relaxedPosture } from '../body/posture.ts';
import type { Course } from '../course.ts';
import type { GeneRanges, Genes } from '../genes.ts';
import type { ActionName } from '../schema.ts';
import { rotationOf } from './carriage.ts';
import type { Plan, PlanKey } from './plan.ts';

const KEYS = 48;
/** The share of the length that is held off the ground. */
const NECK = 0.2;
const GRIP = { holding: 2, sliding: 0.03 };

export function leglessSpeed({ build }: Body, action: ActionName): number {
  const speed = build === 'inch' ? 0.28 : 0.5;
  return action === 'run' ? 2 * speed : action === 'crawl' ? 0.75 * speed : speed;
}

export function leglessGenes({ build, spine }: Body, action: ActionName): GeneRanges {
  const waves = clamp(spine.length / 9, 1, 2.2);
  if (action === 'idle') return { steer: [0, 0], look: [0.3, 0], headLift: [build === 'inch' ? 0.1 : 0.18, 0.03] };
  return build === 'inch'
    ? { cadence: [1, 0.6], arch: [1.35, 0.2], steer: [0.6, 0.5] }
    : { cadence: [1, 0.6], curve: [0.85, 0.15], waves: [waves, 0.15 * waves], steer: [0.8, 0.7], headLift: [0.08, 0] };
}

/** The share of the body's length at which a link's middle lies, and the share that it takes up. */
interface Station {
  along: number;
  size: number;
}

function stationsOf({ links }: Body): Station[] {
  const last = links[links.length - 1];
  const sizes = links.map((link, at) => {
    if (link === last) return 2 * distance(link.pivot, link.centre);
    return at === 0 ? 2 * distance(link.centre, links[1].pivot) : distance(link.pivot, links[at + 1].pivot);
  });
  const total = sum(sizes);
  return sizes.map((size, at) => ({ along: (sum(sizes.slice(0, at)) + size / 2) / total, size: size / total }));
}

/**
 * The body with each link at a pitch and a yaw against the ground, resting on it, with its centre where it was. The
 * first `lifted` joints are in the air.
 */
function lay(body: Body, turns: [pitch: number, yaw: number][], rest: Vec3, lifted = 0): PlanKey {
  const directions = turns.map(([pitch, yaw]) => rotate(rotationOf([pitch, yaw, 0]), Z));
  const posture = relaxedPosture(body);
  const placed = new Placed(body, posture);
  const aim = (roll: number): void => {
    posture.rotation = placed.rotations[0] = rotationOf([...turns[0], roll]);
    for (const [at, link] of body.spine.entries()) {
      const [yaw, pitch] = body.links[link].hinges;
      const [x, y, z] = rotate(undo(placed.rotations[body.links[link].parent]), directions[at + 1]);
      posture.angles[yaw] = atan2(x, z);
      posture.angles[pitch] = atan2(-y, length([x, 0, z]));
      placed.place(link);
    }
  };
  // A neck that bends both ways twists what follows it. The head takes that twist, so that the belly stays down.
  if (lifted > 0) {
    aim(0);
    const [x, y, z] = rotate(placed.rotations[body.spine[body.spine.length - 1]], X);
    aim(-atan2(y, length([x, 0, z])));
  } else {
    for (const [at, link] of body.spine.entries())
      posture.angles[body.links[link].hinges[1]] = turns[at + 1][0] - turns[at][0];
    placed.placeAll();
  }
  const lowest = least(body.links.flatMap(({ pads }, link) => pads.map((pad) => placed.pointOf(link, pad)[1])));
  const centre = placed.centreOfMass();
  const [x, , z] = subtract(rest, centre);
  posture.position = add(posture.position, [x, -lowest, z]);
  // A joint that is off the ground holds up all that is ahead of it.
  const torques = posture.angles.map(() => 0);
  for (const link of body.spine.filter((_, at) => at < lifted)) {
    const [, pitch] = body.links[link].hinges;
    const moments = body.links
      .slice(0, link)
      .map(({ mass, centre }, ahead) =>
        dot(
          placed.axes[pitch],
          cross(subtract(placed.pointOf(ahead, centre), placed.anchors[pitch]), [0, -mass * GRAVITY, 0]),
        ),
      );
    torques[pitch] = sum(moments);
  }
  return { posture, torques, centre: add(centre, [x, -lowest, z]), feet: [] };
}

/** How many joints hold the head up by `headLift`, and the pitch of each link. The head itself is level. */
function raiseHead(stations: Station[], genes: Genes): { lifted: number; raised(link: number): number } {
  const lifted = Math.max(1, stations.filter(({ along }) => along < NECK).length - 1);
  const arc = (link: number): number => sin((Math.PI * link) / (lifted + 1));
  const rise = sum(stations.slice(1, lifted + 1).map(({ size }, at) => size * arc(at + 1)));
  return { lifted, raised: (link) => (link > lifted ? 0 : (-genes.headLift * arc(link)) / (LEGLESS_LENGTH * rise)) };
}

/** Lies still, and looks about. */
function idleKeys(body: Body, genes: Genes, rest: Vec3): PlanKey[] {
  const stations = stationsOf(body);
  const { lifted, raised } = raiseHead(stations, genes);
  return times(KEYS, (key) => {
    const angle = (TURN * key) / KEYS;
    const turns = stations.map(({ along }, at): [number, number] => [
      raised(at) * (1 + 0.12 * sin(2 * angle)),
      (body.build === 'slither' ? 0.8 * sin(2 * TURN * along) * ease(4 * along) : 0) +
        genes.look * sin(angle - 6 * along) * (1 - ease(along / NECK)),
    ]);
    return lay(body, turns, rest, lifted);
  });
}

function slitherKeys(body: Body, genes: Genes, rest: Vec3): PlanKey[] {
  const stations = stationsOf(body);
  const { lifted, raised } = raiseHead(stations, genes);
  return times(KEYS, (key) => {
    const yaws = stations.map(
      ({ along }) => genes.curve * (0.3 + 0.7 * ease(along / 0.2)) * sin(TURN * (key / KEYS - genes.waves * along)),
    );
    const turns = stations.map((_, at): [number, number] => [raised(at), yaws[at]]);
    return { ...lay(body, turns, rest, lifted), steering: 1 };
  });
}

function inchKeys(body: Body, genes: Genes, rest: Vec3): PlanKey[] {
  const stations = stationsOf(body);
  // The end links stay flat. Those between rise and fall by equal heights.
  const [from, to] = [stations[0].size, 1 - stations[stations.length - 1].size];
  const slopes = stations.map(({ along }) =>
    along > from && along < to ? sin((TURN * (along - from)) / (to - from)) : 0,
  );
  return times(KEYS, (key) => {
    const angle = (TURN * key) / KEYS;
    const arched = 0.56 - 0.44 * cos(angle);
    const pitches = slopes.map((slope) => genes.arch * arched * slope);
    const climb = sum(pitches.map((pitch, at) => sin(pitch) * stations[at].size));
    const run = mean(pitches.map(cos)) * (to - from);
    const turns = pitches.map((pitch, at): [number, number] => [slopes[at] === 0 ? 0 : pitch - climb / run, 0]);
    const grip: [number, number] = key < KEYS / 2 ? [GRIP.holding, GRIP.sliding] : [GRIP.sliding, GRIP.holding];
    return { ...lay(body, turns, rest), steering: 1 - arched, grip };
  });
}

export function planLegless(body: Body, action: ActionName, course: Course, genes: Genes): Plan {
  const rest = new Placed(body, relaxedPosture(body)).centreOfMass();
  const common = { ...course, footfalls: [], start: 0, overreach: 0 };
  if (action === 'idle') return { ...common, period: 5, keys: idleKeys(body, genes, rest) };
  if (body.build === 'slither') {
    const period = (0.85 * LEGLESS_LENGTH) / (genes.waves * course.speed * genes.cadence);
    return { ...common, period, keys: slitherKeys(body, genes, rest) };
  }
  const period = (0.36 * LEGLESS_LENGTH) / (course.speed * genes.cadence);
  return { ...common, period, keys: inchKeys(body, genes, rest) };
}
