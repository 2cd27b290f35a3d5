import type { FitnessWeights } from '../../worlds/creature/schema.ts';
import type { Host } from '../host.ts';
import type { OpenCreature } from '../open-creature.ts';
import type { OpenQueue } from '../queueing.ts';
import type { Choices } from './choices.ts';
import type { EvolveOptions } from './types.ts';

/** A command, read and checked. */
export interface Job {
  host: Host;
  options: EvolveOptions;
  subject: OpenCreature;
  choices: Choices;
  weights?: FitnessWeights;
  openQueue: OpenQueue;
}
