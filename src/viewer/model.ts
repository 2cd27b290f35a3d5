import {
  type AnimationAction,
  AnimationMixer,
  Box3,
  type BufferGeometry,
  Group,
  LoopOnce,
  type Material,
  Matrix4,
  Mesh,
  MeshPhysicalMaterial,
  type Object3D,
  SkinnedMesh,
  Texture,
  Vector3,
} from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import type { Volume } from '../core/take.ts';
import type { Vec3 } from '../core/vector.ts';
import { type Clip, defaultClip, readClips, timeWithin } from './clips.ts';
import { STANDSTILL, startFrame } from './course.ts';
import { cornersOf, type Subject } from './framing.ts';
import { outlineOfProps } from './props.ts';
import { extremes, movedMeshes, skinPoints } from './skin-points.ts';
import { FRAMING_POINTS, followCreature, measureTake, type Staging, solidOrUnit } from './staging.ts';
import { statedBounds, statedFps, statedView, watchableFps } from './stated.ts';
import type { Particles } from './swarm/particles.ts';

/** Key times are 32-bit floats, which can round up past the exact time of the frame that they start. */
const KEY_ROUNDING = 1 + 2 ** -22;
/** A mesh, a line or a point cloud. */
export type Drawable = Object3D & { geometry: BufferGeometry; material: Material };

const isDrawable = (object: Object3D): object is Drawable => 'geometry' in object && 'material' in object;

/** Water is a clear, tinted volume that bends light less than glass does. */
function isWater(material: Material): material is MeshPhysicalMaterial {
  if (!(material instanceof MeshPhysicalMaterial)) return false;
  return material.transmission > 0 && material.ior < 1.45 && Number.isFinite(material.attenuationDistance);
}

/**
 * A loaded GLB, moved and scaled to stand centred on y = 0 with a half-diagonal of 1. The rest of the viewer works in
 * those units, so a 1 cm tank and a 100 m one look alike.
 *
 * A creature is held there facing +z, as on a treadmill, and the floor moves under it. That looks the same as a camera
 * and a sun that follow it, and loses no precision however far it goes.
 */
export class Model {
  readonly root = new Group();
  /** The file's content, in its own coordinates. */
  readonly scene: Object3D;
  readonly clips: Clip[];
  /** The frame rate that the file states, or 30. */
  readonly fps: number;
  readonly view: Subject['view'];
  /** Whether the file's clips are takes that Gambol made of props. They all have one framing. */
  readonly ofProps: boolean;
  /** Present if Gambol made the file of cloth or hair. */
  readonly cloth?: { loops: boolean };
  readonly particles?: Particles;
  /** The longest side of the file's meshes at rest, in its units. 0 if it has no creature's clip. */
  restSize = 0;
  /** The clip that `pose` plays. */
  clip?: Clip;
  /** The space in which things happen, and points that bound it more closely where they are known. */
  readonly box = new Box3();
  outline: Vector3[] = [];
  /** From the viewer's space to that of the ground, which is in the file's units, for the current pose. */
  readonly toGround = new Matrix4();
  readonly solids: Drawable[] = [];
  readonly water: Drawable[] = [];
  /** If the caller gives one, it is drawn in place of the water, which must be one mesh of `tankGeometry`. */
  volume?: Volume;
  /** The first water material's index of refraction, and its absorption of red, green and blue per unit length. */
  readonly optics = { index: 1.333, absorption: new Vector3() };
  private readonly treadmill = new Group();
  private readonly materials = new Set<Material>();
  private readonly mixer: AnimationMixer;
  private readonly stated?: Box3;
  private readonly stagings = new Map<Clip | undefined, Staging>();
  private creature: Staging['creature'];
  private action?: AnimationAction;
  private onShow = new Set<BufferGeometry>();

  constructor({ scene, animations }: GLTF, particles?: Particles) {
    this.particles = particles;
    this.scene = scene;
    this.treadmill.matrixAutoUpdate = false;
    this.root.add(this.treadmill.add(scene));
    this.mixer = new AnimationMixer(scene);
    this.clips = readClips(animations);
    scene.traverse((object) => {
      if (!isDrawable(object)) return;
      this.materials.add(object.material);
      (object instanceof Mesh && isWater(object.material) ? this.water : this.solids).push(object);
      // The bounds that three.js culls by are those of the first pose.
      object.frustumCulled = false;
    });

    const { fps, bounds, view, deformable } = scene.userData.gambol ?? {};
    this.fps = statedFps(fps);
    this.stated = statedBounds(bounds, Boolean(particles || deformable));
    this.view = statedView(view, particles ? -89 : 2);
    this.ofProps = this.clips.length > 0 && this.clips.every((clip) => clip.ofProps);
    if (this.ofProps && this.stated) {
      scene.updateMatrixWorld(true);
      const staging = { outline: outlineOfProps(scene, this.clips, this.stated), box: this.stated };
      for (const clip of this.clips) this.stagings.set(clip, staging);
    }
    if (deformable && this.stated) this.cloth = { loops: deformable.loops === true };
    const made = this.clips.find((clip) => clip.facts);
    if (made) this.measureAtRest(made);
    this.select(defaultClip(this.clips));
  }

  /** Whether `box` was stated by the file, and so has walls and a floor. */
  get bounded(): boolean {
    return this.stated !== undefined && !this.isCreature;
  }

  /** Whether shadows on the floor need the sun's own map. */
  get hasFineShadows(): boolean {
    return this.ofProps || this.cloth !== undefined;
  }

  /** How much of the file's time is played in a second. */
  get pace(): number {
    return this.particles ? watchableFps(this.fps) / this.fps : 1;
  }

  get isCreature(): boolean {
    return this.creature !== undefined;
  }

  /** Makes `pose` play this clip, and fits the model to it. */
  select(clip: Clip | undefined): void {
    this.start(clip);
    const staging =
      this.stagings.get(clip) ??
      (clip?.facts ? followCreature(this, clip, clip.facts) : measureTake(this, this.stated));
    this.stagings.set(clip, staging);
    this.fit(staging);
  }

  /** Shows the file as a creature at rest, standing on its lowest point. */
  stand(forward: Vec3): void {
    this.start(undefined);
    const points = this.measureAtRest();
    const start = startFrame(forward, [0, solidOrUnit(new Box3().setFromPoints(points)).min.y, 0]);
    const toStart = start.clone().invert();
    const outline = extremes(points.map((point) => point.applyMatrix4(toStart)));
    this.fit({ outline, creature: { start, keyed: STANDSTILL, meant: STANDSTILL } });
  }

  /** Shows a scene that the caller poses: creatures of this size, which face +z and keep within this box. */
  standIn(box: Box3, restSize: number): void {
    this.start(undefined);
    this.restSize = restSize;
    this.fit({ outline: cornersOf(box), creature: { start: new Matrix4(), keyed: STANDSTILL, meant: STANDSTILL } });
  }

  /** Fits the model to another box, for a scene that the caller poses, and that spreads as it goes. */
  refit(box: Box3): void {
    this.fit({ outline: cornersOf(box), box });
  }

  /**
   * Poses everything as it is after `elapsed` seconds, which for a loop may be many cycles. What is scaled to nothing
   * is hidden and leaves the GPU, so a long take costs one frame there.
   */
  pose(elapsed: number): void {
    const time = timeWithin(this.clip, elapsed);
    if (this.action) {
      this.action.time = time * KEY_ROUNDING;
      this.mixer.update(0);
    }
    this.particles?.pose(time);
    if (this.creature) {
      const { start, keyed, meant } = this.creature;
      this.treadmill.matrix.multiplyMatrices(start, keyed(time)).invert();
      this.toGround.copy(this.root.matrix).invert();
      this.toGround.premultiply(meant(this.clip?.facts?.loop ? elapsed : time));
    }
    this.root.traverse((object) => {
      object.visible = object.scale.lengthSq() > 0;
    });
    this.root.updateMatrixWorld(true);
    const shown = new Set(this.visible().map((object) => object.geometry));
    for (const geometry of this.onShow) if (!shown.has(geometry)) geometry.dispose();
    this.onShow = shown;
  }

  /** What the current pose shows. */
  visible(): Drawable[] {
    const found: Drawable[] = [];
    this.root.traverseVisible((object) => {
      if (isDrawable(object)) found.push(object);
    });
    return found;
  }

  dispose(): void {
    this.root.removeFromParent();
    for (const geometry of this.onShow) geometry.dispose();
    for (const solid of this.solids) if (solid instanceof SkinnedMesh) solid.skeleton.dispose();
    for (const material of this.materials) {
      for (const value of Object.values(material)) if (value instanceof Texture) value.dispose();
      material.dispose();
    }
  }

  /** Starts a clip from the rest pose, with world space the same as the file's, to be measured. */
  private start(clip: Clip | undefined): void {
    this.mixer.stopAllAction();
    this.clip = clip;
    this.action = clip && this.mixer.clipAction(clip.animation).setLoop(LoopOnce, 1).play();
    if (this.action) this.action.paused = true;
    this.creature = undefined;
    this.treadmill.matrix.identity();
    this.toGround.identity();
    this.root.position.setScalar(0);
    this.root.scale.setScalar(1);
  }

  /** Sets `restSize`, by the meshes that a clip moves. Returns the points that were measured. */
  private measureAtRest(clip?: Clip): Vector3[] {
    this.pose(0);
    const points = skinPoints(movedMeshes(this.scene, clip?.animation), FRAMING_POINTS);
    this.restSize = Math.max(...solidOrUnit(new Box3().setFromPoints(points)).getSize(new Vector3()));
    return points;
  }

  private fit({ outline, box: given, creature }: Staging): void {
    const box = given ?? solidOrUnit(new Box3().setFromPoints(outline));
    // A creature stands on the ground, even if its feet are above it or sink in.
    if (creature) [box.min.y, box.max.y] = [0, Math.max(box.max.y, 0.01 * this.restSize)];
    const scale = 2 / box.getSize(new Vector3()).length();
    this.root.scale.setScalar(scale);
    box.getCenter(this.root.position).setY(box.min.y).multiplyScalar(-scale);
    this.root.updateMatrix();
    this.box.copy(box).applyMatrix4(this.root.matrix);
    this.outline = (outline.length > 0 ? outline : cornersOf(box)).map((point) =>
      point.clone().setY(Math.max(point.y, box.min.y)).applyMatrix4(this.root.matrix),
    );
    if (creature) this.outline.push(new Vector3());
    this.creature = creature;

    const water = [...this.materials].find(isWater);
    if (water) {
      const depth = water.attenuationDistance * scale;
      this.optics.index = Math.max(water.ior, 1);
      this.optics.absorption.fromArray(water.attenuationColor.toArray().map((c) => -Math.log(c || 1e-4) / depth));
    }
  }
}
