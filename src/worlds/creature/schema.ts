import * as z from 'zod';
import { sceneEnvelope, vec3 } from '../../core/scene.ts';

export const ACTIONS = ['walk', 'run', 'gallop', 'crawl', 'leap', 'sit', 'idle'] as const;
/**
 * What a creature can learn.
 *
 * @example
 * const gaits: ActionName[] = ['walk', 'run'];
 */
export type ActionName = (typeof ACTIONS)[number];

export const CONTROLLERS = ['plan', 'sines', 'mirrored-sines'] as const;
/**
 * What sets a creature's muscles.
 *
 * @example
 * await evolve('snake', { controller: 'sines' });
 */
export type ControllerName = (typeof CONTROLLERS)[number];

export const OPTIMIZERS = ['cma', 'genetic'] as const;

const bone = z
  .union([z.string(), z.int().min(0)])
  .describe("A bone's name, or the index of its node in the file if the name is missing or shared.");
const bones = z.array(bone);

const link = z.strictObject({
  bone: bone.describe('The bone at whose joint the link starts.'),
  mass: z.number().positive().optional().describe('In kilograms. Only the ratios of masses affect the motion.'),
  radius: z.number().positive().optional().describe('Of its collision capsule, in metres.'),
  strength: z.number().positive().optional().describe("Multiplies the torque and stiffness of its joint's muscles."),
  limits: z
    .partialRecord(z.enum(['pitch', 'yaw', 'roll', 'shrug']), z.tuple([z.number(), z.number()]))
    .optional()
    .describe('The least and greatest angle of each hinge, in degrees from the relaxed pose.'),
});

const body = z.strictObject({
  forward: vec3.optional().describe("The way the character faces, in the file's coordinates."),
  metersPerUnit: z
    .number()
    .positive()
    .optional()
    .describe('The size of a unit of the file. Larger bodies move more slowly.'),
  attach: z
    .array(z.strictObject({ bone, to: bone.describe('The bone that it is joined to in the body.') }))
    .optional()
    .describe('Bones that belong elsewhere than under their parents in the file, such as feet on IK bones.'),
  legs: z.array(bones.min(1)).optional().describe("Each leg's bones, from the hip to the foot."),
  spine: bones.optional().describe('From the pelvis to the chest. With no legs, from the head to the tip of the tail.'),
  neck: bones.optional().describe('From the chest to the head.'),
  tail: bones.optional().describe('From its base to its tip.'),
  arms: z.array(bones.min(1).max(2)).optional().describe('The upper arm and the forearm of each arm.'),
  legless: z.enum(['slither', 'inch']).optional().describe('How a body with no legs moves. Slender ones slither.'),
  links: z.array(link).optional().describe('Changes to the rigid pieces of the body.'),
});

export const action = z.strictObject({
  name: z.enum(ACTIONS).describe('What to do. On four legs a `run` is a trot.'),
  speed: z.number().positive().optional().describe("In metres a second. Default: what suits the body's size."),
  turnRate: z.number().default(0).describe("In degrees a second, to the creature's left."),
  clip: z.string().min(1).optional().describe("What the clips' names start with. Default: `name`."),
});

const term = (description: string) => z.number().optional().describe(description);

export const fitnessWeights = z.strictObject({
  distance: term('Metres travelled along the intended path.'),
  displacement: term('Metres in a straight line from start to end.'),
  elevation: term('Mean height of the centre of mass, in metres.'),
  upright: term('The share of the run before a fall.'),
  speedError: term('How far the speed is from its target, as a share of the target.'),
  veer: term('How far the heading and the path are off course, in radians.'),
  tilt: term("The trunk's lean from where it should be, in radians."),
  slip: term("The speed of planted feet, as a share of the body's."),
  missteps: term('The share of the time that feet are up when they should be down, or the reverse.'),
  scrape: term('The share of the time that something other than a foot touches the ground.'),
  headShake: term('How much the head turns and jolts.'),
  effort: term("The muscles' torques, as a share of their strength."),
  overreach: term('How far feet are planned beyond the reach of their legs, in leg lengths.'),
  oddness: term("How far the genes are from those that the body's shape suggests."),
  assist: term('The outside torque that was used, in body weights times leg lengths.'),
});

export const fitnessFile = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1),
  kind: z.literal('fitness'),
  description: z.string().optional(),
  weights: fitnessWeights,
});

const count = (most: number) => z.int().min(1).max(most);

const search = z.strictObject({
  optimizer: z.enum(OPTIMIZERS).default('cma').describe('CMA-ES, or the genetic algorithm.'),
  generations: z
    .int()
    .min(0)
    .optional()
    .describe(
      'The most generations. Default: 20 for `plan`, but 8 with no legs or for `sit` and 4 for `idle`; 80 for sines. 0 runs no search.',
    ),
  goal: z
    .strictObject({
      fitness: z.number().positive().describe('The fitness that counts as 100%.'),
      percent: z.number().positive().default(100).describe('The share of it that is enough.'),
    })
    .optional()
    .describe('Ends the search as soon as the best genome is this fit.'),
  runSeconds: z.number().positive().max(600).optional().describe('The length of each trial. Default: 3 to 11 cycles.'),
  instances: count(100).default(1).describe('I: trials of each genome, each nudged differently, and averaged.'),
  population: z.int().min(4).max(10_000).default(16).describe('For `cma`: genomes in a generation.'),
  keep: count(1000).default(4).describe('K, for `genetic`: the best genomes that are kept from each generation.'),
  children: count(1000).default(4).describe('N, for `genetic`: genomes bred for each one kept.'),
  crossover: z.number().min(0).max(1).default(0.5).describe('For `genetic`: the share of children with two parents.'),
  mutationRate: z.number().min(0).max(1).default(0.25).describe('For `genetic`: the chance that a gene mutates.'),
  mutationSize: z
    .number()
    .positive()
    .default(0.4)
    .describe("For `genetic`: a mutation's σ, where 1 is most of a gene's range."),
});

const motion = z.strictObject({
  source: z.string(),
  seconds: z.number().positive(),
  keys: z.int().min(2).max(100_000),
  loop: z.boolean(),
  forward: vec3,
  origin: vec3,
  speed: z.number(),
  turnRate: z.number(),
  footfalls: z.array(z.strictObject({ foot: z.string(), down: z.number(), up: z.number() })),
  nodes: z.array(z.int().min(0)),
  moves: z.base64(),
});

export const genome = z.strictObject({
  character: z.string().describe('The name of the character that it was evolved for.'),
  action: action.describe('What it does.'),
  controller: z.enum(CONTROLLERS).describe('What its genes mean.'),
  generation: z.int().min(0).describe('The generation in which it was born, from 1. 0 if there was no search.'),
  fitness: z.number().describe('Its score.'),
  revision: z.int().min(1).describe('The revision of the simulation that scored it.'),
  genes: z.record(z.string(), z.number()).describe('By name.'),
  motion: motion.optional().describe('The cycle that it gave, from which any later release can write the same clips.'),
});

export const creatureSchema = z.strictObject({
  ...sceneEnvelope('creature'),
  duration: z.number().min(0).default(5).describe('How long `bake` simulates the creature, in seconds.'),
  character: z.string().min(1).describe('A rigged GLB or glTF file, or one of `dog`, `snake`, `inchworm` and `man`.'),
  body: body.prefault({}).describe('Corrections to the body. What is left out is found from the bones and the skin.'),
  actions: z
    .array(z.union([z.enum(ACTIONS), action]))
    .min(1)
    .default(['walk'])
    .describe('What `evolve` learns. `bake` plays the first.'),
  controller: z
    .enum(CONTROLLERS)
    .default('plan')
    .describe('A gait plan with balance, a sine torque on each hinge, or sines that share a frequency and mirror.'),
  search: search.prefault({}).describe('How `evolve` searches.'),
  fitness: z
    .union([z.string().min(1), fitnessWeights])
    .optional()
    .describe('The weight of each term in the sum that is maximised, or a file of them. It replaces the default sum.'),
  assist: z
    .number()
    .min(0)
    .default(0)
    .describe('The greatest outside torque that may steady the trunk, in body weights times leg lengths.'),
  genomes: z.array(genome).default([]).describe('What `evolve` found.'),
});

export type CreatureScene = z.output<typeof creatureSchema>;
export type CreatureSceneInput = z.input<typeof creatureSchema>;
export type BodySettings = CreatureScene['body'];
export type Action = z.output<typeof action>;
export type Genome = z.output<typeof genome>;
export type StoredMotion = z.output<typeof motion>;
/**
 * The weight of each term in the sum that `evolve` maximises.
 *
 * @example
 * const fitness: FitnessWeights = { upright: 10, distance: 1, veer: -1 };
 */
export type FitnessWeights = z.output<typeof fitnessWeights>;
export type FitnessTerm = keyof FitnessWeights;

/** What an action's clips are named after. */
export const clipStem = ({ name, clip }: Action): string => clip ?? name;
