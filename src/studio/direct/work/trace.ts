// Replays a take, for its paths and its verdicts.
import type { Verdict } from '../../../core/directing.ts';
import { interrupted } from '../../../core/errors.ts';
import type { FramePart, Prop } from '../../../core/take.ts';
import { applyPose, byAxis, cross, distance, dot, length, mix, subtract, type Vec3 } from '../../../core/vector.ts';
import type { Simulation } from '../../../core/world.ts';
import { createSimulation, type OpenScene, openScene } from '../../../workflows/open-scene.ts';
import { studioHost } from '../../engine/host.ts';
import type { Script, Trace } from '../take.ts';

const PAUSE_EVERY_MS = 25;
/** Beyond this a table's take is not followed, since its verdicts are known from the start. */
const MOST_KEYS = 200_000;
/** Of all paths together. */
const MOST_CORNERS = 6000;
/** In diagonals of the stage. A ball that misses its goal may bounce for minutes, and its path would hide the table. */
const LONGEST_MISS = 1.2;
/** In radians. */
const LEAST_BEND = 0.03;
const NO_PARTS = new Set<FramePart>();

export const open = ({ scene, files }: Script): Promise<OpenScene> =>
  openScene(studioHost, scene, { files, onWarning: () => {} });

/** The corners of a track, until it has this many or has gone this far. */
function pathOf(keys: number[], most: number, longest: number): Vec3[] {
  const path = [keys.slice(1, 4) as Vec3];
  let left = longest;
  for (let at = 4; at < keys.length && left > 0 && path.length < most; at += 4) {
    const [last, before] = [path[path.length - 1], path.at(-2)];
    const key = keys.slice(at + 1, at + 4) as Vec3;
    const way = distance(last, key);
    if (way === 0) continue;
    const [leg, next] = [subtract(last, before ?? last), subtract(key, last)];
    if (length(cross(leg, next)) < LEAST_BEND * dot(leg, next)) path.pop();
    path.push(way > left ? mix(last, key, left / way) : key);
    left -= way;
  }
  return path;
}

/** A model's origin may be at its foot, or far from it. */
function middleOf({ parts }: Prop): Vec3 {
  return byAxis((axis) => {
    let [low, high] = [Infinity, -Infinity];
    for (const { positions } of parts)
      for (let at = axis; at < positions.length; at += 3) {
        low = Math.min(low, positions[at]);
        high = Math.max(high, positions[at]);
      }
    return (low + high) / 2 || 0;
  });
}

async function follow(world: Simulation, mostKeys: number, signal: AbortSignal): Promise<number[][]> {
  const bodies = world.stage.props.slice(0, world.pose().length);
  const middles = bodies.map(middleOf);
  const tracks = bodies.map(({ pose }, body) => [0, ...applyPose(pose, middles[body])]);
  let [keys, lastPause] = [0, performance.now()];
  while (world.frame < world.stage.frames - 1 && keys++ < mostKeys) {
    for (const _share of world.stepGradually()) {
      if (performance.now() - lastPause < PAUSE_EVERY_MS) continue;
      await studioHost.pause();
      if (signal.aborted) throw interrupted();
      lastPause = performance.now();
    }
    const { poses } = world.capture(NO_PARTS);
    for (const key of poses) tracks[key.prop].push(key.time, ...applyPose(key, middles[key.prop]));
    keys += poses.length;
  }
  return tracks;
}

export async function traceOf(script: Script, signal: AbortSignal): Promise<Trace> {
  const isTable = script.scene.kind === 'table';
  const world = await createSimulation(await open(script));
  try {
    const tracks = await follow(world, isTable ? MOST_KEYS : Infinity, signal);
    const { goals = [], met, collisions, impacts } = world.report();
    const { fps, bounds } = world.stage;
    const longest = isTable && !met ? LONGEST_MISS * distance(bounds.min, bounds.max) : Infinity;
    return {
      fps,
      duration: world.time,
      bounds,
      tracks: tracks.map((keys) => Float64Array.from(keys)),
      paths: tracks.map((keys) => pathOf(keys, Math.max(20, MOST_CORNERS / tracks.length), longest)),
      verdicts: goals as Verdict[],
      hits: (collisions ?? impacts) as number,
    };
  } finally {
    world.dispose();
  }
}
