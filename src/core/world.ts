import type * as z from 'zod';
import type { Character } from './character.ts';
import type { Directing } from './directing.ts';
import type { GambolError } from './errors.ts';
import type { Keeper } from './keeper.ts';
import type { ParticleFile } from './particle-file.ts';
import type { CustomPhysics } from './particles.ts';
import type { Probe } from './probe.ts';
import type { SceneEnvelope } from './scene.ts';
import type { Frame, FramePart, ModelPart, NodePose, Points, Stage, TriangleMesh, Volume } from './take.ts';
import type { ModelKind, TrainedModel } from './trained.ts';
import type { Vec3 } from './vector.ts';

/**
 * A running simulation, as a library user sees it.
 *
 * @example
 * while (world.time < 1) await world.advance();
 * const { positions } = world.points();
 */
export interface World {
  /** The index of the current frame, from 0. */
  readonly frame: number;
  /** The current time, in seconds. */
  readonly time: number;
  /** Advances to the next frame. It may go on past the scene's duration. Throws if the world is on the GPU. */
  step(): void;
  /** Does what `step` does, on either device. */
  advance(): Promise<void>;
  /** A copy of the particles' ids, positions and velocities, or of a creature's joints'. Throws if there are none. */
  points(): Points;
  /** The closed surface at this frame. Throws if this world has no surface. */
  surface(): TriangleMesh;
  /** The pose at this frame of each ball, body or bone, in a fixed order. Throws if this world has none. */
  pose(): NodePose[];
  /** Ends the world's threads and lets its memory go. */
  dispose(): void;
}

/** Facts for a report, as JSON. */
export type Facts = Record<string, unknown>;

/** How a world on a GPU is driven. Its work cannot be waited for without letting the event loop turn. */
export interface Remote {
  /** The GPU's name. */
  readonly adapter: string;
  /** Takes the place of the world's own. */
  stepGradually(): AsyncIterable<number>;
  /** Brings the current frame back, to be read or captured. */
  fetch(): Promise<void>;
  /** The current frame, ready to be drawn without being brought back. It needs a browser. */
  draw(): Promise<Volume>;
}

/** A world as the workflows drive it. */
export interface Simulation extends Omit<World, 'advance'> {
  readonly remote?: Remote;
  readonly stage: Stage;
  /** Solver steps taken so far. */
  readonly steps: number;
  /** Does the work of `step`, pausing after each solver step to yield the share of the frame that is done. */
  stepGradually(): Iterable<number>;
  capture(parts: ReadonlySet<FramePart>): Frame;
  /** This kind's fields of the bake report. */
  report(): Facts;
  /** How the take so far fails to do what the scene asks, if it does. It is still played to its end, and written. */
  shortfall?(): GambolError | undefined;
  /**
   * Saves the world, or restores a new one. It may be called wherever `stepGradually` pauses, or between frames if the
   * world is `remote`. A world without it has no checkpoints, and is baked again from the start.
   */
  keepState?(keeper: Keeper): void | Promise<void>;
  /** In the next frame, moves an obstacle towards a position. The world's context must have been `steerable`. */
  steer?(obstacle: number, goal: Vec3): void;
  /** Present if the world can be touched and measured as it runs. */
  probe?(): Promise<Probe>;
}

/** WebGPU, as a platform offers it. */
export interface WebGpu {
  /** @internal The published types must not need the DOM's. */
  api: GPU;
  /** Called as a wait for a software adapter begins. What it returns is called at the end. */
  yieldCpu?(): () => void;
}

/** What a world may ask of its surroundings. It does no I/O of its own. */
export interface WorldContext {
  /** The most threads to use, the calling one included. */
  threads: number;
  /** Bytes of memory that the machine can give, where that is known. */
  memoryLimit?: number;
  /** Finds WebGPU, or rejects with what is missing. */
  gpu?(): Promise<WebGpu>;
  /** Obstacles may be steered as the world runs. */
  steerable?: boolean;
  /** Whether the scene gives this top-level field itself, and does not leave it to its default. */
  gives(field: string): boolean;
  /** Reads a mesh file that the scene names. The parts are in the file's own units, with its node transforms applied. */
  loadModel(file: string): Promise<ModelPart[]>;
  /** Reads any other file that the scene names. Its errors name that file. */
  readFile(file: string): Promise<Uint8Array>;
  /** Reads a file of particles: CSV, or extended XYZ. `frame` counts from 0, or back from the end if negative. */
  loadParticles(file: string, frame?: number): Promise<ParticleFile>;
  /**
   * Reads a model that `train` made, of one of these kinds, and gives what `open` makes of it. Errors, those of `open`
   * too, name that file.
   */
  loadTrained<Opened>(file: string, kinds: ModelKind[], open: (model: TrainedModel) => Opened): Promise<Opened>;
  /** A library user's own code. */
  physics?: CustomPhysics;
  /** Reads the rigged glTF file, or makes the built-in character, that the scene names. */
  loadCharacter(name: string): Promise<Character>;
  /** To be awaited often by a world that simulates before frame 0. It shows progress, and rejects after an interrupt. */
  settling?(done: number, frames: number): Promise<void>;
  /** Tells the user of something that does not stop the run. The message leads with the field or frame. */
  warn(message: string): void;
}

/** All that the rest of Gambol knows of one kind of world. Errors name the field; the caller adds the file. */
export interface WorldKind<Scene extends SceneEnvelope = SceneEnvelope> {
  schema: z.ZodType<Scene>;
  /** Says what was understood from the scene, and makes the checks that `create` makes, without simulating. */
  inspect(scene: Scene, context: WorldContext): Promise<Facts>;
  /** `take` is an index in the takes of the scene's `solution`, if it has one. */
  create(scene: Scene, context: WorldContext, take: number): Promise<Simulation>;
  /**
   * Present if its worlds have `keepState`. Raised whenever a saved state would no longer go on to the bytes of an unbroken
   * run: its layout has changed, or the physics has. test/stored/bakes.test.ts finds that out.
   */
  stateVersion?: number;
  /** Present if `direct` can search this kind. Its worlds then report `goals`, a `Verdict` for each, and `met`. */
  directing?: Directing<Scene>;
}
