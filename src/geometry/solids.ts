// Smooth, light meshes of the simple solids. Each is centred on the origin, with its axis along Y.
import { times } from '../core/numbers.ts';
import type { ModelPart } from '../core/take.ts';
import { sinCosDegrees } from '../core/trigonometry.ts';
import { add, byAxis, type Vec2, type Vec3 } from '../core/vector.ts';
import { MeshBuilder } from './mesh-builder.ts';
import { addRounded, facetsOf } from './polyhedron.ts';

/** A point on the outline of a turned or moulded shape: how far out, and how high. */
export interface ProfilePoint {
  at: Vec2;
  normal: Vec2;
}

const SEGMENTS = 28;
/** The radius of an edge, as a share of the solid's least width. It is there to catch the light. */
const BEVEL = 0.025;
const CUBE: Vec3[] = times(8, (corner) => byAxis((axis) => ((corner >> axis) & 1 ? 1 : -1)));

/** Part of a circle in a profile. Angles are in degrees: -90 faces down, 0 out and 90 up. */
export function profileArc([out, up]: Vec2, radius: number, from: number, to: number, steps: number): ProfilePoint[] {
  return times(steps + 1, (step) => {
    const [sin, cos] = sinCosDegrees(from + ((to - from) * step) / steps);
    return { at: [out + radius * cos, up + radius * sin], normal: [cos, sin] };
  });
}

/** Turns a profile, listed from the bottom to the top, about an upright axis through `center`. */
export function addTurned(mesh: MeshBuilder, profile: ProfilePoint[], segments: number, center: Vec3 = [0, 0, 0]) {
  const spokes = times(segments, (segment) => sinCosDegrees((360 * segment) / segments));
  const rows = profile.map(({ at: [out, up], normal }) => {
    const vertex = ([x, z]: Vec2): number =>
      mesh.vertex(add(center, [out * x, up, out * z]), [normal[0] * x, normal[1], normal[0] * z]);
    const row = (out === 0 ? [spokes[0]] : spokes).map(vertex);
    return times(segments + 1, (segment) => row[segment % row.length]);
  });
  for (let row = 1; row < rows.length; row++) mesh.strip(rows[row - 1], rows[row]);
}

function turned(profile: ProfilePoint[]): ModelPart {
  const mesh = new MeshBuilder();
  addTurned(mesh, profile, SEGMENTS);
  return mesh.part();
}

export function boxMesh(size: Vec3): ModelPart {
  const radius = BEVEL * Math.min(...size);
  const core = CUBE.map((corner) => byAxis((axis) => corner[axis] * (size[axis] / 2 - radius)));
  const mesh = new MeshBuilder();
  addRounded(mesh, core, facetsOf(CUBE), { radius, steps: 1 });
  return mesh.part();
}

export const sphereMesh = (radius: number): ModelPart => turned(profileArc([0, 0], radius, -90, 90, 16));

/** @param length That of the straight part. */
export const capsuleMesh = (radius: number, length: number): ModelPart =>
  turned([...profileArc([0, -length / 2], radius, -90, 0, 7), ...profileArc([0, length / 2], radius, 0, 90, 7)]);

export function cylinderMesh(radius: number, height: number): ModelPart {
  const bevel = BEVEL * Math.min(2 * radius, height);
  return turned([
    { at: [0, -height / 2], normal: [0, -1] },
    ...profileArc([radius - bevel, bevel - height / 2], bevel, -90, 0, 1),
    ...profileArc([radius - bevel, height / 2 - bevel], bevel, 0, 90, 1),
    { at: [0, height / 2], normal: [0, 1] },
  ]);
}
