import * as z from 'zod';
import { colorField } from '../../core/color.ts';
import { gravityField } from '../../core/fields.ts';
import { sceneEnvelope, vec3 } from '../../core/scene.ts';
import { motionFields, obstacleFields, shapeFields, shapeWith } from '../../geometry/shape-schema.ts';

const positive = z.number().positive();
const count = z.int().min(1);
const friction = z.number().min(0);
const obstacleName = z.string().min(1);

const sheet = z.strictObject({
  size: z.tuple([positive, positive]).default([1, 1]).describe('Width and height, in metres.'),
  segments: z
    .tuple([count, count])
    .optional()
    .describe('Cells across and down. Default: square cells, with 32 along the longer side.'),
  position: vec3.default([0, 2, 0]).describe('Its top-left corner, from which it runs along +X and down.'),
  rotation: vec3
    .default([0, 0, 0])
    .describe('XYZ Euler angles in degrees, about that corner. [-90, 0, 0] lays it flat and face up, along +X and +Z.'),
});

const grow = z.strictObject({
  from: obstacleName.describe('The name of the obstacle on which the strands grow. Their roots move with it.'),
  count: count.default(500).describe('How many strands.'),
  length: positive.describe('In metres.'),
  variation: z.number().min(0).max(0.9).default(0.15).describe('The share by which a strand may be shorter.'),
  toward: vec3.default([0, 1, 0]).describe("The middle of the patch, as a direction from the obstacle's centre."),
  within: positive
    .max(180)
    .default(75)
    .describe('The patch reaches this many degrees from its middle. 180 is all over.'),
  comb: vec3
    .default([0, 0, 0])
    .describe('Leans the strands this way along the surface. A length of 1 leans them by up to 45°.'),
});

const strand = z
  .strictObject({
    points: z.array(vec3).min(2).optional().describe('One strand, as a line through these points, from its root.'),
    grow: grow.optional().describe('Many strands, whose roots hold their place and their direction.'),
    segments: count
      .optional()
      .describe('Cuts each strand into this many equal lengths. Default: the `points` as given, or 12 for `grow`.'),
    color: colorField.optional().describe("Default: the scene's `color`."),
  })
  .refine(({ points, grow }) => !points !== !grow, { error: 'needs exactly one of "points" and "grow".' });

const PIN_NAMES = [
  'none',
  'left',
  'right',
  'top',
  'bottom',
  'edges',
  'top-left',
  'top-right',
  'bottom-left',
  'bottom-right',
  'top-corners',
  'bottom-corners',
  'left-corners',
  'right-corners',
  'corners',
  'roots',
  'tips',
  'ends',
] as const;

const pinName = z.enum(PIN_NAMES);
const vertex = z.int().min(0);

const pinGroup = z
  .strictObject({
    at: z
      .union([pinName, z.array(vertex)])
      .optional()
      .describe('A part of the cloth by name, or a list of vertices. Their keyframes place and turn their middle.'),
    box: shapeFields.box.describe('Pins all the vertices that start in this box.'),
    sphere: shapeFields.sphere.describe('Pins all the vertices that start in this sphere.'),
    mesh: shapeFields.mesh.describe('Pins all the vertices that start in this mesh.'),
    follow: obstacleName.optional().describe('The name of an obstacle with which they move, in place of keyframes.'),
    ...motionFields,
  })
  .refine(({ at, box, sphere, mesh }) => [at, box, sphere, mesh].filter(Boolean).length === 1, {
    error: 'must say which vertices to pin. Give exactly one of "at", "box", "sphere" and "mesh".',
  })
  .refine(({ follow, keyframes }) => !follow || keyframes.length === 0, {
    error: 'has both "follow" and "keyframes". Keep one.',
  });

const obstacle = shapeWith({
  ...obstacleFields,
  friction: friction.optional().describe("Default: the scene's `friction`."),
});

const stiffness = z.strictObject({
  stretch: z
    .number()
    .min(0)
    .default(5000)
    .describe('Along the threads: newtons on each metre of width, for a strain of 1.'),
  shear: z.number().min(0).default(50).describe('On the bias, in the same units.'),
  bend: z
    .number()
    .min(0)
    .optional()
    .describe('In newton metres: 1e-6 is silk, 1e-4 denim and 1e-2 card. Default: 3e-4, or 3e-3 for strands.'),
});

const air = z.strictObject({
  density: z.number().min(0).default(1.2).describe('In kg/m³.'),
  drag: z.number().min(0).default(1.2).describe('The coefficient of the force along the flow.'),
  lift: z.number().min(0).default(1.2).describe('The coefficient of the force across the flow.'),
  friction: friction
    .default(0.12)
    .describe('The coefficient of the force along the cloth, which stretches a flag out.'),
});

export const clothSchema = z
  .strictObject({
    ...sceneEnvelope('cloth'),
    sheet: sheet.optional().describe('A rectangle. Its vertices count from 0, row by row from the top left.'),
    strands: z.array(strand).min(1).optional().describe('Hair or rope.'),
    mesh: shapeFields.mesh.describe('Your own mesh. Its seams are welded, and it keeps its UVs and materials.'),
    radius: positive
      .default(0.003)
      .describe('Of the strands, in metres. Each acts as a ribbon of cloth twice as wide.'),
    pins: z
      .union([pinName, z.array(z.union([pinName, vertex, pinGroup])), pinGroup])
      .nullable()
      .default('none')
      .describe('What is held: a name such as `left`, a group that may move, or a list of names, vertices and groups.'),
    density: positive.optional().describe('In kg/m². Default: 0.15, or 2 for strands.'),
    stiffness: stiffness.prefault({}).describe('It means the same at any resolution, and any value is stable.'),
    maxStretch: z.number().min(0).default(0.03).describe('The strain past which a spring stops giving.'),
    damping: z
      .number()
      .min(0)
      .default(0.5)
      .describe("The rate a second at which motion dies, relative to the pins or else to the cloth's own mean."),
    gravity: gravityField,
    wind: vec3.default([0, 0, 0]).describe('The mean velocity of the air, in m/s.'),
    gusts: z
      .number()
      .min(0)
      .max(2)
      .default(0.25)
      .describe("The strength of the gusts, as a share of the wind's speed."),
    air: air.optional().describe('With no wind there is no air, unless this is given: `{}` is still air.'),
    floor: z
      .union([z.boolean(), z.number()])
      .default(false)
      .describe('`true` puts a floor at y = 0, and a number at that height.'),
    obstacles: z.array(obstacle).max(10_000).default([]).describe('Solid shapes, still or keyframed.'),
    friction: friction
      .default(0.5)
      .describe("Coulomb's coefficient against the floor, obstacles and the cloth itself."),
    thickness: positive
      .optional()
      .describe(
        "The gap kept from the floor and obstacles, in metres. Default: 1/250 of the cloth's size, or `radius`.",
      ),
    selfCollision: z
      .boolean()
      .default(false)
      .describe('Keeps layers about one cell apart. It takes some three times as long.'),
    color: colorField
      .optional()
      .describe("Default: white under a texture, a mesh file's own materials, red, or brown for strands."),
    texture: z
      .string()
      .min(1)
      .optional()
      .describe('A PNG or JPEG, relative to the scene file. A sheet shows it upright from +Z.'),
    loop: z.boolean().default(false).describe('Makes the last frame the first again, in position and in speed.'),
    settle: z
      .number()
      .min(0)
      .max(600)
      .default(4)
      .describe('With `loop`, the seconds that are simulated before frame 0.'),
    timeStep: positive
      .optional()
      .describe('The longest step, in seconds. Default: from the size of the cells and the forces.'),
    substeps: count.max(1_000_000).optional().describe('Steps in each frame, in place of `timeStep`.'),
  })
  .refine(({ sheet, strands, mesh }) => [sheet, strands, mesh].filter(Boolean).length === 1, {
    error: 'needs exactly one of "sheet", "strands" and "mesh". Try "sheet": { "size": [1.5, 1] }.',
  });

/** A cloth scene as a user writes it. */
export type ClothSceneInput = z.input<typeof clothSchema>;

/** A checked cloth scene, with every default filled in. */
export type ClothScene = z.output<typeof clothSchema>;

export type PinName = (typeof PIN_NAMES)[number];
export type PinGroupSpec = z.output<typeof pinGroup>;
export type GrowSpec = z.output<typeof grow>;
export type AirSpec = z.output<typeof air>;

export const DEFAULT_AIR: AirSpec = air.parse({});
