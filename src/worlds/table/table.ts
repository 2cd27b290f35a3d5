// A scene's table, with every default filled in, as plain JSON.

import { badInput } from '../../core/errors.ts';
import { least, most } from '../../core/numbers.ts';
import { checkTakeLength } from '../../core/scene.ts';
import { sinCosDegrees } from '../../core/trigonometry.ts';
import type { Vec2 } from '../../core/vector.ts';
import type { Disc, Rim } from '../../engines/spheres/arena.ts';
import { apart, crossingEdges } from './plane.ts';
import type { TableScene } from './schema.ts';

interface Ball extends Disc {
  name: string;
  /** As messages call it: its own name in quotes, or else such as `ball 3`. */
  title: string;
  velocity: Vec2;
  mass: number;
  color?: string;
  /** A σ for each part of its launch. */
  vary: { speed: number; directionDegrees: number; velocity: Vec2; position: Vec2 };
}

export interface Table {
  rim: Rim;
  pockets: Disc[];
  bumpers: (Disc & { restitution: number })[];
  balls: Ball[];
  restitution: { balls: number; rim: number; bumpers: number };
  drag: number;
  restSpeed: number;
  normalDegrees: number;
  duration: number;
  linger: number;
  fps: number;
}

/** The name of the table's own prop. */
export const TABLE_NAME = 'table';

const DEFAULT = { rimRadius: 10, pocketRadius: 2, pocketDegrees: [0, 120, 240] };
/** By default a ball stops when it has this share of a radius left to roll. */
const LAST_ROLL = 0.02;

function rimOf({ rim }: TableScene): Rim {
  if (!rim?.points) return { radius: rim?.radius ?? DEFAULT.rimRadius };
  const given = rim.points;
  const kept = [...given.keys()].filter((k) => apart(given[k], given[(k + 1) % given.length]) > 0);
  const points = kept.map((k) => given[k]);
  const place = 'rim.points';
  if (points.length < 3) throw badInput('has fewer than 3 different corners. Add more.', { place });
  const crossing = crossingEdges(points)?.map(
    (edge) => `from point ${kept[edge]} to ${(kept[edge] + 1) % given.length}`,
  );
  if (crossing)
    throw badInput(
      `the rim crosses or touches itself, where the edge ${crossing[0]} meets the edge ${crossing[1]}. ` +
        'List the corners in order round the table.',
      { place },
    );
  return { points };
}

function pocketsOf(scene: TableScene, rim: Rim, balls: Ball[]): Disc[] {
  const fitting = 2 * most(balls.map(({ radius }) => radius));
  if (scene.pockets) return scene.pockets.map(({ position, radius = fitting }) => ({ position, radius }));
  if (!('radius' in rim)) return [];
  return DEFAULT.pocketDegrees.map(sinCosDegrees).map(([sin, cos]) => ({
    position: [rim.radius * cos, rim.radius * sin],
    radius: rim.radius === DEFAULT.rimRadius ? DEFAULT.pocketRadius : fitting,
  }));
}

const bothAxes = (sigma: number | Vec2 = 0): Vec2 => (typeof sigma === 'number' ? [sigma, sigma] : sigma);

function ballOf(scene: TableScene, index: number): Ball {
  const {
    name,
    position,
    velocity,
    radius = scene.ballRadius,
    mass = scene.ballMass,
    color,
    vary,
  } = scene.balls[index];
  const moves = velocity[0] !== 0 || velocity[1] !== 0;
  const aimless = (['speed', 'directionDegrees'] as const).find((field) => !moves && vary?.[field]);
  if (aimless)
    throw badInput('this ball is at rest, so its launch has no direction. Give it a velocity, or vary "velocity".', {
      place: `balls[${index}].vary.${aimless}`,
    });
  const shared = moves ? scene.vary : undefined;
  return {
    name: name ?? `ball-${index}`,
    title: name === undefined ? `ball ${index}` : JSON.stringify(name),
    position,
    velocity,
    radius,
    mass,
    color,
    vary: {
      speed: vary?.speed ?? shared?.speed ?? 0,
      directionDegrees: vary?.directionDegrees ?? shared?.directionDegrees ?? 0,
      velocity: bothAxes(vary?.velocity ?? shared?.velocity),
      position: bothAxes(vary?.position ?? scene.vary.position),
    },
  };
}

export function tableOf(scene: TableScene): Table {
  const { drag, duration, linger, fps, restitution: given } = scene;
  checkTakeLength(Math.round(linger * fps) + 1, fps, 'linger');
  const rim = rimOf(scene);
  const balls = scene.balls.map((_, index) => ballOf(scene, index));
  const restitution = typeof given === 'number' ? { balls: given, rim: given, bumpers: given } : given;
  return {
    rim,
    pockets: pocketsOf(scene, rim, balls),
    bumpers: scene.bumpers.map((bumper) => ({ ...bumper, restitution: bumper.restitution ?? restitution.bumpers })),
    balls,
    restitution,
    drag,
    restSpeed: scene.restSpeed ?? LAST_ROLL * least(balls.map(({ radius }) => radius)) * drag,
    normalDegrees: scene.vary.normalDegrees,
    duration,
    linger,
    fps,
  };
}

export const isPlaced = ({ vary }: Ball): boolean => vary.position.some(Boolean);

export const isVaried = (ball: Ball): boolean =>
  isPlaced(ball) || ball.vary.speed > 0 || ball.vary.directionDegrees > 0 || ball.vary.velocity.some(Boolean);
