// What a body cannot do, whatever its genes.
import { toFigures } from '../../core/numbers.ts';
import { DEGREE } from '../../core/trigonometry.ts';
import { GRAVITY } from './body/body.ts';
import { type Exercise, naturalSpeed, secondsOf } from './exercise.ts';

/** The fastest that each gait can be asked to go, against its natural speed. */
const FASTEST = { walk: 1.7, run: 1.8, gallop: 1.5, crawl: 2, leap: 1.8 };
/** The slowest, for gaits that leave the ground and for the others. */
const SLOWEST = { flying: 0.55, grounded: 0.1 };
/** The sharpest turn, in radians for each unit of time, and the greatest pull towards its middle, as a share of gravity. */
const TURN_LIMIT = { legs: 1.1, slither: 0.3, inch: 0.12, pull: 0.3 };

/** Why the body cannot do this, with the way out. `undefined` if it may be able to. */
export function whyNot({ body, action, course, controller }: Exercise): string | undefined {
  const { legs, spine } = body;
  if (legs.length === 0) {
    if (spine.length < 3)
      return 'No legs were found, and the backbone has too few joints to wriggle. If it has legs, list them in "body.legs".';
    if (action === 'leap' || action === 'sit' || action === 'gallop')
      return `A body with no legs cannot ${action}. It can walk, run, crawl or idle.`;
  }
  if (action === 'idle') return undefined;
  const stiff = legs.find(({ links, hasAnkle }) => links.length < (hasAnkle ? 3 : 2));
  if (stiff)
    return `The leg that ends at "${stiff.name}" has no knee, so it cannot fold. Give each leg two bones or more.`;
  if (action === 'sit')
    return controller === 'plan'
      ? undefined
      : 'Sine muscles only repeat, and cannot sit down and stay. Use the "plan" controller.';
  if (action === 'crawl' && legs.length === 2)
    return 'A body with two legs cannot crawl. That takes four or more, or none.';

  if (action === 'gallop' && (legs.length !== 4 || body.build !== 'upright legs'))
    return 'Only a body on four upright legs can gallop. Ask for a run.';

  const natural = naturalSpeed(body, action);
  const real = (speed: number): string => `${toFigures((speed * body.metres) / secondsOf(body), 2)} m/s`;
  if (course.speed > FASTEST[action] * natural) {
    const instead = action === 'walk' ? ', or ask for a run' : '';
    return `A body of this size cannot ${action} at ${real(course.speed)}. Give a speed up to ${real(0.97 * FASTEST[action] * natural)}${instead}.`;
  }
  const flying = legs.length > 0 && action !== 'walk' && action !== 'crawl';
  const slowest = natural * (flying ? SLOWEST.flying : SLOWEST.grounded);
  if (course.speed < slowest)
    return `${real(course.speed)} is too slow to ${action} at this size. Give ${real(1.05 * slowest)} or more${flying ? ', or ask for a walk' : ''}.`;
  const turning = body.build === 'slither' || body.build === 'inch' ? TURN_LIMIT[body.build] : TURN_LIMIT.legs;
  const sharpest = Math.min(turning, (TURN_LIMIT.pull * GRAVITY) / course.speed);
  if (Math.abs(course.turnRate) > sharpest)
    return `A body of this size cannot turn so fast at ${real(course.speed)}. Give a turn rate up to ${Math.floor(sharpest / DEGREE / secondsOf(body))} degrees a second.`;
  return undefined;
}
