// Whether what was found is what was asked for.
import { fourFigures, toFigures } from '../../../core/numbers.ts';
import { secondsOf } from '../exercise.ts';
import type { Lesson } from './lesson.ts';
import type { Proof } from './proof.ts';

/** How far a gait may be from a speed that the user gave, as a share of it. */
const SPEED_TOLERANCE = 0.25;
/** Below this share of its target speed, a gait is going nowhere. */
const BARELY_MOVING = 0.15;
/** Beyond this many radians off its course, a gait is not making the turn. */
const MOST_VEER = 0.6;

const short = (value: number): number => toFigures(value, 2);

/** How the result falls short, and what to try. `clipSpeed` is in metres a second. */
export function shortfallOf(lesson: Lesson, proof: Proof, clipSpeed: number) {
  const { candidate, fellAt, fellAtHalfStep, veer } = proof;
  // One good cycle can be cut from a run that goes nowhere.
  const speed = Math.min(clipSpeed, proof.speed);
  const { action, exercise, enough } = lesson;
  const { body, course, controller } = exercise;
  const target = (course.speed * body.metres) / secondsOf(body);
  const more = controller === 'plan' ? 'Try more generations' : 'Try the "plan" controller, more generations';
  const fell = fellAt ?? fellAtHalfStep;
  if (fell !== undefined) {
    const when = `${short(fell)} s${fellAt === undefined ? ' at half the time step' : ''}`;
    const gentler = action.speed !== undefined || action.turnRate !== 0 ? ', the default speed, a gentler turn' : '';
    return `It falls after ${when}. ${more}${gentler} or an "assist" such as 0.1, and check the body with "gambol inspect".`;
  }
  if (target > 0 && !(speed >= BARELY_MOVING * target))
    return `It barely moves: ${short(speed)} m/s, against ${short(target)} m/s. ${more} or a fitness that rewards "distance".`;
  if (target > 0 && action.speed !== undefined && Math.abs(speed - target) > SPEED_TOLERANCE * target)
    return `It goes at ${short(speed)} m/s, and ${action.speed} m/s was asked for. ${more} or a speed nearer to that.`;
  if (target > 0 && action.turnRate !== 0 && veer > MOST_VEER)
    return `It does not keep to the turn that was asked for. ${more} or a gentler turn.`;
  if (enough !== undefined && candidate.fitness < enough)
    return `Its fitness is ${fourFigures(candidate.fitness)}, and the goal is ${fourFigures(enough)}. ${more} or a lower "search.goal".`;
  return undefined;
}
