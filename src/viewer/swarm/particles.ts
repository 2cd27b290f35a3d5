// A file's particles, in either of its forms, as one set of sprites. Lengths are in the file's units.
import {
  type AnimationClip,
  BufferAttribute,
  BufferGeometry,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  type LineSegments,
  Mesh,
  type MeshStandardMaterial,
  type Object3D,
  PlaneGeometry,
  Points,
  type ShaderMaterial,
} from 'three';
import type { GLTF } from 'three/addons/loaders/GLTFLoader.js';
import type { Swarm } from '../../core/take.ts';
import { type Layout, layoutOf } from '../../player/layout.ts';
import { ParticlePlayer } from '../../player/player.ts';
import { dressAsSprites } from '../../player/sprites.ts';
import { Layer } from '../layers.ts';
import { createGround, createShadows, hasGround } from './ground.ts';
import { cellEdges, Springs, Trails } from './lines.ts';

/** More trails than this would hide each other. */
export const MOST_TRAILS = 32;
const MOST_SHADOWS = 3000;
/** More particles than this are points, which cost less than squares. */
const MOST_SQUARES = { spheres: 3000, stars: 500 };

/** A square for each particle. The geometry shares the arrays. */
function squaresOf(centres: Float32Array, radii: Float32Array): InstancedBufferGeometry {
  const { index, attributes } = new PlaneGeometry(2, 2);
  const geometry = new InstancedBufferGeometry().setIndex(index).setAttribute('position', attributes.position);
  geometry.setAttribute('centre', new InstancedBufferAttribute(centres, 3));
  geometry.setAttribute('_radius', new InstancedBufferAttribute(radii, 1));
  geometry.instanceCount = radii.length;
  return geometry;
}

/** Sprites in place of the nodes' meshes, which a software renderer would be slow to draw. */
function spritesFor(nodes: Object3D[], look: Layout['look']): Mesh {
  const radii = Float32Array.from(nodes, ({ scale }) => scale.x);
  const colors = nodes.flatMap((node) => ((node as Mesh).material as MeshStandardMaterial).color.toArray());
  const sprites = new Mesh(squaresOf(new Float32Array(3 * nodes.length), radii));
  sprites.geometry.setAttribute('color', new InstancedBufferAttribute(new Float32Array(colors), 3));
  for (const node of nodes) node.layers.disableAll();
  dressAsSprites(sprites, look);
  return sprites;
}

/** Sprites whose positions and colours the caller sets. They have a copy of the colours. */
function looseSprites({ radii, colors, look }: Pick<Swarm, 'radii' | 'colors' | 'look'>): Points | Mesh {
  const centres = new Float32Array(3 * radii.length);
  const areFew = radii.length <= MOST_SQUARES[look];
  const sprites = areFew
    ? new Mesh(squaresOf(centres, radii))
    : new Points(
        new BufferGeometry()
          .setAttribute('position', new BufferAttribute(centres, 3))
          .setAttribute('_radius', new BufferAttribute(radii, 1)),
      );
  sprites.geometry.setAttribute('color', new (areFew ? InstancedBufferAttribute : BufferAttribute)(colors.slice(), 3));
  dressAsSprites(sprites, look);
  return sprites;
}

/** What moves the sprites: a player, the nodes of a clip, or else the caller. */
interface Source {
  sprites: Points | Mesh;
  player?: ParticlePlayer;
  nodes?: Object3D[];
  clip?: AnimationClip;
  links?: ArrayLike<number>;
}

export class Particles {
  readonly layout: Layout;
  readonly sprites: Points | Mesh;
  /** Where they are in the current pose. */
  readonly positions: BufferAttribute;
  readonly radii: ArrayLike<number>;
  /** The file's own objects for them, and all that is drawn in their place. */
  readonly parts: Set<Object3D>;
  private readonly nodes: Object3D[];
  private readonly player?: ParticlePlayer;
  private readonly shadows?: Mesh;
  private readonly lines: { object: LineSegments; pose?(time: number): void }[] = [];

  private constructor(scene: Object3D, layout: Layout, { sprites, player, nodes = [], clip, links }: Source) {
    const { count, look, cell, dimensions } = layout;
    this.layout = layout;
    this.player = player;
    this.nodes = nodes;
    this.sprites = sprites;
    const { centre, position, color, _radius } = this.sprites.geometry.attributes as Record<string, BufferAttribute>;
    this.positions = centre ?? position;
    this.radii = _radius.array;
    if (cell) this.lines.push({ object: cellEdges(cell, dimensions) });
    if (links) this.lines.push(new Springs(this.positions.array, links, cell));
    else if (clip && count <= MOST_TRAILS && !cell?.periodic.includes(true))
      this.lines.push(new Trails(this.nodes, color.array, clip));
    const dressing: Object3D[] = this.lines.map(({ object }) => object);
    if (cell && dimensions === 3 && look === 'spheres' && hasGround(cell, scene.userData.gambol.bounds?.min?.[1])) {
      if (count <= MOST_SHADOWS)
        this.shadows = createShadows(
          cell,
          squaresOf(this.positions.array as Float32Array, _radius.array as Float32Array),
        );
      dressing.push(createGround(cell), ...(this.shadows ? [this.shadows] : []));
    }
    this.sprites.layers.set(look === 'stars' ? Layer.clear : Layer.opaque);
    for (const object of dressing) object.layers.set(Layer.dressing);
    scene.add(this.sprites, ...dressing);
    this.parts = new Set([...this.nodes, this.sprites, ...dressing]);
  }

  /** Nothing, unless Gambol made the file of particles. */
  static async of(gltf: GLTF): Promise<Particles | undefined> {
    const layout = layoutOf(gltf.scene);
    if (!layout) return undefined;
    const player = layout.motion && (await ParticlePlayer.attach(gltf));
    const links = layout.links === undefined ? undefined : await gltf.parser.getDependency('accessor', layout.links);
    const { scene, animations } = gltf;
    if (player?.points) return new Particles(scene, layout, { sprites: player.points, player, links: links?.array });
    const nodes = scene.children.slice(layout.node, layout.node + layout.count);
    const sprites = spritesFor(nodes, layout.look);
    return new Particles(scene, layout, { sprites, nodes, clip: animations[0], links: links?.array });
  }

  /** Adds to a scene particles that the caller moves, by writing to `positions` before each `pose`. */
  static loose(scene: Object3D, swarm: Swarm): Particles {
    const { count, look, dimensions, cell, links } = swarm;
    const layout = { version: 1, node: 0, count, look, dimensions, cell };
    return new Particles(scene, layout, { sprites: looseSprites(swarm), links });
  }

  get material(): ShaderMaterial {
    return this.sprites.material as ShaderMaterial;
  }

  get hasTrails(): boolean {
    return this.lines.some((lines) => lines instanceof Trails);
  }

  /** Any nodes must have been posed. */
  pose(time: number): void {
    this.player?.setTime(time);
    for (const [at, { position }] of this.nodes.entries()) position.toArray(this.positions.array, 3 * at);
    this.positions.needsUpdate = true;
    if (this.shadows) this.shadows.geometry.attributes.centre.needsUpdate = true;
    for (const lines of this.lines) lines.pose?.(time);
  }
}
