import { Group, Mesh, type MeshPhysicalMaterial, type Object3D, Texture, type Vector3Like } from 'three';
import { badInput } from '../core/errors.ts';
import type { Stage, Volume } from '../core/take.ts';
import type { Vec3 } from '../core/vector.ts';
import { geometryOf, materialOf, placeProp, propOf, type Textures } from '../viewer/stage-objects.ts';
import { tankGeometry, VolumeInputs } from '../viewer/volume/march.ts';
import type { Link } from './link.ts';
import { drawByMarching } from './march-material.ts';
import type { Facts, Glimpse } from './messages.ts';

/** A liquid that has fallen behind the clock catches up by no more than this, and otherwise plays slowly. */
const MOST_FRAMES_AT_ONCE = 2;

/**
 * A liquid that is simulated as it is shown. Its tank runs from the object's origin to the scene's `size`, and its
 * children are the water and the visible obstacles, by their names.
 *
 * @example
 * const liquid = await createLiquid('wave-tank');
 * liquid.moveObstacle(0, [0.5, 0.2, 0.5]);
 */
export class LiveLiquid extends Group {
  /** Where it is simulated. */
  readonly device: 'gpu' | 'cpu';
  /** The GPU's name, if one is used. */
  readonly adapter?: string;
  /** The water's look, which is yours to change. Its `thickness` is the most that a ray is bent and tinted through. */
  readonly material: MeshPhysicalMaterial;
  readonly #link: Link;
  readonly #facts: Facts;
  readonly #water: Mesh;
  readonly #props: Object3D[];
  readonly #goals = new Map<number, Vec3>();
  readonly #inputs = new VolumeInputs();
  #time = 0;
  #volume?: Volume;
  #stopMarching?: () => void;
  #needsMesh = false;
  /** Frames that the clock has asked for. */
  #owed = 0;
  #work?: Promise<void>;
  #hasEnded = false;

  /** @internal */
  constructor(link: Link, facts: Facts, first: Glimpse, textures: Textures) {
    super();
    const { surface, props, bounds } = facts.stage;
    this.#link = link;
    this.#facts = facts;
    this.device = facts.adapter ? 'gpu' : 'cpu';
    this.adapter = facts.adapter;
    const { name, material } = surface as NonNullable<Stage['surface']>;
    this.material = materialOf(material) as MeshPhysicalMaterial;
    this.material.setValues({ roughness: material.roughness, thickness: Math.max(...bounds.max) / 5 });
    this.#water = Object.assign(new Mesh(tankGeometry(bounds.max), this.material), { name });
    if (first.volume) this.#stopMarching = drawByMarching(this.material, this.#inputs);
    this.#water.onBeforeRender = (renderer) => {
      if (!this.#volume) return;
      // three.js's WebGPU renderer takes no GLSL, and would show the whole tank as glass until the mesh comes.
      this.#needsMesh ||= !('isWebGLRenderer' in renderer);
      if (this.#needsMesh) this.#water.geometry.setDrawRange(0, 0);
      else this.#inputs.place(this.#water);
    };
    this.#props = props.map((prop) => propOf(prop, textures));
    this.add(this.#water, ...this.#props);
    this.#show(first);
  }

  /** Of the frame on show, in seconds. */
  get time(): number {
    return this.#time;
  }

  /**
   * Lets this many seconds pass. Call it before each render, and do not wait for it: the liquid shows its newest frame.
   * The promise resolves when the frames under way are on show. It rejects, once, if the simulation fails.
   */
  update(seconds: number): Promise<void> {
    if (this.#hasEnded) return Promise.resolve();
    this.#owed = Math.min(this.#owed + (Math.max(0, seconds) || 0) * this.#facts.stage.fps, MOST_FRAMES_AT_ONCE);
    if (this.#work) return this.#work;
    // Rounded, so that a display at the scene's own rate gets one frame each time, however its clock jitters.
    const frames = Math.round(this.#owed);
    if (frames < 1 && !(this.#needsMesh && this.#volume)) return Promise.resolve();
    this.#owed -= frames;
    const work = this.#advance(frames);
    this.#work = work.catch(() => {});
    return work.then();
  }

  /**
   * Sends an obstacle, by its name or its index, towards a position in the tank's own metres. It goes no faster than a
   * hand would, keeps its rotation, and leaves its keyframes for good.
   */
  moveObstacle(obstacle: string | number, position: Vector3Like | readonly [number, number, number]): void {
    const names = this.#facts.obstacles;
    const index = typeof obstacle === 'number' ? obstacle : names.indexOf(obstacle);
    if (!(index in names)) {
      const fix =
        names.length > 0 ? `It has ${names.map((name) => `"${name}"`).join(', ')}.` : 'Add one to "obstacles".';
      throw badInput(`the scene has no obstacle ${JSON.stringify(obstacle)}. ${fix}`);
    }
    const given = Object(position);
    const goal: Vec3 = 'x' in given ? [given.x, given.y, given.z] : [given[0], given[1], given[2]];
    if (!goal.every(Number.isFinite))
      throw badInput(`${JSON.stringify(position)} is not a position. Give a Vector3, or three numbers as [x, y, z].`);
    this.#goals.set(index, goal);
  }

  /** Ends the simulation, takes the liquid out of its scene, and frees what it holds. */
  override dispose(): void {
    super.dispose();
    this.#hasEnded = true;
    this.#link.close();
    this.removeFromParent();
    this.#inputs.dispose();
    this.#volume?.image.close();
    for (const part of [this.#water, ...this.#props.flatMap(({ children }) => children)]) {
      if (!(part instanceof Mesh)) continue;
      part.geometry.dispose();
      if (part.material.map instanceof Texture) part.material.map.dispose();
      part.material.dispose();
    }
  }

  async #advance(frames: number): Promise<void> {
    try {
      const reply = await this.#link.ask({ step: { frames, goals: [...this.#goals], needsMesh: this.#needsMesh } });
      if (reply) this.#show(reply.glimpse);
    } catch (error) {
      this.#hasEnded = true;
      this.#link.close();
      throw error;
    } finally {
      this.#work = undefined;
    }
  }

  #show({ time, volume, surface, poses }: Glimpse): void {
    this.#time = time;
    this.#volume?.image.close();
    this.#volume = volume;
    if (volume) this.#inputs.show(volume);
    if (surface) {
      this.#stopMarching?.();
      this.#stopMarching = undefined;
      this.#water.geometry.dispose();
      this.#water.geometry = geometryOf(surface);
    }
    for (const key of poses) placeProp(this.#props[key.prop], key);
  }
}
