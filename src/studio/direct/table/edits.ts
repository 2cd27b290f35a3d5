// What the table editor does to a scene. Each function changes the scene that it is given, as the user wrote it.
import type { Vec2 } from '../../../core/vector.ts';
import { toDigits } from '../../../formats/words.ts';
import type { Goal, RegionShape } from '../../../worlds/table/goal-schema.ts';
import type { TableSceneInput as Scene } from '../../../worlds/table/schema.ts';
import { isSame } from '../changes.ts';
import { type Piece, shapeOf } from './layout.ts';

type Ball = number | string;

/** How a new goal names a ball. */
export const nameOf = ({ balls }: Scene, index: number): Ball => balls[index].name ?? index;

/** −1 if there is no such ball. */
export const indexOf = ({ balls }: Scene, ball?: Ball): number =>
  typeof ball === 'number' ? ball : balls.findIndex(({ name }, index) => (name ?? `ball-${index}`) === ball);

const tidy = (value: number): number => toDigits(value, 10) + 0;

/** Gives a piece another position or size. */
export function reshape(
  scene: Scene,
  piece: Piece,
  change: Partial<Pick<Piece, 'position' | 'radius' | 'half'>>,
): void {
  const { sort, index } = piece;
  if (sort === 'ball' || sort === 'bumper') {
    Object.assign((sort === 'ball' ? scene.balls : (scene.bumpers ?? []))[index], change);
    return;
  }
  const { position, radius, half } = { ...piece, ...change };
  const shape = (sort === 'region' ? scene.regions?.[index] : shapeOf(scene.goals?.[index] ?? {})) as RegionShape;
  const corner = (sign: number): Vec2 => position.map((at, axis) => tidy(at + sign * (half as Vec2)[axis])) as Vec2;
  if (half) shape.box = { min: corner(-1), max: corner(1) };
  else shape.circle = { center: position, radius };
}

/** A ball at rest has no speed or direction to vary. */
export function aim(scene: Scene, index: number, velocity: Vec2): void {
  const ball = scene.balls[index];
  ball.velocity = velocity.some(Boolean) ? velocity : undefined;
  if (!ball.velocity && ball.vary) ball.vary = { ...ball.vary, speed: undefined, directionDegrees: undefined };
}

/** Goals that name the ball go with it, and the others follow their balls to their new numbers. */
function removeBall(scene: Scene, index: number): void {
  const isGone = (ball?: Ball): boolean => ball !== undefined && indexOf(scene, ball) === index;
  const renamed = (ball: Ball): Ball => {
    const at = indexOf(scene, ball);
    return at < 0 || scene.balls[at]?.name === ball ? ball : at - Number(at > index);
  };
  scene.goals &&= scene.goals
    .filter(({ ball, hits }) => !isGone(ball) && !isGone(hits))
    .map(({ ...goal }) => {
      if (goal.ball !== undefined) goal.ball = renamed(goal.ball);
      if (goal.hits === undefined) return goal;
      const each = goal.each?.filter((ball) => !isGone(ball)).map(renamed);
      return { ...goal, hits: renamed(goal.hits), each: each?.length ? each : undefined };
    });
  scene.balls.splice(index, 1);
}

function removeRegion(scene: Scene, index: number): void {
  const [{ name }] = (scene.regions ?? []).splice(index, 1);
  scene.goals &&= scene.goals
    .filter(({ passes, endsIn }) => (passes ?? endsIn) !== name)
    .map((goal) => {
      if ((goal.passes ?? goal.endsIn) === undefined) return goal;
      const each = goal.each?.filter((region) => region !== name);
      return { ...goal, each: each?.length ? each : undefined };
    });
}

export function remove(scene: Scene, { sort, index }: Piece): void {
  if (sort === 'ball') removeBall(scene, index);
  else if (sort === 'region') removeRegion(scene, index);
  else (sort === 'bumper' ? scene.bumpers : scene.goals)?.splice(index, 1);
}

const endsIn = (goal: Goal): boolean => goal.endsIn !== undefined && !goal.not;

/** Whether `goal` takes the place of `other`, which is about the same ball. */
function replaces(goal: Goal, other: Goal): boolean {
  if (goal.pocket === null) return other.pocket !== undefined;
  if (goal.pocket !== undefined) return other.pocket !== undefined || endsIn(other);
  if (endsIn(goal)) return endsIn(other) || (other.pocket ?? undefined) !== undefined;
  return goal.hits !== undefined ? goal.hits === other.hits : isSame(goal.passes, other.passes ?? other.endsIn);
}

/** Asks this of a ball, in place of whatever it contradicts. If that is already asked, it is no longer. */
export function toggleGoal(scene: Scene, index: number, ask: Goal): void {
  const goals = scene.goals ?? [];
  const plain = ({ pocket, hits, passes, endsIn, not }: Goal): Goal => ({
    ...{ pocket, passes, endsIn, not: not || undefined },
    hits: hits === undefined ? undefined : indexOf(scene, hits),
  });
  const rivals = goals.filter((goal) => indexOf(scene, goal.ball) === index && replaces(plain(ask), plain(goal)));
  const twin = rivals.find((goal) => isSame(plain(goal), plain(ask)));
  const goal = { ball: nameOf(scene, index), ...ask };
  if (twin) scene.goals = goals.filter((other) => other !== twin);
  else if (rivals.length === 0) scene.goals = [...goals, goal];
  else scene.goals = goals.flatMap((other) => (other === rivals[0] ? goal : rivals.includes(other) ? [] : other));
}
