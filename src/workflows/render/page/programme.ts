// What pictures and video show of a file, and in which order.
import type { ClipFacts } from '../../../core/rig.ts';
import { type Clip, defaultClip, HOLD } from '../../../viewer/clips.ts';

/** About how long a loop is played for, in seconds. */
const LOOP_TIME = 4;

export type Action = Clip & { facts: ClipFacts };

/** One frame of video. */
interface Moment {
  clip: Clip | undefined;
  /** Seconds since the clip began. */
  elapsed: number;
}

const isAction = (clip: Clip): clip is Action => clip.facts !== undefined;

/** Whether the same action is there in its other form: travelling, or in place. */
const hasTwin = ({ facts }: Action, clips: Clip[]): boolean =>
  clips.some((other) => other.facts?.action === facts.action && other.facts.travel !== facts.travel);

/** One clip for each of a creature's actions: the one that travels, if there is one. */
export function actionsOf(clips: Clip[]): Action[] {
  return clips.filter(isAction).filter((clip) => clip.facts.travel || !hasTwin(clip, clips));
}

function playOnce(clip: Clip | undefined, hold: number, fps: number): Moment[] {
  const frames = Math.round(((clip?.duration ?? 0) + hold) * fps) + 1;
  return Array.from({ length: frames }, (_, frame) => ({ clip, elapsed: frame / fps }));
}

/** The cycles are stretched by under a frame to fill whole frames, so the last leads into the first. */
function playCycles(clip: Clip, fps: number): Moment[] {
  const length = Math.max(1, Math.round(LOOP_TIME / clip.duration)) * clip.duration;
  const frames = Math.max(1, Math.round(length * fps));
  return Array.from({ length: frames }, (_, frame) => ({ clip, elapsed: (length * frame) / frames }));
}

/** Every frame of a file's video: a creature's actions one after another, or else the one clip. */
export function programmeOf(clips: Clip[], fps: number): Moment[] {
  const actions = actionsOf(clips);
  if (actions.length === 0) return playOnce(defaultClip(clips), 0, fps);
  return actions.flatMap((action) => {
    if (action.facts.loop) return playCycles(action, fps);
    const isLongTake = action.facts.travel && !hasTwin(action, clips);
    return playOnce(action, isLongTake ? 0 : HOLD, fps);
  });
}
