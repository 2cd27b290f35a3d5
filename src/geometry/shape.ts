import { NO_MOVE, undo } from '../core/rotation.ts';
import type { ModelPart } from '../core/take.ts';
import { quaternionFromEuler, sinCosDegrees } from '../core/trigonometry.ts';
import { AXES, add, type Bounds, byAxis, type Pose, rotate, scale, subtract, type Vec3 } from '../core/vector.ts';
import type { ShapeSpec } from './shape-schema.ts';

/** A shape in its own frame, in metres, and where that frame is. Boxes and spheres are centred on their origin. */
export type Shape = {
  pose: Pose;
  /** In the shape's own frame. */
  bounds: Bounds;
} & (
  | { type: 'box'; half: Vec3 }
  | { type: 'sphere'; radius: number }
  | { type: 'mesh'; file: string; parts: ModelPart[] }
);

/** A position, and XYZ Euler angles in degrees. Unlike a `Pose`, it remembers whole turns. */
export interface Placement {
  position: Vec3;
  angles: Vec3;
}

/** Where the scene puts a shape's own frame. */
export function placementOf({ box, sphere, mesh }: ShapeSpec): Placement {
  if (box) return { position: scale(add(box.min, box.max), 0.5), angles: box.rotation };
  if (sphere) return { position: sphere.center, angles: [0, 0, 0] };
  if (mesh) return { position: mesh.position, angles: mesh.rotation };
  throw new TypeError('A shape needs one of "box", "sphere" and "mesh".');
}

export const poseOf = ({ position, angles }: Placement): Pose => ({
  position: [...position],
  rotation: quaternionFromEuler(angles),
});

const around = (centre: Vec3, half: Vec3): Bounds => ({ min: subtract(centre, half), max: add(centre, half) });

/** The world's axes as seen from a frame with this pose: the rows of its rotation matrix. */
const worldAxes = ({ rotation }: Pose): Vec3[] => AXES.map((axis) => rotate(undo(rotation), axis));

function meshBounds(parts: ModelPart[], pose: Pose): Bounds {
  const bounds: Bounds = { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
  worldAxes(pose).forEach(([x, y, z], axis) => {
    for (const { positions, indices } of parts)
      for (let corner = 0; corner < indices.length; corner++) {
        const at = 3 * indices[corner];
        const along = x * positions[at] + y * positions[at + 1] + z * positions[at + 2] + pose.position[axis];
        if (along < bounds.min[axis]) bounds.min[axis] = along;
        if (along > bounds.max[axis]) bounds.max[axis] = along;
      }
  });
  return bounds;
}

function scalePart(part: ModelPart, factors: Vec3): ModelPart {
  const positions = part.positions.map((value, index) => value * factors[index % 3]);
  if (!part.normals) return { ...part, positions };
  const normals = new Float32Array(part.normals.length);
  for (let at = 0; at < normals.length; at += 3) {
    const x = part.normals[at] / factors[0];
    const y = part.normals[at + 1] / factors[1];
    const z = part.normals[at + 2] / factors[2];
    const size = Math.sqrt(x * x + y * y + z * z) || 1;
    normals[at] = x / size;
    normals[at + 1] = y / size;
    normals[at + 2] = z / size;
  }
  return { ...part, positions, normals };
}

/** Resolves a scene's shape. A mesh gets its `scale` here; the parts that `loadModel` returns are left as they are. */
export async function buildShape(spec: ShapeSpec, loadModel: (file: string) => Promise<ModelPart[]>): Promise<Shape> {
  const pose = poseOf(placementOf(spec));
  if (spec.box) {
    const half = scale(subtract(spec.box.max, spec.box.min), 0.5);
    return { type: 'box', half, pose, bounds: around([0, 0, 0], half) };
  }
  if (spec.sphere) {
    const { radius } = spec.sphere;
    return { type: 'sphere', radius, pose, bounds: around([0, 0, 0], [radius, radius, radius]) };
  }
  const { file, scale: size } = spec.mesh as NonNullable<ShapeSpec['mesh']>;
  const factors: Vec3 = typeof size === 'number' ? [size, size, size] : size;
  const parts = (await loadModel(file)).map((part) => scalePart(part, factors));
  const bounds = meshBounds(parts, NO_MOVE);
  return { type: 'mesh', file, parts, pose, bounds };
}

/** The smallest axis-aligned box that holds the shape when it has this pose. */
export function worldBounds(shape: Shape, pose: Pose = shape.pose): Bounds {
  if (shape.type === 'mesh') return meshBounds(shape.parts, pose);
  if (shape.type === 'sphere') return around(pose.position, shape.bounds.max);
  const axes = worldAxes(pose);
  const reach = byAxis((axis) => axes[axis].reduce((sum, part, own) => sum + Math.abs(part) * shape.half[own], 0));
  return around(pose.position, reach);
}

function toPart(positions: number[], normals: number[], indices: number[]): ModelPart {
  return {
    positions: Float32Array.from(positions),
    normals: Float32Array.from(normals),
    indices: Uint32Array.from(indices),
  };
}

function boxPart(half: Vec3): ModelPart {
  const positions: number[] = [];
  const normals: number[] = [];
  const indices: number[] = [];
  // A flat box shows its two broad faces only. One that is a line or a point keeps all six, so that it is still a mesh.
  const isSheet = half.filter((size) => size === 0).length === 1;
  for (let axis = 0; axis < 3; axis++) {
    if (isSheet && half[axis] !== 0) continue;
    for (const side of [-1, 1]) {
      const first = positions.length / 3;
      for (let corner = 0; corner < 4; corner++) {
        const signs = [side, corner & 1 ? side : -side, corner & 2 ? 1 : -1];
        positions.push(...byAxis((other) => half[other] * signs[(other - axis + 3) % 3]));
        normals.push(...byAxis((other) => (other === axis ? side : 0)));
      }
      indices.push(first, first + 1, first + 3, first, first + 3, first + 2);
    }
  }
  return toPart(positions, normals, indices);
}

function spherePart(radius: number): ModelPart {
  const rings = 24;
  const segments = 48;
  const normals = [0, 1, 0];
  for (let ring = 1; ring < rings; ring++) {
    const [across, up] = sinCosDegrees((180 * ring) / rings);
    for (let segment = 0; segment < segments; segment++) {
      const [sin, cos] = sinCosDegrees((360 * segment) / segments);
      normals.push(across * sin, up, across * cos);
    }
  }
  normals.push(0, -1, 0);
  const southPole = normals.length / 3 - 1;
  const vertex = (ring: number, segment: number): number =>
    ring === 0 ? 0 : Math.min(southPole, 1 + (ring - 1) * segments + (segment % segments));
  const indices: number[] = [];
  for (let ring = 0; ring < rings; ring++)
    for (let segment = 0; segment < segments; segment++) {
      const [above, below] = [vertex(ring, segment), vertex(ring + 1, segment + 1)];
      if (ring < rings - 1) indices.push(above, vertex(ring + 1, segment), below);
      if (ring > 0) indices.push(above, below, vertex(ring, segment + 1));
    }
  const positions = normals.map((part) => part * radius);
  return toPart(positions, normals, indices);
}

/** Triangles with which to show the shape, in its own frame. */
export function shapeParts(shape: Shape): ModelPart[] {
  if (shape.type === 'mesh') return shape.parts;
  return [shape.type === 'box' ? boxPart(shape.half) : spherePart(shape.radius)];
}
