import * as z from 'zod';
import { givenOf, oneOf } from '../../../core/fields.ts';

const name = z.string().min(1);

const ASKS = ['faceUp', 'total', 'endsIn', 'passes', 'hits', 'standing', 'maxCollisions'] as const;

export type Ask = (typeof ASKS)[number];

/** The asks that each optional field goes with. */
const GOES_WITH: Record<string, Ask[]> = {
  by: ['endsIn', 'passes', 'hits'],
  not: ['faceUp', 'total', 'endsIn', 'passes', 'hits'],
  each: ['faceUp', 'total', 'endsIn', 'passes'],
};

export const askOf = (goal: object): Ask => givenOf(goal, ASKS)[0] as Ask;

export const goalSchema = z
  .strictObject({
    body: z
      .union([name, z.array(name).min(1)])
      .optional()
      .describe('A body, a group, or a list of those. Default for `total`: all dice; for `maxCollisions`: all bodies.'),
    faceUp: z.int().min(1).optional().describe('Each of these dice shows this number.'),
    total: z.int().min(1).optional().describe('These dice add up to this.'),
    endsIn: name.optional().describe('The centre of each comes to rest in this region.'),
    passes: name.optional().describe('The centre of each is in this region at some time.'),
    hits: name.optional().describe('Each strikes this body, group or scenery, or "floor".'),
    standing: z.boolean().optional().describe('Each ends within 10° of upright, or if false, over 45° from it.'),
    maxCollisions: z.int().min(0).optional().describe('At most so many impacts involve these bodies.'),
    by: z.number().min(0).optional().describe('A deadline in seconds, for `endsIn`, `passes` and `hits`.'),
    not: z.boolean().optional().describe('Asks for the opposite.'),
    each: z
      .array(z.union([z.int(), name]))
      .min(1)
      .optional()
      .describe(
        'The faces, totals or regions that `--each` goes through. Default: all, except for `passes` and `not`.',
      ),
  })
  .refine(...oneOf('thing to ask for', ASKS))
  .superRefine((goal, context) => {
    if (givenOf(goal, ASKS).length !== 1) return;
    const ask = askOf(goal);
    const fault = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [field], message });
    if (goal.body === undefined && ask !== 'total' && ask !== 'maxCollisions')
      fault('body', `is missing. Add it, as the name of the body or group that "${ask}" is about.`);
    for (const field of givenOf(goal, Object.keys(GOES_WITH)))
      if (!GOES_WITH[field].includes(ask))
        fault(field, `does not go with "${ask}". Remove it: it is for "${GOES_WITH[field].join('", "')}".`);
  });

export type Goal = z.output<typeof goalSchema>;
