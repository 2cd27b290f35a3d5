import type { WebGLRenderer } from 'three';
import { interrupted } from '../../core/errors.ts';
import type { Hand } from '../../core/hand.ts';
import { createRenderer, Painter } from '../../viewer/painter.ts';
import { loadTextures } from '../../viewer/stage-objects.ts';
import { Engine } from '../engine/engine.ts';
import type { CanvasOwner } from '../ui/canvas.tsx';
import { Picture } from './picture/picture.ts';
import type { Moment, Overlay, RunFacts, Script } from './types.ts';
import type { Viewpoint } from './viewpoint.ts';
import type { Shot } from './worker/run.ts';

/** Finer pixels cost more than they show. */
const MOST_PIXEL_RATIO = 2;

/**
 * Runs a world in a worker, and draws it as the viewer would. The camera, the pointer, the clock and the history belong
 * to the bench, so that two of these can share them.
 */
export class LiveSimulation implements CanvasOwner {
  private readonly engine = new Engine('live');
  private screen?: { renderer: WebGLRenderer; painter: Painter; shown?: Picture };
  private picture?: Picture;
  private stops = 0;

  attach(canvas: HTMLCanvasElement): () => void {
    const renderer = createRenderer(canvas);
    const painter = new Painter(renderer);
    painter.resize(canvas.width, canvas.height);
    this.screen = { renderer, painter };
    return () => {
      for (const resource of [this.screen?.shown, painter, renderer]) resource?.dispose();
      this.screen = undefined;
    };
  }

  /** Ends any run, and gives frame 0 of another. */
  async start(script: Script): Promise<{ facts: RunFacts; first: Moment }> {
    this.stop();
    const { stops } = this;
    const { facts, scenery, first } = await this.engine.call('start', script);
    const textures = await loadTextures(scenery.stage);
    if (stops !== this.stops) throw interrupted();
    this.picture = new Picture(scenery, textures);
    this.picture.note(first);
    return { facts, first };
  }

  /** Simulates the next frame. Calls must not overlap. */
  async advance(hand?: Hand): Promise<Moment> {
    const snapshot = await this.engine.call('advance', hand);
    this.picture?.note(snapshot);
    return snapshot;
  }

  /** Draws a moment of this run on the attached canvas, at the size that the canvas has on the page. */
  draw(moment: Moment, viewpoint: Viewpoint, overlay?: Overlay): void {
    const { screen, picture } = this;
    if (!screen || !picture) return;
    const { renderer, painter, shown } = screen;
    const canvas = renderer.domElement;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((side) => Math.ceil(side * ratio) || 1);
    if (width !== canvas.width || height !== canvas.height) {
      renderer.setSize(width, height, false);
      painter.resize(width, height);
    }
    shown?.model.root.removeFromParent();
    picture.pose(moment as Shot, viewpoint.bounds, overlay);
    painter.show(picture.model);
    painter.draw(viewpoint.camera, viewpoint.target);
    picture.arrows.draw(renderer, viewpoint.camera);
    // Only now, so that the shaders that the two share are not compiled again.
    if (shown !== picture) shown?.dispose();
    screen.shown = picture;
  }

  /** Ends the run. Calls under way reject as 'interrupted'. */
  stop(): void {
    this.stops++;
    this.engine.reset();
  }
}
