import * as z from 'zod';
import { colorField } from '../../../core/color.ts';
import { givenOf, oneOf } from '../../../core/fields.ts';
import { vec3 } from '../../../core/scene.ts';
import { DIE_SIDES } from '../dice/shape.ts';

const extent = z.number().min(1e-6).max(1e6);
const factor = z.number().positive();

export const box = z.strictObject({
  size: z
    .union([extent, z.tuple([extent, extent, extent])])
    .describe('Its edges along X, Y and Z, in metres, or one number for a cube.'),
});

export const sphere = z.strictObject({ radius: extent.describe('In metres.') });

const capsule = z.strictObject({
  radius: extent.describe('In metres.'),
  length: extent.describe('Of the straight part, along Y, in metres.'),
});

const cylinder = z.strictObject({
  radius: extent.describe('In metres.'),
  height: extent.describe('Along Y, in metres.'),
});

const mesh = z.strictObject({
  file: z.string().min(1).describe('A GLB, glTF or OBJ file, relative to the scene file.'),
  scale: z
    .union([factor, z.tuple([factor, factor, factor])])
    .default(1)
    .describe("Metres for each of the file's units: one number, or one for each axis."),
});

const die = z.strictObject({
  size: extent.default(0.016).describe('The edge of a d6, in metres. The other dice are sized to match it.'),
  sides: z
    .literal([...DIE_SIDES])
    .default(6)
    .describe('How many faces it has.'),
});

export const placeFields = {
  position: vec3.default([0, 0, 0]).describe("Where its centre, or a mesh file's origin, is, in metres."),
  rotation: vec3.default([0, 0, 0]).describe('XYZ Euler angles in degrees.'),
};

const color = colorField.optional().describe('A name, "#rrggbb" or "#rrggbbaa". It replaces the materials of a mesh.');

const simpleFields = {
  box: box.optional().describe('A box.'),
  sphere: sphere.optional().describe('A sphere.'),
  capsule: capsule.optional().describe('A cylinder with round ends.'),
  cylinder: cylinder.optional().describe('A cylinder.'),
  mesh: mesh.optional().describe('A model from a file. A body collides as its convex hull, and scenery as it looks.'),
};

const part = z
  .strictObject({ ...simpleFields, ...placeFields, color })
  .refine(...oneOf('shape', Object.keys(simpleFields)));

const shapes = {
  die: die.optional().describe('A numbered die. On a d6, +Y is 1, +X 2, +Z 3, −Z 4, −X 5 and −Y 6.'),
  ...simpleFields,
  parts: z.array(part).min(1).optional().describe('Several shapes joined as one, each placed in its frame.'),
};

const look = z
  .array(part)
  .min(1)
  .optional()
  .describe('Shapes that are drawn in its place, such as a fine model over a simple shape. They do not collide.');

export const shapeFields = { ...shapes, look, ...placeFields, color };

export const oneShape = oneOf('shape', Object.keys(shapes));

export type ShapeSpec = z.output<z.ZodObject<typeof shapeFields>>;

const count = z.int().min(1);

export const repeatFields = {
  count: z.tuple([count, count, count]).optional().describe('Copies along X, Y and Z, numbered X first.'),
  step: vec3.optional().describe('From one copy of the grid to the next along X, Y and Z, in metres.'),
  stagger: z
    .boolean()
    .default(false)
    .describe('Moves every other row half a step along X, and leaves out its last copy, as pegs and bricks are set.'),
  at: z.array(vec3).min(1).optional().describe('In place of a grid: the offset of each copy, in metres.'),
  first: z.int().min(0).default(0).describe('The number of the first copy. Copies are named NAME-0, NAME-1 and so on.'),
};

export type RepeatSpec = z.output<z.ZodObject<typeof repeatFields>>;

export const gridOrList: [(repeat: RepeatSpec) => boolean, { error: string }] = [
  (repeat) => givenOf(repeat, ['count', 'step']).length === (repeat.at ? 0 : 2),
  { error: 'needs either "count" and "step" for a grid, or "at" for a list of offsets.' },
];
