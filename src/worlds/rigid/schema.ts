import * as z from 'zod';
import { directingFields } from '../../core/directing.ts';
import { gravityField, oneOf } from '../../core/fields.ts';
import { sceneEnvelope, vec3 } from '../../core/scene.ts';
import { goalSchema } from './goals/schema.ts';
import { motionSchema } from './motion-schema.ts';
import { box, gridOrList, oneShape, placeFields, repeatFields, shapeFields, sphere } from './scene/shape-schema.ts';

const name = z.string().min(1);
const sigma = z.number().min(0);
const spread = z.union([sigma, z.tuple([sigma, sigma, sigma])]).optional();
const friction = z.number().min(0).max(5);
const restitution = z.number().min(0).max(1);

const vary = z.strictObject({
  velocity: spread.describe('In metres a second: one number, or one for each axis.'),
  spin: spread.describe('In radians a second.'),
  position: spread.describe('In metres.'),
  rotation: spread.describe('In degrees, added to the Euler angles.'),
});

const repeat = z.strictObject(repeatFields).refine(...gridOrList);

const body = z
  .strictObject({
    name: name.describe('Names its node, and is how goals refer to it.'),
    ...shapeFields,
    velocity: vec3.default([0, 0, 0]).describe('Of its centre of mass, in metres a second.'),
    spin: vec3.default([0, 0, 0]).describe("About the world's axes, in radians a second."),
    density: z.number().positive().optional().describe('In kilograms a cubic metre. Default: 1000.'),
    mass: z.number().positive().optional().describe('In kilograms, in place of `density`.'),
    friction: friction.default(0.5).describe("Coulomb's coefficient."),
    restitution: restitution.default(0.4).describe('The share of its closing speed with which it leaves a hit.'),
    rollingResistance: z
      .number()
      .min(0)
      .max(1)
      .default(0.05)
      .describe('The steepest gradient on which a round body stays still. At 0 it rolls for ever.'),
    release: z.number().min(0).default(0).describe('Until this time in seconds it is held still, and touches nothing.'),
    up: vec3
      .refine((axis) => axis.some(Boolean), { error: 'has no direction. Give an axis, such as [0, 0, 1].' })
      .default([0, 1, 0])
      .describe('Its own axis that points up when it stands.'),
    vary: vary.default({}).describe("Its own σ for any of the scene's `vary`."),
    group: name.optional().describe('A name that it shares with others, for goals.'),
    repeat: z
      .strictObject({
        ...repeatFields,
        delay: z.number().min(0).default(0).describe('Seconds from the release of one copy to that of the next.'),
      })
      .refine(...gridOrList)
      .optional()
      .describe('Makes numbered copies, which are a group under its name.'),
  })
  .refine(...oneShape)
  .refine(({ mass, density }) => mass === undefined || density === undefined, {
    error: 'has both "mass" and "density". Remove one.',
  });

const surfaceFields = {
  friction: friction.optional().describe("If given, its geometric mean with a body's is used. Default: the body's."),
  restitution: restitution.optional().describe("If given, its mean with a body's is used. Default: the body's."),
};

const scenery = z
  .strictObject({
    name: name.default('scenery').describe('Names its node. Items with one name are one thing.'),
    ...shapeFields,
    ...surfaceFields,
    repeat: repeat.optional().describe('Makes copies, under the one name.'),
  })
  .refine(...oneShape);

const region = z
  .strictObject({
    name: name.describe('How goals refer to it.'),
    box: box.optional().describe('A box.'),
    sphere: sphere.optional().describe('A sphere.'),
    position: placeFields.position.describe('Where its centre is, in metres.'),
    rotation: placeFields.rotation,
    repeat: repeat.optional().describe('Makes numbered copies.'),
  })
  .refine(...oneOf('shape', ['box', 'sphere']));

export const rigidSchema = z.strictObject({
  ...sceneEnvelope('rigid'),
  bodies: z.array(body).min(1).describe('The things that move.'),
  scenery: z.array(scenery).default([]).describe('The things that are fixed.'),
  floor: z.strictObject(surfaceFields).default({}).describe('The endless floor at y = 0.'),
  gravity: gravityField,
  timeStep: z
    .number()
    .min(1e-6)
    .optional()
    .describe("The longest step, in seconds. Default: what suits the bodies' sizes and speeds."),
  regions: z.array(region).default([]).describe('Named places for goals. They are not drawn, and stop nothing.'),
  vary: vary.default({}).describe("What `gambol direct` may change in each body's launch: a σ, cut off at 3σ."),
  goals: z.array(goalSchema).default([]).describe('What should happen. They are judged when all is at rest.'),
  ...directingFields(goalSchema, motionSchema),
});

export type RigidScene = z.output<typeof rigidSchema>;
export type RigidSceneInput = z.input<typeof rigidSchema>;
