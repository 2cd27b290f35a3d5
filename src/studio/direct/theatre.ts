import { effect, signal } from '@preact/signals';
import { type Object3D, PerspectiveCamera, Plane, Raycaster, Vector2, Vector3 } from 'three';
import type { Vec3 } from '../../core/vector.ts';
import { FIELD_OF_VIEW, homeView, type View } from '../../viewer/framing.ts';
import { loadModel } from '../../viewer/load.ts';
import type { Model } from '../../viewer/model.ts';
import { Orbit } from '../../viewer/orbit.ts';
import { createRenderer, Painter } from '../../viewer/painter.ts';
import type { Clock } from './clock.ts';
import type { Pixel, Project } from './paths.tsx';

/** A stage that is best seen from lower than this, in degrees, is a board that stands up. */
const BOARD_ELEVATION = 12;
const FLOOR = new Plane(new Vector3(0, 1, 0), 0);
const DOWN = new Vector3(0, -1, 0);

/** What a click points at, in the scene's coordinates. */
export interface Sighting {
  eye: Vec3;
  /** On the scenery or the floor. */
  point: Vec3;
  /** The ground on which something that was let go there would land. */
  ground: Vec3;
}

/** From above, or a board from the front. */
function planOf({ azimuth, elevation, fill }: View): View {
  return { azimuth: 90 * Math.round(azimuth / 90), elevation: elevation < BOARD_ELEVATION ? 2 : 89, fill };
}

/** Draws a take's GLB as the viewer does. Unlike the viewer, it says where things are in its picture. */
export class Theatre {
  /** There once a take is on show. It changes whenever the camera moves. */
  readonly project = signal<Project | undefined>(undefined);
  private readonly clock: Clock;
  private readonly camera = new PerspectiveCamera(FIELD_OF_VIEW, 1, 0.05, 200);
  private readonly size = new Vector2(1, 1);
  private kit?: { painter: Painter; orbit: Orbit };
  private model?: Model;
  private isPlan = false;
  private loads = 0;
  private request?: number;

  constructor(clock: Clock) {
    this.clock = clock;
  }

  attach(canvas: HTMLCanvasElement): () => void {
    const renderer = createRenderer(canvas);
    const painter = new Painter(renderer);
    const orbit = new Orbit(this.camera, canvas, { minDistance: 0.02, maxDistance: 60 }, () => this.look());
    this.kit = { painter, orbit };
    const sizes = new ResizeObserver(() => {
      this.size.set(Math.max(1, canvas.clientWidth), Math.max(1, canvas.clientHeight));
      const { x, y } = this.size.clone().multiplyScalar(devicePixelRatio).ceil();
      renderer.setSize(x, y, false);
      painter.resize(x, y);
      this.camera.aspect = x / y;
      this.frame();
    });
    sizes.observe(canvas);
    const stopFollowing = effect(() => {
      this.clock.time.value;
      this.requestDraw();
    });
    return () => {
      stopFollowing();
      sizes.disconnect();
      this.kit = undefined;
      for (const resource of [orbit, this.model, painter, renderer]) resource?.dispose();
    };
  }

  /** Of two that overlap, the later wins. A camera that the user has moved stays where it is. */
  async show(glb: Uint8Array): Promise<void> {
    const load = ++this.loads;
    const model = await loadModel(glb);
    if (load !== this.loads || !this.kit) return model.dispose();
    this.model?.dispose();
    this.model = model;
    this.kit.painter.show(model);
    this.frame();
  }

  view(isPlan: boolean): void {
    this.isPlan = isPlan;
    this.kit?.orbit.reclaim();
    this.frame();
  }

  /** It looks through glass and the `bodies`. What is let go there is `clearance` metres clear of a wall. */
  sight([x, y]: Pixel, bodies: string[], clearance: number): Sighting | undefined {
    const { model, camera, size } = this;
    if (!model) return undefined;
    const isBody = (object: Object3D | null): boolean =>
      object !== null && (bodies.includes(object.userData.name) || isBody(object.parent));
    const scenery = model.solids.filter((solid) => !isBody(solid));
    const caster = new Raycaster();
    caster.layers.enableAll();
    caster.setFromCamera(new Vector2((2 * x) / size.x - 1, 1 - (2 * y) / size.y), camera);
    const hit = caster
      .intersectObjects(scenery, false)
      .find(({ object }) => !scenery.some((solid) => solid === object && solid.material.transparent));
    const point = hit?.point ?? caster.ray.intersectPlane(FLOOR, new Vector3());
    if (!point) return undefined;
    const normal = hit?.face?.normal.clone().transformDirection(hit.object.matrixWorld) ?? FLOOR.normal;
    const clear = point.clone().addScaledVector(normal, clearance * model.root.scale.x);
    caster.set(clear, DOWN);
    const ground = caster.intersectObjects(scenery, false)[0]?.point ?? clear.clone().setY(0);
    const inScene = (seen: Vector3): Vec3 => model.scene.worldToLocal(seen.clone()).toArray();
    return { eye: inScene(camera.position), point: inScene(point), ground: inScene(ground) };
  }

  private frame(): void {
    const { model, kit, camera } = this;
    camera.updateProjectionMatrix();
    if (model) kit?.orbit.frame(model.outline, this.isPlan ? planOf(homeView(model)) : homeView(model));
    this.look();
  }

  private look(): void {
    const { model, kit, camera, size } = this;
    if (!model || !kit) return;
    camera.near = Math.min(0.05, kit.orbit.controls.getDistance() / 4);
    camera.updateProjectionMatrix();
    camera.updateMatrixWorld();
    const toClip = camera.projectionMatrix.clone().multiply(camera.matrixWorldInverse).multiply(model.root.matrix);
    const seen = new Vector3();
    this.project.value = (point) => {
      const { x, y, z } = seen.fromArray(point).applyMatrix4(toClip);
      return Math.abs(z) > 1 ? [Number.NaN, Number.NaN] : [((1 + x) * size.x) / 2, ((1 - y) * size.y) / 2];
    };
    this.requestDraw();
  }

  private requestDraw(): void {
    this.request ??= requestAnimationFrame(() => {
      this.request = undefined;
      if (!this.model || !this.kit) return;
      this.model.pose(this.clock.time.peek());
      this.kit.painter.draw(this.camera, this.kit.orbit.controls.target);
    });
  }
}
