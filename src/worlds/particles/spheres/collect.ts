// Collects collisions to learn from, by playing a scene under its exact law.
import { badInput } from '../../../core/errors.ts';
import { Random } from '../../../core/random.ts';
import type { WorldContext } from '../../../core/world.ts';
import type { CollisionSample } from '../../../learn/collisions/sample.ts';
import { createWorld } from '../kind.ts';
import type { ParticlesScene } from '../schema.ts';
import { type PairLaw, rebound, userLaw } from './law.ts';
import { meetingOf, motionsOf, pairOf } from './meeting.ts';

/** A take is cut short once there have been so many hits for each that is wanted. */
const PLENTY = 100;
/** After so many takes in a row without a hit, the scene is taken to have none. */
const MOST_BARREN = 20;
/** Between two pauses there is about so much work, counted in hits and in steps of one particle. */
const WORK_A_PAUSE = 20_000;
const STREAMS = { takes: 0, choice: 1 };

interface CollectOptions {
  count: number;
  /** In place of the scene's own. Each seed gives other takes. */
  seed: number;
  /** Awaited now and then, with the number collected so far. If it rejects, so does the collecting. */
  pause?(collected: number): Promise<void>;
}

/** A fair choice of so many hits from all that it is shown, by reservoir sampling. */
class Reservoir {
  readonly samples: CollisionSample[] = [];
  seen = 0;
  /** The first hit of the present take, as text. */
  opening = '';
  readonly law: PairLaw;

  constructor(count: number, random: Random, exact: PairLaw) {
    this.law = (bodies, contact, surface, around) => {
      const pair = pairOf(bodies, contact);
      const meeting = meetingOf(bodies, contact, pair);
      const impulse = exact(bodies, contact, surface, around);
      const place = this.seen < count ? this.seen : Math.floor(random.uniform() * (this.seen + 1));
      if (place < count) this.samples[place] = { ...meeting, after: motionsOf(bodies, pair), shift: [0, 0, 0] };
      this.opening ||= JSON.stringify(meeting);
      this.seen++;
      return impulse;
    };
  }
}

/**
 * Plays whole takes of a scene, each with a fresh seed, until they have had `count` hits between spheres, and chooses
 * that many at random. So the samples span all that the scene does in its `duration`, as a gas cools and gains spin.
 * Any `collisions.model` is passed over. Spheres meet exactly, so every `shift` is zero.
 */
export async function collectCollisions(
  scene: ParticlesScene,
  context: WorldContext,
  { count, seed, pause }: CollectOptions,
): Promise<CollisionSample[]> {
  if (!scene.collisions)
    throw badInput('is missing, so the particles never hit each other. Add "collisions": {}.', { place: 'collisions' });
  const seeds = new Random(seed, STREAMS.takes);
  const exact = userLaw(context.physics?.collisionResponse) ?? rebound;
  const reservoir = new Reservoir(count, new Random(seed, STREAMS.choice), exact);
  let stepped = 0;
  let pausedAt = 0;

  async function play(warn: WorldContext['warn']): Promise<void> {
    const world = await createWorld({ ...scene, seed: seeds.integer() }, { ...context, warn }, reservoir.law);
    try {
      const particles = world.points().ids.length;
      while (world.frame + 1 < world.stage.frames && reservoir.seen < PLENTY * count)
        for (const _share of world.stepGradually()) {
          stepped += particles;
          if (stepped + reservoir.seen - pausedAt < WORK_A_PAUSE) continue;
          pausedAt = stepped + reservoir.seen;
          await pause?.(reservoir.samples.length);
        }
    } finally {
      world.dispose();
    }
  }

  for (let take = 0, barren = 0; reservoir.seen < count; take++) {
    const { seen, opening } = reservoir;
    reservoir.opening = '';
    await play(take === 0 ? context.warn : () => {});
    barren = reservoir.seen > seen ? 0 : barren + 1;
    if (barren === MOST_BARREN)
      throw badInput(
        `no two spheres hit each other in ${MOST_BARREN} takes of this length. Lengthen it, or give the particles a "radius", a "temperature" and a smaller box.`,
        { place: 'duration' },
      );
    if (opening && opening === reservoir.opening)
      throw badInput(
        `the scene has ${seen} of the ${count} hits that are wanted, and they are the same with every seed. Lengthen it, or start the particles at random, with a "temperature" or the "gas" generator.`,
        { place: 'duration' },
      );
  }
  return reservoir.samples;
}
