import { badInput } from '../../core/errors.ts';
import { fourFigures, times } from '../../core/numbers.ts';
import { sinCosDegrees } from '../../core/trigonometry.ts';
import type { Disc } from '../../engines/spheres/arena.ts';
import { insideRim, lengthOf } from './plane.ts';
import { TABLE_NAME, type Table } from './table.ts';

/** Things that overlap by less than this share of a ball's radius are touching, as in a rack typed to a few digits. */
const TOUCHING = 1e-4;

/** What a ball cannot start in. */
interface Obstruction {
  what: 'rim' | 'ball' | 'bumper' | 'pocket';
  index: number;
  depth: number;
}

/** `positions` has x, y and z for each ball. Only the balls before `rivals` are tried. */
export function obstructionOf(
  { rim, balls, bumpers, pockets }: Table,
  positions: Float64Array,
  ball: number,
  rivals: number,
): Obstruction | undefined {
  const x = positions[3 * ball];
  const y = positions[3 * ball + 1];
  const { radius } = balls[ball];
  const depthIn = (disc: Disc): number => disc.radius - lengthOf(disc.position[0] - x, disc.position[1] - y);
  const beyond = radius - insideRim(rim, x, y);
  if (beyond > TOUCHING * radius) return { what: 'rim', index: 0, depth: beyond };
  for (let index = 0; index < rivals; index++) {
    const depth = radius + balls[index].radius - lengthOf(positions[3 * index] - x, positions[3 * index + 1] - y);
    if (index !== ball && depth > TOUCHING * Math.min(radius, balls[index].radius))
      return { what: 'ball', index, depth };
  }
  const bumper = bumpers.findIndex((disc) => depthIn(disc) + radius > TOUCHING * radius);
  if (bumper >= 0) return { what: 'bumper', index: bumper, depth: depthIn(bumpers[bumper]) + radius };
  const pocket = pockets.findIndex((disc) => depthIn(disc) >= 0);
  return pocket >= 0 ? { what: 'pocket', index: pocket, depth: depthIn(pockets[pocket]) } : undefined;
}

function explain({ balls, pockets }: Table, ball: number, { what, index, depth }: Obstruction): string {
  const { title, radius, position } = balls[ball];
  const subject = `${title}, of radius ${radius} at [${position.join(', ')}],`;
  switch (what) {
    case 'rim':
      return `${subject} is off the table: it reaches ${fourFigures(depth)} past the rim. Move it in, or make it smaller.`;
    case 'ball':
      return (
        `${subject} overlaps ${balls[index].title} (balls[${index}]) by ${fourFigures(depth)}. ` +
        `Put their centres at least ${radius + balls[index].radius} apart.`
      );
    case 'bumper':
      return `${subject} overlaps bumper ${index} by ${fourFigures(depth)}. Move one of them.`;
    case 'pocket':
      return `${subject} starts in pocket ${index}. Put it more than ${pockets[index].radius} from that pocket's centre.`;
  }
}

/** Refuses the second of two things with one name. */
export function checkNames(names: string[], field: string): void {
  const seen = new Map<string, number>();
  for (const [index, name] of names.entries()) {
    if (seen.has(name))
      throw badInput(`${field}[${seen.get(name)}] is also called "${name}". Rename one.`, {
        place: `${field}[${index}].name`,
      });
    seen.set(name, index);
  }
}

/** Whether the centre of a ball of this radius has room anywhere on a pocket's edge. */
function canReach({ rim }: Table, { position: [x, y], radius }: Disc, ballRadius: number): boolean {
  return times(360, sinCosDegrees).some(
    ([sin, cos]) => insideRim(rim, x + radius * cos, y + radius * sin) > ballRadius,
  );
}

/** Refuses a start that is not physical, and warns of parts that can have no effect. */
export function checkTable(table: Table, warn: (message: string) => void): void {
  const { balls, bumpers, pockets, rim } = table;
  const names = balls.map(({ name }) => name);
  checkNames(names, 'balls');
  if (names.includes(TABLE_NAME))
    throw badInput("is the name of the table's own node. Choose another.", {
      place: `balls[${names.indexOf(TABLE_NAME)}].name`,
    });
  const positions = Float64Array.from(balls.flatMap(({ position }) => [...position, 0]));
  for (let ball = 0; ball < balls.length; ball++) {
    const obstruction = obstructionOf(table, positions, ball, ball);
    if (obstruction) throw badInput(explain(table, ball, obstruction), { place: `balls[${ball}]` });
  }
  for (const [index, { position, radius }] of bumpers.entries())
    if (insideRim(rim, ...position) < -radius) warn(`bumpers[${index}]: is off the table, so no ball can hit it.`);
  for (const [index, pocket] of pockets.entries())
    if (![...new Set(balls.map(({ radius }) => radius))].some((radius) => canReach(table, pocket, radius)))
      warn(`pockets[${index}]: no ball's centre can come within its radius. Make it larger, or move it in.`);
}
