import { badInput, GambolError, locate } from './errors.ts';
import type { Frame, FramePart, NodePose, Points, Stage, TriangleMesh } from './take.ts';
import type { Facts, Simulation } from './world.ts';

/**
 * What every kind of world does alike: it counts frames, says in which frame it failed, and refuses to be used after
 * that or after `dispose`. `Running` is what `dispose` lets go of, such as the solver and its threads.
 */
export abstract class BaseWorld<Running extends object> implements Simulation {
  abstract readonly stage: Stage;
  frame = 0;
  steps = 0;
  /** Why the world can no longer be used: it has been disposed of, or it stopped part of the way through a frame. */
  protected fault?: unknown;
  private running?: Running;

  constructor(running: Running) {
    this.running = running;
  }

  /**
   * Takes the solver's steps from this frame to the next, and counts them in `steps`. Between two of them it yields the
   * share of the frame that is done, which lets progress, interrupts and checkpoints through. A world that
   * was restored from one of those is called afresh, and must take only the steps that are left.
   */
  protected abstract stepToNextFrame(running: Running): Iterable<number>;

  abstract capture(parts: ReadonlySet<FramePart>): Frame;

  abstract report(): Facts;

  /** Ends the threads, and frees whatever the garbage collector cannot. */
  protected release?(running: Running): void;

  /** Called when `frame` has just become the next one. */
  protected frameReached?(running: Running): void;

  get time(): number {
    return this.frame / this.stage.fps;
  }

  /** The time of the next frame. */
  protected get nextTime(): number {
    return (this.frame + 1) / this.stage.fps;
  }

  step(): void {
    for (const _share of this.stepGradually());
  }

  *stepGradually(): Iterable<number> {
    const running = this.usable();
    try {
      yield* this.stepToNextFrame(running);
    } catch (error) {
      const isPlaced = error instanceof GambolError && error.place !== undefined;
      this.fault = isPlaced ? error : locate(error, { place: `frame ${this.frame + 1}` });
      throw this.fault;
    }
    this.frame++;
    this.frameReached?.(running);
    yield 1;
  }

  points(): Points {
    throw badInput('this world has no particles. Read surface() or pose().', { place: 'kind' });
  }

  surface(): TriangleMesh {
    throw badInput('this world has no surface that changes shape. Read points() or pose().', { place: 'kind' });
  }

  pose(): NodePose[] {
    throw badInput('this world has no skeleton or bodies to pose. Read points().', { place: 'kind' });
  }

  dispose(): void {
    if (this.running) this.release?.(this.running);
    this.running = undefined;
    this.fault = new GambolError('failed', 'this world has been disposed of. Create another.');
  }

  /** Throws if the world has failed, or has been disposed of. */
  usable(): Running {
    if (this.fault || !this.running) throw this.fault;
    return this.running;
  }

  /** As `usable`, but for a report, which is wanted after a failure too. */
  protected undisposed(): Running {
    if (!this.running) throw this.fault;
    return this.running;
  }
}
