import * as z from 'zod';
import { badInput } from './errors.ts';

/** The version of the scene format that this release writes and reads. */
export const SCENE_VERSION = 1;

export const vec3 = z.tuple([z.number(), z.number(), z.number()]);

/** The fields that every kind of scene starts with. */
export function sceneEnvelope<const Kind extends string>(kind: Kind) {
  return {
    $schema: z.string().optional().describe('The JSON Schema with which an editor completes this file.'),
    version: z.literal(SCENE_VERSION).describe('The version of the scene format.'),
    kind: z.literal(kind).describe('The kind of world.'),
    description: z.string().optional().describe('A note for people. It has no effect.'),
    duration: z.number().min(0).default(2).describe('Length of the take, in seconds.'),
    fps: z.number().positive().default(30).describe('Frames a second. Frame k is the state at time k / fps.'),
    seed: z.int().min(0).default(1).describe('Seeds every random choice. The same seed gives the same bytes.'),
  };
}

/** What every checked scene has. */
export interface SceneEnvelope {
  version: typeof SCENE_VERSION;
  kind: string;
  description?: string;
  duration: number;
  fps: number;
  seed: number;
}

/** How many frames a take of this scene has, frame 0 included. */
export const frameCount = (scene: SceneEnvelope): number => Math.round(scene.duration * scene.fps) + 1;

/** How many equal steps a frame is cut into. A frame that is a whole number of them, but for rounding, gets no more. */
export const stepsInFrame = (fps: number, longestStep: number): number =>
  Math.max(1, Math.ceil((1 / fps / longestStep) * (1 - 1e-9)));

/** Nearly four days at 30 frames a second. */
const MOST_FRAMES = 10e6;

/** Refuses a take with too many frames to write. */
export function checkTakeLength(frames: number, fps: number, place = 'duration'): void {
  if (frames - 1 <= MOST_FRAMES) return;
  const [count, most] = [frames - 1, MOST_FRAMES].map((value) => (value < 1e15 ? value.toLocaleString('en') : value));
  throw badInput(`makes ${count} frames at ${fps} a second, and the limit is ${most}. Shorten it, or lower "fps".`, {
    place,
  });
}
