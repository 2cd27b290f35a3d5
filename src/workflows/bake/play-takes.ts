// Plays a scene's takes into its outputs, with one world alive at a time.
import { GambolError, interrupted } from '../../core/errors.ts';
import type { Facts, Simulation } from '../../core/world.ts';
import type { Host } from '../host.ts';
import { createSimulation, type OpenScene } from '../open-scene.ts';
import { pausesOf, trackProgress } from '../progress.ts';
import type { BakeOptions } from '../types.ts';
import type { BakeCheckpoint } from './checkpoint.ts';
import type { OutputSet } from './output-set.ts';

export interface TakeToPlay {
  /** In the takes of the scene's solution. */
  index: number;
  name: string;
}

export interface Played {
  name: string;
  frames: number;
  /** The frames that it would have had if nothing had stopped it. */
  planned: number;
  facts: Facts & { steps: number };
}

interface Session {
  /** The first take, as far as it got, and then those that finished. */
  played: Played[];
  failures: unknown[];
  shortfall?: GambolError;
}

/** Reports how far a take has come, in frames, lets signals be heard, and throws if one has asked for a stop. */
type CheckIn = (done: number) => Promise<void>;

/** Steps through the take from frame `first`, and yields each frame's index once the world is at that frame. */
async function* play(opened: OpenScene, world: Simulation, first: number, checkIn: CheckIn, signal?: AbortSignal) {
  if (first === 0) yield 0;
  for (let frame = Math.max(1, first); frame < world.stage.frames; frame++) {
    await checkIn(frame);
    try {
      if (world.remote) for await (const share of world.remote.stepGradually()) await checkIn(frame + share);
      else for (const share of world.stepGradually()) if (share < 1) await checkIn(frame + share);
    } catch (error) {
      throw signal?.aborted ? error : opened.locate(error);
    }
    yield frame;
  }
}

/** Passes on a warning unless it has been given, if only of another take. `sumUp` says how many takes it was also for. */
function warningsOnce(opened: OpenScene) {
  const earlier = [...opened.warnings];
  const given = new Map<string, { message: string; others: Set<string> }>();
  return {
    sceneFor({ name }: TakeToPlay): OpenScene {
      const warn = (message: string): void => {
        if (earlier.some((old) => old.endsWith(message))) return;
        const gist = message.replace(/takes\[\d+\]/g, '').replaceAll(`"${name}"`, '');
        const first = given.get(gist);
        if (!first) {
          given.set(gist, { message, others: new Set() });
          opened.context.warn(message);
        } else if (first.message !== message) first.others.add(name);
      };
      return { ...opened, context: { ...opened.context, warn } };
    },
    sumUp(): void {
      for (const { message, others } of given.values()) {
        const takes = others.size === 1 ? `the take "${[...others][0]}"` : `${others.size} other takes`;
        if (others.size > 0) opened.context.warn(`${message.split(': ')[0]}: the same goes for ${takes}.`);
      }
    },
  };
}

/**
 * `open` opens the outputs and any checkpoint, for the first take's world. Faults up to the end of a resume are thrown, and
 * later ones are returned. A later take that does not finish is left out, since a game would play it as if it were whole.
 */
export async function playTakes(
  host: Host,
  opened: OpenScene,
  takes: TakeToPlay[],
  outputs: OutputSet,
  { signal, onProgress }: BakeOptions,
  open: (world: Simulation) => Promise<BakeCheckpoint | undefined>,
): Promise<Session> {
  const several = takes.length > 1;
  const progress = trackProgress('simulating', onProgress, several ? 'take' : 'frame');
  const warnings = warningsOnce(opened);
  const session: Session = { played: [], failures: [] };
  const listen = pausesOf(host);

  /** Gives the number of frames that the checkpoint had, which are then in the outputs. */
  const resume = async (checkpoint?: BakeCheckpoint): Promise<number> => {
    const report = trackProgress('resuming', onProgress);
    let frames = 0;
    await checkpoint?.start(outputs.needs ?? [], async (frame, total) => {
      await outputs.write(frame);
      report(++frames, total);
      await listen();
      if (signal?.aborted) throw interrupted();
    });
    return frames;
  };

  const record = async (world: Simulation, at: number, checkpoint?: BakeCheckpoint): Promise<void> => {
    const planned = world.stage.frames;
    const report = (done: number): void =>
      several ? progress(at + done / planned, takes.length) : progress(done, planned);
    const checkIn: CheckIn = async (done) => {
      report(done);
      await listen();
      const stops = signal?.aborted;
      const canSave = !world.remote || Number.isInteger(done);
      if (canSave && (stops || checkpoint?.isDue)) await checkpoint?.save();
      if (stops) throw interrupted();
    };
    let frames = await resume(checkpoint);
    const factsNow = (): Played['facts'] => ({ steps: world.steps, ...world.report() });
    let facts = checkpoint?.facts;
    try {
      if (at > 0) await checkIn(0);
      if (at > 0) await outputs.startTake(world.stage);
      const needs = checkpoint?.parts ?? outputs.needs;
      for await (const frame of play(opened, world, frames, checkIn, signal)) {
        if (needs?.size) await world.remote?.fetch().catch((error) => Promise.reject(opened.locate(error)));
        if (needs) {
          const captured = world.capture(needs);
          await checkpoint?.add(captured);
          await outputs.write(captured);
        }
        frames = frame + 1;
      }
      report(planned);
      if (!facts && checkpoint?.wantsEnd) {
        facts = factsNow();
        await checkpoint.save(facts);
      }
    } finally {
      if (at === 0 || frames === planned) {
        session.played.push({ name: takes[at].name, frames, planned, facts: facts ?? factsNow() });
        session.shortfall ??= world.shortfall?.();
      } else await outputs.dropTake(at);
    }
  };

  for (const [at, take] of takes.entries()) {
    let world: Simulation | undefined;
    try {
      world = await createSimulation(warnings.sceneFor(take), take.index);
      const checkpoint = at === 0 ? await open(world) : undefined;
      if (at === 0 && signal?.aborted) throw interrupted();
      await record(world, at, checkpoint);
    } catch (error) {
      if (session.played.length === 0) throw error;
      session.failures.push(several && !signal?.aborted ? inTake(error, take) : error);
      break;
    } finally {
      world?.dispose();
    }
  }
  warnings.sumUp();
  return session;
}

function inTake(error: unknown, { name }: TakeToPlay): unknown {
  if (!(error instanceof GambolError)) return error;
  const place = [`take "${name}"`, error.place].filter(Boolean).join(', ');
  return new GambolError(error.code, error.detail, { file: error.file, place });
}
