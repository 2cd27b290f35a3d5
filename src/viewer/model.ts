import {
  type AnimationAction,
  AnimationMixer,
  Box3,
  type BufferGeometry,
  Group,
  LoopOnce,
  type Material,
  Mesh,
  MeshPhysicalMaterial,
  type Object3D,
  SkinnedMesh,
  Texture,
  Vector3,
} from 'three';
import { type GLTF, GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import { badInput } from '../core/errors.ts';

/** Key times are 32-bit floats, which can round up past the exact time of the frame that they start. */
const KEY_ROUNDING = 1 + 2 ** -22;
/** How many poses are measured to frame a file that does not state its bounds. */
const FRAMING_POSES = 24;

/** A mesh, a line or a point cloud. */
export type Drawable = Object3D & { geometry: BufferGeometry; material: Material };

const isDrawable = (object: Object3D): object is Drawable => 'geometry' in object && 'material' in object;

/** Water is a clear, tinted volume that bends light less than glass does. */
function isWater(material: Material): material is MeshPhysicalMaterial {
  if (!(material instanceof MeshPhysicalMaterial)) return false;
  return material.transmission > 0 && material.ior < 1.45 && Number.isFinite(material.attenuationDistance);
}

/** Any program may have written the extras, so bounds that make no box are ignored. */
function statedBounds(bounds: { min?: unknown; max?: unknown } | undefined): Box3 | undefined {
  const [min, max] = [bounds?.min, bounds?.max].map((point) =>
    Array.isArray(point) && point.length === 3 && point.every(Number.isFinite) ? new Vector3(...point) : undefined,
  );
  return min && max && min.x < max.x && min.y < max.y && min.z < max.z ? new Box3(min, max) : undefined;
}

/**
 * A loaded GLB, moved and scaled to stand centred on y = 0 with a half-diagonal of 1. The rest of the viewer works in
 * those units, so a 1 cm tank and a 100 m one look alike.
 */
export class Model {
  readonly root = new Group();
  readonly duration: number;
  readonly fps?: number;
  /** The space in which things happen. */
  readonly box: Box3;
  /** Whether `box` was stated by the file, and so has walls and a floor. */
  readonly bounded: boolean;
  readonly solids: Drawable[] = [];
  readonly water: Drawable[] = [];
  /** The first water material's index of refraction, and its absorption of red, green and blue per unit length. */
  readonly optics = { index: 1.333, absorption: new Vector3() };
  private readonly materials = new Set<Material>();
  private readonly action?: AnimationAction;
  private onShow = new Set<BufferGeometry>();

  constructor({ scene, animations: [clip] }: GLTF) {
    this.root.add(scene);
    this.duration = Math.max(clip?.duration ?? 0, 0);
    if (clip) {
      this.action = new AnimationMixer(scene).clipAction(clip).setLoop(LoopOnce, 1).play();
      this.action.paused = true;
    }
    scene.traverse((object) => {
      if (!isDrawable(object)) return;
      this.materials.add(object.material);
      (object instanceof Mesh && isWater(object.material) ? this.water : this.solids).push(object);
      // The bounds that three.js culls by are those of the first pose.
      object.frustumCulled = false;
    });

    const { fps, bounds } = scene.userData.gambol ?? {};
    if (Number.isFinite(fps) && fps > 0) this.fps = fps;
    const stated = statedBounds(bounds);
    this.bounded = stated !== undefined;
    this.box = stated ?? this.measure();

    const scale = 2 / this.box.getSize(new Vector3()).length();
    this.root.scale.setScalar(scale);
    this.box.getCenter(this.root.position).setY(this.box.min.y).multiplyScalar(-scale);
    this.root.updateMatrix();
    this.box.applyMatrix4(this.root.matrix);

    const water = [...this.materials].find(isWater);
    if (water) {
      const depth = water.attenuationDistance * scale;
      this.optics.index = Math.max(water.ior, 1);
      this.optics.absorption.fromArray(water.attenuationColor.toArray().map((c) => -Math.log(c || 1e-4) / depth));
    }
  }

  /** Poses everything. What is scaled to nothing is hidden and leaves the GPU, so a long take costs one frame there. */
  pose(time: number): void {
    if (this.action) {
      this.action.time = time * KEY_ROUNDING;
      this.action.getMixer().update(0);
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

  /** The box around everything that the animation visits. */
  private measure(): Box3 {
    const box = new Box3();
    const poses = this.duration > 0 ? FRAMING_POSES : 0;
    for (let sample = 0; sample <= poses; sample++) {
      this.pose((this.duration * sample) / FRAMING_POSES);
      for (const object of this.visible()) box.expandByObject(object, true);
    }
    const diagonal = box.getSize(new Vector3()).length();
    return diagonal > 0 && Number.isFinite(diagonal) ? box : new Box3(new Vector3(), new Vector3(1, 1, 1));
  }
}

/** The loader reads a whole `ArrayBuffer`, so only a view of part of one is copied. */
function wholeBuffer(bytes: ArrayBuffer | Uint8Array): ArrayBuffer {
  if (bytes instanceof ArrayBuffer) return bytes;
  const { buffer } = bytes;
  return buffer instanceof ArrayBuffer && buffer.byteLength === bytes.length ? buffer : new Uint8Array(bytes).buffer;
}

export async function loadModel(source: string | URL | ArrayBuffer | Uint8Array): Promise<Model> {
  const isUrl = typeof source === 'string' || source instanceof URL;
  const loader = new GLTFLoader();
  try {
    const gltf = await (isUrl ? loader.loadAsync(String(source)) : loader.parseAsync(wholeBuffer(source), ''));
    if (!gltf.scene) throw new Error('it has no scene');
    return new Model(gltf);
  } catch (error) {
    const cause = (error instanceof Error ? error.message : String(error)).replace(/^THREE\.\w+: |\.$/g, '');
    throw badInput(`the file cannot be played (${cause}). Give a whole GLB, without Draco, meshopt or KTX2.`, {
      file: isUrl ? String(source) : undefined,
    });
  }
}
