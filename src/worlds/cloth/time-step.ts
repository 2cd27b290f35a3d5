import { badInput } from '../../core/errors.ts';
import { brief, most } from '../../core/numbers.ts';
import { stepsInFrame } from '../../core/scene.ts';
import { distance, dot, length } from '../../core/vector.ts';
import type { Setting } from './setting.ts';

type Draft = Omit<Setting, 'substeps'>;

/** The strain that a step may add to a cloth that hangs by its springs. */
const BUFFETED = { strain: 0.005, longestStep: 1 / 1600 };
/** The same where tethers take the load. They take none that comes from wind or contact. */
const HANGING = { strain: 0.03, longestStep: 1 / 800 };
/** The share of a spring's length that a pin or an obstacle may move in a step. */
const STEP_TRAVEL = 0.1;
/** The same for the wind, since a flag's free edge whips at about the wind's speed. */
const WIND_TRAVEL = 0.125;
const MOST_SUBSTEPS = 1_000_000;
/** Two thousand times what a flag takes. */
const MOST_SETTLING_STEPS = 20e6;
const CLOSING_SECONDS = 1.5;

/** In m/s²: the steady pull of gravity and of the wind along the cloth. */
export function loadOf({ scene, air, density }: Draft): number {
  const blown = air ? (0.5 * air.density * air.friction * dot(scene.wind, scene.wind)) / density : 0;
  return length(scene.gravity) + blown;
}

/** In m/s: the fastest that anything keyframed drives the cloth. */
function drivenSpeed({ scene, obstacles, pins, fabric }: Draft): number {
  const ofObstacles = obstacles.map(({ shape, motion }) => {
    const reach = shape.type === 'sphere' ? shape.radius : Math.max(length(shape.bounds.min), length(shape.bounds.max));
    return motion.topSpeed(0, scene.duration, reach);
  });
  const ofPins = pins.map(({ vertices, motion }) => {
    if (!motion?.moves) return 0;
    const { position } = motion.poseAt(0);
    return motion.topSpeed(
      0,
      scene.duration,
      Math.max(0, most(vertices.map((vertex) => distance(fabric.points[vertex], position)))),
    );
  });
  return most([0, ...ofObstacles, ...ofPins]);
}

/**
 * One pass over the springs leaves each about as stiff as its mass over the step squared. A load of n vertices that
 * accelerate at a then strains it by n·a·step² / spacing.
 */
export function suitableStep(setting: Draft): number {
  const { scene, air, obstacles, floor, size, spacing } = setting;
  const driven = drivenSpeed(setting);
  const onlyHangs = !air && !scene.selfCollision && obstacles.length === 0 && floor === undefined && driven === 0;
  const { strain, longestStep } = onlyHangs ? HANGING : BUFFETED;
  const forStrain = spacing * Math.sqrt(strain / (loadOf(setting) * size));
  return Math.min(
    longestStep,
    forStrain,
    (STEP_TRAVEL * spacing) / driven,
    air ? (WIND_TRAVEL * spacing) / length(scene.wind) : Infinity,
  );
}

/** How many frames of a loop draw it back to its start, and how many are simulated before frame 0. */
export function loopFrames({ scene, obstacles, pins }: Draft, period: number): { closing: number; settling: number } {
  const closing = Math.min(period, Math.ceil(CLOSING_SECONDS * scene.fps));
  const least = closing + Math.round(scene.settle * scene.fps);
  // Whatever moves must start from its place at time 0.
  const moves = period > 0 && [...obstacles, ...pins].some(({ motion }) => motion?.moves);
  return { closing, settling: moves ? period * Math.ceil(least / period) : least };
}

export function stepsPerFrame(setting: Draft): number {
  const { substeps, timeStep, fps } = setting.scene;
  const step = timeStep ?? suitableStep(setting);
  const count = substeps ?? stepsInFrame(fps, step);
  const settling = setting.period === undefined ? 0 : count * loopFrames(setting, setting.period).settling;
  if (count <= MOST_SUBSTEPS && settling > MOST_SETTLING_STEPS) {
    const given = substeps ? '"substeps"' : timeStep ? '"timeStep"' : '"gravity", "wind", "air" and any keyframes';
    throw badInput(
      `takes ${brief(settling)} steps before frame 0, and the limit is ${MOST_SETTLING_STEPS / 1e6} million. Check "fps" and ${given}, or shorten "settle".`,
      { place: 'loop' },
    );
  }
  if (count <= MOST_SUBSTEPS) return count;
  const fix = timeStep ? 'Lengthen it' : 'Check "gravity", "wind" and any keyframes, set "substeps"';
  throw badInput(`steps of ${brief(step)} s make ${brief(count)} in each frame. ${fix}, or raise "fps".`, {
    place: 'timeStep',
  });
}
