import { badInput } from '../../../core/errors.ts';
import type { Hand } from '../../../core/hand.ts';
import type { Probe, ProbeFacts, Readings } from '../../../core/probe.ts';
import type { Deformation, FramePart, PoseKey, Stage, Volume } from '../../../core/take.ts';
import type { Bounds } from '../../../core/vector.ts';
import type { Simulation } from '../../../core/world.ts';
import { shadeProps } from '../../../formats/glb/props.ts';
import { longestSide } from '../../../geometry/mesh-measure.ts';
import type { ShadedMesh } from '../../../geometry/normals.ts';
import type { Host } from '../../../workflows/host.ts';
import { createSimulation, openScene } from '../../../workflows/open-scene.ts';
import { topsOf } from '../scale.ts';
import type { Moment, RunFacts, Script } from '../types.ts';
import { Paddle } from './paddle.ts';
import { shadeLiquid } from './shade-liquid.ts';

/** After the scene's duration the bounds may grow to this many times their size. What goes further leaves the picture. */
const MOST_SPREAD = 2;

/** What is needed to build the picture. The stage's props have normals. */
export interface Scenery extends Pick<ProbeFacts, 'spacing' | 'sources'> {
  stage: Stage;
  isVolume: boolean;
}

interface Posed extends Moment {
  /** Of the props that move. */
  poses: PoseKey[];
  hiddenProp?: number;
}

export interface Snapshot extends Posed {
  readings: Readings;
  surface?: ShadedMesh;
  deformation?: Deformation;
}

/** A frame from the CPU, or from the GPU, where nothing is read. */
export type Shot = Snapshot | (Posed & { readings?: undefined; volume: Volume });

const bytesIn = (arrays: object = {}): number =>
  Object.values(arrays).reduce((total, array) => total + (array?.byteLength ?? 0), 0);

/** A world that is stepped on request, for as long as it is asked. */
export class Run {
  private readonly world: Simulation;
  private readonly probe: Probe;
  private readonly warnings: string[];
  private readonly parts = new Set<FramePart>();
  private readonly hits = { count: 0, error: 0 };
  private readonly paddle?: Paddle;
  private bounds: Bounds;
  private largest = 0;

  private constructor(world: Simulation, probe: Probe, warnings: string[], paddle?: Paddle) {
    const { surface, deformable, swarm, hasHitErrors, bounds } = world.stage;
    this.world = world;
    this.probe = probe;
    this.warnings = warnings;
    this.paddle = paddle;
    this.bounds = bounds;
    if (surface) this.parts.add('surface');
    if (deformable) this.parts.add('deformation');
    // A swarm's bounds follow its points only as they are captured.
    if (swarm) this.parts.add('points');
    if (hasHitErrors) this.parts.add('hitErrors');
  }

  static async open(host: Host, { scene, files, hasPaddle }: Script): Promise<Run> {
    const opened = await openScene(host, scene, { files, onWarning() {} });
    const paddle = hasPaddle ? new Paddle(opened) : undefined;
    const world = await createSimulation(paddle?.opened ?? opened);
    if (!world.probe) throw badInput(`"${scene.kind}" does not run live. Bake it.`, { place: 'kind' });
    return new Run(world, await world.probe(), opened.warnings, paddle);
  }

  facts(): RunFacts {
    const { fps, view, swarm, surface } = this.world.stage;
    const { tools, legends, units, size } = this.probe.facts;
    const setting = swarm ? (swarm.dimensions === 2 ? 'plane' : 'space') : 'floor';
    const device = surface && (this.world.remote ? `GPU: ${this.world.remote.adapter}` : 'CPU');
    return {
      tools: surface ? [...tools, 'push'] : tools,
      legends,
      units,
      size,
      fps,
      view,
      setting,
      cell: swarm?.cell,
      device,
    };
  }

  scenery(): Scenery {
    const { stage } = this.world;
    const { spacing, sources } = this.probe.facts;
    return {
      stage: { ...stage, props: shadeProps(stage.props) },
      spacing,
      sources,
      isVolume: Boolean(this.world.remote),
    };
  }

  advance(hand?: Hand): Snapshot {
    const began = performance.now();
    this.paddle?.follow(this.world, hand);
    this.probe.advance(hand);
    return this.snapshot(performance.now() - began);
  }

  /** The next frame or, with `isFirst`, frame 0, on whichever device the world is. */
  async shoot(hand?: Hand, isFirst = false): Promise<Shot> {
    const { world, paddle } = this;
    if (!world.remote) return isFirst ? this.snapshot() : this.advance(hand);
    const began = performance.now();
    if (!isFirst) {
      paddle?.follow(world, hand);
      for await (const _share of world.remote.stepGradually());
    }
    const milliseconds = performance.now() - began;
    const volume = await world.remote.draw();
    const { poses } = world.capture(new Set());
    const bytes = 4 * volume.image.width * volume.image.height;
    const [warnings, hiddenProp] = [[...this.warnings], paddle?.hiddenIn(world, poses)];
    return { frame: world.frame, milliseconds, bytes, bounds: this.bounds, warnings, volume, poses, hiddenProp };
  }

  snapshot(milliseconds = 0): Snapshot {
    const { world, hits } = this;
    const { surface: mesh, deformation, poses, hitErrors = [] } = world.capture(this.parts);
    const surface = mesh && shadeLiquid(mesh, world.stage.bounds);
    const readings = this.probe.read();
    for (const { velocityError } of hitErrors) hits.error += velocityError;
    hits.count += hitErrors.length;
    return {
      frame: world.frame,
      milliseconds,
      bytes: bytesIn(surface) + bytesIn(deformation) + bytesIn(readings),
      bounds: this.followBounds(),
      warnings: [...this.warnings],
      readings,
      tops: topsOf(readings),
      residual: surface && (world.report().pressure as { meanResidual: number }).meanResidual,
      hitError: hits.count > 0 ? hits.error / hits.count : undefined,
      surface,
      deformation,
      poses,
      hiddenProp: this.paddle?.hiddenIn(world, poses),
    };
  }

  private followBounds(): Bounds {
    const { frame, stage } = this.world;
    if (frame < stage.frames) this.largest = MOST_SPREAD * longestSide(stage.bounds);
    if (longestSide(stage.bounds) <= this.largest) this.bounds = stage.bounds;
    return this.bounds;
  }
}
