import { aboutAxis, undo } from '../../../core/rotation.ts';
import { atan2 } from '../../../core/trigonometry.ts';
import { add, multiply, rotate, type Vec3, X, Y } from '../../../core/vector.ts';
import type { Puppet } from '../puppet.ts';
import type { Controller } from './controller.ts';

/** How far to the left of its course a body points, in radians. One with no legs points the mean way of its links. */
export function headingError(puppet: Puppet, controller: Controller): number {
  const { links, legs } = puppet.body;
  let left: Vec3 = [0, 0, 0];
  if (legs.length > 0)
    left = rotate(multiply(puppet.rotationOf(0), undo(controller.intentAt(puppet.time).rotation)), X);
  else for (let link = 0; link < links.length; link++) left = add(left, rotate(puppet.rotationOf(link), X));
  const [x, , z] = rotate(aboutAxis(Y, -controller.headingAt(puppet.time)), left);
  return atan2(-z, x);
}
