// A take is a `Stage`, which holds what never changes, and then a stream of `Frame`s. Writers and the viewer know
// these shapes and nothing of any solver. All lengths are in metres, with Y up.
import type { CharacterFile } from './character.ts';
import type { ClipFacts } from './rig.ts';
import type { Bounds, Pose, Vec3 } from './vector.ts';

/**
 * Triangles, anticlockwise when seen from outside.
 *
 * @example
 * const triangles = world.surface().indices.length / 3;
 */
export interface TriangleMesh {
  /** x, y, z for each vertex. */
  positions: Float32Array;
  /** Three vertices for each triangle. */
  indices: Uint32Array;
}

/** How something looks, in glTF's terms. */
export interface Material {
  name: string;
  /** Linear red, green, blue and opacity. */
  color: [number, number, number, number];
  roughness: number;
  metallic?: number;
  /** A PNG or JPEG that multiplies `color`. */
  texture?: { mimeType: string; bytes: Uint8Array };
  /** Present for a clear body such as water. White light becomes `tint` after `tintDistance` metres inside it. */
  refraction?: { index: number; tint: [number, number, number]; tintDistance: number };
}

/** A piece of a model with one material. */
export interface ModelPart extends TriangleMesh {
  /** x, y, z for each vertex. Without them the part is shaded from its triangles, with creases kept sharp. */
  normals?: Float32Array;
  /** u, v for each vertex, for the material's texture. */
  uvs?: Float32Array;
  material?: Material;
}

/** A rigid thing that appears in the take, such as an obstacle. */
export interface Prop {
  name: string;
  /** In the prop's own frame. */
  parts: ModelPart[];
  /** Where it is at time 0. */
  pose: Pose;
}

/** The parts of a frame that cost time to capture, and so are captured only when asked for. */
export type FramePart = 'surface' | 'points' | 'skeleton' | 'deformation' | 'measures' | 'hitErrors';

/** A character whose own file is animated. Unlike the rest of a take, it keeps that file's units. */
export interface Performer {
  file: CharacterFile;
  /** The nodes that move, in the order of `Frame.skeleton`, each with its translation at rest. */
  nodes: { node: number; rest: Vec3 }[];
  clip: { name: string; facts: ClipFacts };
}

/** A box that may be skewed, and may repeat along each of its edges. */
export interface PeriodicCell {
  origin: Vec3;
  /** Its three edges from the origin. In two dimensions the third is [0, 0, 1]. */
  vectors: [Vec3, Vec3, Vec3];
  periodic: [boolean, boolean, boolean];
}

/** How a take's points are shown. They are the same ones in every frame, with ids from 0. */
export interface Swarm {
  count: number;
  /** In two dimensions they lie in the XY plane. */
  dimensions: 2 | 3;
  /** `spheres` are solid. `stars` glow on a dark sky, and their light adds up. */
  look: 'spheres' | 'stars';
  /** As drawn, and so above 0. */
  radii: Float32Array;
  /** As simulated, and so 0 for a point. */
  trueRadii?: Float64Array;
  /** Linear red, green and blue for each. */
  colors: Float32Array;
  masses: Float64Array;
  /** Indices in `speciesNames`. */
  species: Uint16Array;
  speciesNames: readonly string[];
  /** For those that the scene names. */
  names?: ReadonlyMap<number, string>;
  /** Two ids for each spring. */
  links?: Uint32Array;
  /** The walls or the periodic cell, if there are any. Points jump when they wrap round it. */
  cell?: PeriodicCell;
}

/** A mesh whose vertices move and whose triangles stay, in the scene's coordinates. Both of its sides are seen. */
export interface Deformable {
  /** The name of its node. */
  name: string;
  /** Its triangles, texture coordinates and materials. The parts' vertices, in turn, are those of a `Deformation`. */
  parts: ModelPart[];
  /** Whether the last frame is the first again, and so the clip may be repeated. */
  loops: boolean;
}

/** x, y, z for each vertex of a `Deformable`. */
export interface Deformation {
  positions: Float32Array;
  normals: Float32Array;
}

/** What stays the same through a take. */
export interface Stage {
  fps: number;
  /** How many frames a finished take has, frame 0 included. A take that is cut short has fewer. */
  frames: number;
  /** The space in which things happen. With no surface, a world may replace it by a larger one as the take goes on. */
  bounds: Bounds;
  /** The name of the take, and so of its clip. Default: `take`. */
  name?: string;
  /** From where it is best seen, in degrees: from +Z toward +X, and above the floor. Default: from its long side. */
  view?: { azimuth: number; elevation: number };
  /** Whether frames list impacts. */
  hasImpacts?: boolean;
  /** Whether a learned model answers hits, and so frames can hold its errors. */
  hasHitErrors?: boolean;
  props: Prop[];
  /** Present when frames can hold a closed mesh that changes shape and topology. */
  surface?: { name: string; material: Material };
  /** Whether frames can hold points. */
  hasPoints: boolean;
  /** Present when the points are themselves what is seen. */
  swarm?: Swarm;
  /** Present when frames can hold a deformation. */
  deformable?: Deformable;
  /** The names of the quantities that frames can hold, such as `kinetic`. A plot has a panel for each `group`. */
  measures?: { name: string; group: string }[];
  /** Present when frames can hold the pose of a skeleton. */
  performer?: Performer;
}

/**
 * Moving points, in ascending order of id. A point keeps its id for life, and no id is used twice.
 *
 * @example
 * const heightOfFirst = world.points().positions[1];
 */
export interface Points {
  ids: Uint32Array;
  /** x, y, z for each point. */
  positions: Float32Array | Float64Array;
  /** x, y, z for each point, in metres a second. */
  velocities: Float32Array | Float64Array;
}

/**
 * Where one node of a character's glTF file is, in its parent's frame and the file's units. Its scale never changes.
 *
 * @example
 * for (const { node, translation, rotation } of world.pose()) {
 *   bones[node].position.fromArray(translation);
 *   bones[node].quaternion.fromArray(rotation);
 * }
 */
export interface NodePose {
  /** Its index among the file's nodes. */
  node: number;
  /** As the file has it: perhaps empty, and perhaps shared with another node. */
  name: string;
  translation: [x: number, y: number, z: number];
  rotation: [x: number, y: number, z: number, w: number];
}

/** A prop's pose at a time in seconds. */
export interface PoseKey extends Pose {
  /** The index in `Stage.props`. */
  prop: number;
  time: number;
}

/** A liquid as a density for each cell, whose surface is at a half. Its image is on the GPU, and is its receiver's to close. */
export interface Volume {
  /**
   * The slices across z, in rows of `columns`. Red and green are a density's high and low bytes.
   * @internal The published types must not need the DOM's.
   */
  image: ImageBitmap;
  columns: number;
  counts: Vec3;
  /** The tank's far corner, in cells. */
  extent: Vec3;
}

/** Two things meet, hard enough to be heard. */
export interface Impact {
  time: number;
  /** The name of a prop that moves. */
  body: string;
  /** The name of another prop, or of something fixed, such as `floor`, `rim` or `pocket-0`. */
  other: string;
  position: Vec3;
  /** How fast they were closing, in metres a second. */
  speed: number;
  /** In newton seconds. */
  impulse: number;
}

/** How far a learned model's answer to one hit is from the exact law's. */
export interface HitError {
  time: number;
  /** The two points' ids, the lower first. */
  id: number;
  other: number;
  /** How fast they were closing. */
  speed: number;
  /** The length of the difference, averaged over the two spheres. */
  velocityError: number;
  /** The same for where they would be at the end of this frame, if they flew straight on. */
  positionError: number;
  /** The pair's kinetic energy after the hit, less what the exact law would leave. */
  energyError: number;
}

/** The state at time `index / fps`. Its arrays belong to the receiver. */
export interface Frame {
  index: number;
  time: number;
  /**
   * Closed, with shared vertices, and perhaps empty. Droplets are small pieces of their own. They come last, in an
   * order that holds from frame to frame, so a writer short of room keeps the first ones and they do not flicker.
   */
  surface?: TriangleMesh;
  points?: Points;
  skeleton?: NodePose[];
  deformation?: Deformation;
  /** In the order of `Stage.measures`. */
  measures?: number[];
  /** Keys of the props that move, in time order for each prop: after the previous frame, up to this frame's time. */
  poses: PoseKey[];
  /** In time order: those since the ones that the previous frame listed. */
  impacts?: Impact[];
  /** In time order: those since the previous frame, if it was asked for them too. */
  hitErrors?: HitError[];
}
