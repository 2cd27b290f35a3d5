import { badInput } from '../../../core/errors.ts';
import type { ParticleFile } from '../../../core/particle-file.ts';
import { add, addScaled, type Bounds, byAxis, dot, union, type Vec3, vectorAt } from '../../../core/vector.ts';
import { rangeOf } from '../arrays.ts';
import { toBounds, toVec3 } from '../fields.ts';
import { dualsOf } from '../periodic.ts';
import type { ParticlesScene } from '../schema.ts';
import type { Cell } from '../system.ts';
import type { Group } from './group.ts';

type Shape = Pick<Cell, 'origin' | 'vectors'>;
type Flags = Cell['periodic'];

/** Most files put their cell's corner at 0, and some its centre. The first of these that holds the particles is taken. */
function originFor({ positions, count }: ParticleFile, vectors: Cell['vectors']): Vec3 {
  const ranges = dualsOf(vectors).map((dual) =>
    rangeOf(Float64Array.from({ length: count }, (_, particle) => dot(dual, vectorAt(positions, particle)))),
  );
  const fits = (start: number, [least, most]: number[]): boolean => least >= start - 1e-9 && most <= start + 1 + 1e-9;
  const shared = [0, -0.5].find((start) => ranges.every((range) => fits(start, range)));
  const starts = ranges.map((range) => {
    const middle = (range[0] + range[1]) / 2;
    return shared ?? [0, -0.5, middle - 0.5].find((start) => fits(start, range)) ?? (middle < 0.25 ? -0.5 : 0);
  });
  return vectors.reduce((origin: Vec3, edge, axis) => addScaled(origin, edge, starts[axis]), [0, 0, 0]);
}

function shapeOfFile({ file, item }: Group): Shape | undefined {
  if (!file?.cell) return undefined;
  const { vectors, origin = originFor(file, vectors) } = file.cell;
  return { origin: add(origin, toVec3(item.position)), vectors };
}

function shapeOfBox({ min, max }: Bounds): Shape {
  const edge = (along: number): Vec3 => byAxis((axis) => (axis === along ? max[axis] - min[axis] : 0));
  return { origin: min, vectors: [edge(0), edge(1), edge(2)] };
}

const isUpright = ({ vectors }: Shape): boolean =>
  vectors.every((edge, along) => edge.every((part, axis) => (axis === along ? part > 0 : part === 0)));

/** The box that a gas with no size of its own fills. */
export function givenBox({ box }: ParticlesScene, groups: Group[]): Bounds | undefined {
  if (box) return toBounds(box);
  const shape = groups.map(shapeOfFile).find(Boolean);
  return shape && isUpright(shape) ? { min: shape.origin, max: shape.vectors.reduce(add, shape.origin) } : undefined;
}

function sidesOf({ boundary }: ParticlesScene, dimensions: 2 | 3, fileSays?: Flags): string[] {
  if (!boundary) return [0, 1, 2].map((axis) => (fileSays?.[axis] ? 'periodic' : 'open'));
  if (!Array.isArray(boundary)) return [boundary, boundary, boundary];
  if (boundary.length >= dimensions && boundary.length <= 3) return boundary;
  throw badInput(`has ${boundary.length} words for ${dimensions} axes. Give one for each, or one for all.`, {
    place: 'boundary',
  });
}

/** The walls or the periodic cell, if the scene has any. */
export function cellOf(scene: ParticlesScene, groups: Group[], dimensions: 2 | 3): Cell | undefined {
  const fromFile = groups.find(({ file }) => file?.cell);
  const sides = sidesOf(scene, dimensions, fromFile?.file?.cell?.periodic);
  const [periodic, walled] = ['periodic', 'walls'].map(
    (side) => [0, 1, 2].map((axis) => axis < dimensions && sides[axis] === side) as Flags,
  );
  if (![...periodic, ...walled].includes(true)) return undefined;

  const filled = groups.flatMap(({ box }) => box ?? []);
  let shape = scene.box ? shapeOfBox(toBounds(scene.box)) : fromFile && shapeOfFile(fromFile);
  if (!scene.box && fromFile?.item.rotation?.some(Boolean))
    throw badInput('would turn the particles out of their file\'s cell. Remove it, or set "boundary": "open".', {
      place: `${fromFile.place}.rotation`,
    });
  shape ??= filled.length > 0 ? shapeOfBox(filled.reduce(union)) : undefined;
  if (shape && dimensions === 2) {
    const flatten = ([x, y]: Vec3): Vec3 => [x, y, 0];
    shape = {
      origin: flatten(shape.origin),
      vectors: [flatten(shape.vectors[0]), flatten(shape.vectors[1]), [0, 0, 1]],
    };
  }
  if (!shape || shape.vectors.some((edge) => !edge.some(Boolean)))
    throw badInput('needs a box. Add one, such as "box": { "min": [0, 0, 0], "max": [10, 10, 10] }.', {
      place: 'boundary',
    });
  if (walled.includes(true) && !isUpright(shape))
    throw badInput('cannot have walls, since the file\'s cell is skewed. Give a "box", or use "periodic".', {
      place: 'boundary',
    });
  return { ...shape, periodic, walled };
}
