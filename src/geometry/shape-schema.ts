import * as z from 'zod';
import { colorField } from '../core/color.ts';
import { oneOf } from '../core/fields.ts';
import { vec3 } from '../core/scene.ts';

const rotation = vec3.default([0, 0, 0]);

const box = z
  .strictObject({
    min: vec3.describe('The lowest corner, in metres.'),
    max: vec3.describe('The highest corner, in metres.'),
    rotation: rotation.describe('XYZ Euler angles in degrees, about the centre of the box.'),
  })
  .refine(({ min, max }) => min.every((low, axis) => low <= max[axis]), {
    error: '"min" is above "max" on some axis. Give the lowest corner as "min" and the highest as "max".',
  });

const sphere = z.strictObject({
  center: vec3.describe('The centre, in metres.'),
  radius: z.number().positive().describe('The radius, in metres.'),
});

const mesh = z.strictObject({
  file: z.string().min(1).describe('A GLB, glTF or OBJ file, relative to the scene file.'),
  position: vec3.default([0, 0, 0]).describe("Where the file's origin goes, in metres."),
  rotation: rotation.describe("XYZ Euler angles in degrees, about the file's origin."),
  scale: z
    .union([z.number().positive(), z.tuple([z.number().positive(), z.number().positive(), z.number().positive()])])
    .default(1)
    .describe("Metres for each of the file's units: one number, or one for each axis."),
});

export const shapeFields = {
  box: box.optional().describe('A box.'),
  sphere: sphere.optional().describe('A sphere.'),
  mesh: mesh.optional().describe('A triangle mesh from a file. It may be open or messy.'),
};

/** Exactly one of `box`, `sphere` and `mesh`. */
export type ShapeSpec = z.output<z.ZodObject<typeof shapeFields>>;

/** The schema of an object that has one shape, and `fields` beside it. */
export function shapeWith<Fields extends z.ZodRawShape>(fields: Fields) {
  return z.strictObject({ ...shapeFields, ...fields }).refine(...oneOf('shape', Object.keys(shapeFields)));
}

const keyframe = z.strictObject({
  time: z.number().min(0).describe('In seconds.'),
  position: vec3
    .optional()
    .describe('Where the centre of a box or sphere, or the origin of a mesh, is then. Default: as at the key before.'),
  rotation: vec3
    .optional()
    .describe('XYZ Euler angles in degrees; 720 is two whole turns. Default: as at the key before.'),
});

/** The fields of a shape that can move. */
export const motionFields = {
  keyframes: z
    .array(keyframe)
    .refine((keys) => keys.every((key, index) => index === 0 || key.time > keys[index - 1].time), {
      error: 'the times do not increase. List the keys in order, each later than the one before.',
    })
    .default([])
    .describe('Poses to move through. Unless a key has time 0, the motion starts from where the shape is written.'),
  easing: z
    .enum(['linear', 'smooth'])
    .default('linear')
    .describe('`linear` keeps a steady speed between keys; `smooth` starts and stops gently at each.'),
  loop: z.boolean().default(false).describe('Repeats the keyframes. The last key must be the pose at time 0.'),
};

export type MotionSpec = z.output<z.ZodObject<typeof motionFields>>;

/** What an obstacle has beside its shape, in any kind of world. */
export const obstacleFields = {
  name: z.string().min(1).optional().describe('The name of its node in a GLB. Default: `obstacle-0` and so on.'),
  color: colorField.optional().describe("A name or `#rrggbb`. Default: a mesh file's own materials, or grey."),
  opacity: z.number().min(0).max(1).optional().describe('0 leaves it out of the take, and 1 is opaque. Default: 1.'),
  ...motionFields,
};

export type ObstacleSpec = ShapeSpec & z.output<z.ZodObject<typeof obstacleFields>>;
