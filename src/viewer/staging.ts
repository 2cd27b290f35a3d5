// Measures the room that a clip takes up, by posing its model all through it.
import { Box3, MathUtils, type Matrix4, type Object3D, Vector3 } from 'three';
import type { ClipFacts } from '../core/rig.ts';
import { type Clip, timeWithin } from './clips.ts';
import { arc, type Course, STANDSTILL, startFrame, trail } from './course.ts';
import { cornersOf } from './framing.ts';
import { outlineOfMeshes } from './props.ts';
import { centreOf, extremes, movedMeshes, skinPoints } from './skin-points.ts';
import type { Particles } from './swarm/particles.ts';
import { outlineOfParticles } from './swarm/staging.ts';

/** How many poses are measured to frame a file that does not state its bounds. */
const FRAMING_POSES = 24;
/** A creature's long take has four measured for each second, up to this many. */
const MOST_POSES = 120;
/** How many of a creature's vertices are measured to frame it, and to find its centre. */
export const FRAMING_POINTS = 3000;
const CENTRE_POINTS = 200;

export function solidOrUnit(box: Box3): Box3 {
  const diagonal = box.getSize(new Vector3()).length();
  return diagonal > 0 && Number.isFinite(diagonal) ? box : new Box3(new Vector3(), new Vector3(1, 1, 1));
}

/** What is measured once for each clip, in the file's units. */
export interface Staging {
  /** Points round all that happens. A creature's are in its own frame. */
  outline: Vector3[];
  /** Default: the box round the outline. */
  box?: Box3;
  creature?: {
    /** From its frame at the start, to the file's. */
    start: Matrix4;
    /** The motion that the clip's keys hold, which is taken out to keep the creature in view. */
    keyed: Course;
    /** The motion that the clip stands for, through any number of cycles. The floor shows it. */
    meant: Course;
  };
}

/** A model that has started a clip, with world space the same as the file's. */
interface Posable {
  scene: Object3D;
  clip?: Clip;
  particles?: Particles;
  cloth?: object;
  restSize: number;
  pose(elapsed: number): void;
  visible(): Object3D[];
}

/** The outermost of the points that a measure gives at poses all through the clip. */
function sweep(model: Posable, measure: () => Vector3[]): Vector3[] {
  const points = Array.from({ length: FRAMING_POSES + 1 }, (_, sample) => {
    model.pose(((model.clip?.duration ?? 0) * sample) / FRAMING_POSES);
    return measure();
  });
  return extremes(points.flat());
}

/** The bounds that the file states, or else the box around everything that the animation visits. */
export function measureTake(model: Posable, stated?: Box3): Staging {
  const { particles, scene } = model;
  if (stated && particles) return { outline: sweep(model, () => outlineOfParticles(particles, stated)), box: stated };
  if (stated && model.cloth) return { outline: sweep(model, () => outlineOfMeshes(scene, stated)), box: stated };
  if (stated) return { outline: cornersOf(stated) };
  const box = new Box3();
  const duration = model.clip?.duration ?? 0;
  const poses = duration > 0 ? FRAMING_POSES : 0;
  for (let sample = 0; sample <= poses; sample++) {
    model.pose((duration * sample) / FRAMING_POSES);
    for (const object of model.visible()) box.expandByObject(object, true);
  }
  return { outline: cornersOf(solidOrUnit(box)) };
}

/** A creature's course, and the room that it takes up as it goes along it. */
export function followCreature(model: Posable, clip: Clip, facts: ClipFacts): Staging {
  const { animation, duration } = clip;
  const meshes = movedMeshes(model.scene, animation);
  const start = startFrame(facts.forward, facts.origin);
  const pointsAt = (time: number, count: number, course: Course): Vector3[] => {
    model.pose(time);
    const toCreature = course(timeWithin(clip, time)).premultiply(start).invert();
    return skinPoints(meshes, count).map((point) => point.applyMatrix4(toCreature));
  };
  const centreAt = (time: number) => centreOf(pointsAt(time, CENTRE_POINTS, STANDSTILL));
  const meant = facts.travel && !facts.loop ? trail(centreAt, duration, 0.3 * model.restSize) : arc(facts);
  const keyed = facts.travel ? meant : STANDSTILL;

  const poses = MathUtils.clamp(Math.ceil(4 * duration), FRAMING_POSES, MOST_POSES);
  const times = Array.from({ length: poses + 1 }, (_, sample) => (duration * sample) / poses);
  const outline = extremes(times.flatMap((time) => extremes(pointsAt(time, FRAMING_POINTS, keyed))));
  return { outline, creature: { start, keyed, meant } };
}
