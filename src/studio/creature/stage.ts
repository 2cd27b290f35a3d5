import { type Box3, type Group, type Matrix4, PerspectiveCamera, Raycaster, Vector2, type WebGLRenderer } from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import { FIELD_OF_VIEW, homeView, type View } from '../../viewer/framing.ts';
import { Model } from '../../viewer/model.ts';
import { Orbit } from '../../viewer/orbit.ts';
import { createRenderer, Painter } from '../../viewer/painter.ts';

/** What is on a stage. Its creatures face +z. */
export interface Cast {
  group: Group;
  box: Box3;
  /** The size of one creature, to which the floor's tiles are cut. */
  size: number;
  view?: Partial<View>;
  /** Called before each picture. It may give how far the floor has gone by under the cast. */
  pose(): Matrix4 | undefined;
}

/** The viewer's floor, light and camera, for things that the caller poses. It draws only when it is asked to. */
export class Stage {
  private readonly canvas: HTMLCanvasElement;
  private readonly renderer: WebGLRenderer;
  private readonly painter: Painter;
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.02, 200);
  private readonly orbit: Orbit;
  private readonly sizes = new ResizeObserver(() => this.resize());
  /** These are kept until their successor has been drawn, so that the shaders they share are not compiled again. */
  private readonly leaving: Model[] = [];
  private model?: Model;
  private cast?: Cast;
  private request?: number;

  constructor(canvas: HTMLCanvasElement) {
    this.canvas = canvas;
    this.renderer = createRenderer(canvas);
    this.painter = new Painter(this.renderer);
    this.orbit = new Orbit(this.camera, canvas, { minDistance: 0.2, maxDistance: 30 }, () => this.requestDraw());
    this.sizes.observe(canvas);
  }

  /** Unless it is to `reframe`, a camera that the user has moved stays where it is. */
  show(cast: Cast, reframe = false): void {
    const { group, box, size } = cast;
    const earlier = this.model;
    // Stated bounds spare the model from measuring every vertex.
    group.userData.gambol = { bounds: { min: box.min.toArray(), max: box.max.toArray() } };
    this.model = new Model({ scene: group, animations: [] } as unknown as GLTF);
    this.model.standIn(box, size);
    this.cast = cast;
    if (reframe) this.orbit.reclaim();
    if (earlier) this.leaving.push(earlier);
    earlier?.root.removeFromParent();
    this.painter.show(this.model);
    this.frame();
  }

  /** The ray through the point of a pointer's event. */
  rayAt({ offsetX, offsetY }: MouseEvent): Raycaster {
    const { clientWidth, clientHeight } = this.canvas;
    const ray = new Raycaster();
    ray.layers.enableAll();
    ray.setFromCamera(new Vector2((2 * offsetX) / clientWidth - 1, 1 - (2 * offsetY) / clientHeight), this.camera);
    return ray;
  }

  requestDraw(): void {
    this.request ??= requestAnimationFrame(() => {
      this.request = undefined;
      const { model } = this;
      const travelled = this.cast?.pose();
      model?.pose(0);
      if (travelled) model?.toGround.premultiply(travelled);
      this.painter.draw(this.camera, this.orbit.controls.target);
      for (const earlier of this.leaving.splice(0)) earlier.dispose();
    });
  }

  dispose(): void {
    if (this.request !== undefined) cancelAnimationFrame(this.request);
    this.sizes.disconnect();
    for (const resource of [this.orbit, ...this.leaving, this.model, this.painter, this.renderer]) resource?.dispose();
  }

  private resize(): void {
    const { clientWidth, clientHeight } = this.canvas;
    const [width, height] = [clientWidth, clientHeight].map((side) => Math.max(1, Math.round(side * devicePixelRatio)));
    this.renderer.setSize(width, height, false);
    this.painter.resize(width, height);
    this.camera.aspect = width / height;
    this.camera.updateProjectionMatrix();
    this.frame();
  }

  private frame(): void {
    const { model } = this;
    if (model) this.orbit.frame(model.outline, { ...homeView(model), ...this.cast?.view });
    this.requestDraw();
  }
}
