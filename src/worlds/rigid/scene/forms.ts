// What a scene's shape collides as, and what it is drawn as.
import { linearColor } from '../../../core/color.ts';
import { badInput, locate } from '../../../core/errors.ts';
import { chain, NO_MOVE } from '../../../core/rotation.ts';
import type { Material, ModelPart } from '../../../core/take.ts';
import { quaternionFromEuler } from '../../../core/trigonometry.ts';
import {
  applyPose,
  type Bounds,
  type Pose,
  rotate,
  scale,
  transformBounds,
  union,
  type Vec3,
} from '../../../core/vector.ts';
import type { WorldContext } from '../../../core/world.ts';
import { triangleCount } from '../../../geometry/mesh-measure.ts';
import { buildShape, shapeParts } from '../../../geometry/shape.ts';
import { boxMesh, capsuleMesh, cylinderMesh, sphereMesh } from '../../../geometry/solids.ts';
import { dieModel } from '../dice/model.ts';
import { dieShape } from '../dice/shape.ts';
import type { Solid } from '../setup.ts';
import { asOneMesh, hullPoints, isFlat, MOST_TRIANGLES, surfaceHulls } from './hulls.ts';
import type { ShapeSpec } from './shape-schema.ts';

/** A shape in its own frame. */
export interface Form {
  solids: Solid[];
  /** Makes its model. `color` is for whatever has no colour or material of its own. */
  draw(color: string): ModelPart[];
}

interface Surroundings {
  context: WorldContext;
  place: string;
  /** Given for scenery: how thick the shell is with which a concave mesh collides. */
  shell?: number;
  /** For a `look`, which needs no solids. */
  isOnlySeen?: boolean;
}

export const threeOf = (value: number | Vec3): Vec3 => (typeof value === 'number' ? [value, value, value] : value);

export const poseAt = (position: Vec3, angles: Vec3): Pose => ({ position, rotation: quaternionFromEuler(angles) });

export const moveSolid = (solid: Solid, pose: Pose): Solid => ({ ...solid, pose: chain(pose, solid.pose) });

function mapVectors(values: Float32Array, change: (vector: Vec3) => Vec3): Float32Array {
  const changed = new Float32Array(values.length);
  for (let at = 0; at < values.length; at += 3) changed.set(change([values[at], values[at + 1], values[at + 2]]), at);
  return changed;
}

export const movePart = (part: ModelPart, pose: Pose): ModelPart => ({
  ...part,
  positions: mapVectors(part.positions, (point) => applyPose(pose, point)),
  normals: part.normals && mapVectors(part.normals, (normal) => rotate(pose.rotation, normal)),
});

function solidBounds(solid: Solid): Bounds {
  const around = (half: Vec3, pose = solid.pose): Bounds => transformBounds(pose, { min: scale(half, -1), max: half });
  switch (solid.type) {
    case 'box':
      return around(solid.half);
    case 'sphere':
      return around(threeOf(solid.radius), { ...NO_MOVE, position: solid.pose.position });
    case 'hull':
      return solid.points
        .map((point) => applyPose(solid.pose, point))
        .map((point) => ({ min: point, max: point }))
        .reduce(union);
    default:
      return around([solid.radius, solid.half + (solid.type === 'capsule' ? solid.radius : 0), solid.radius]);
  }
}

export const boundsOf = (solids: Solid[]): Bounds => solids.map(solidBounds).reduce(union);

const paint = (color: string): Material => ({ name: color, color: linearColor(color), roughness: 0.4 });

const hullOf = (points: Vec3[]): Solid => ({ type: 'hull', points, pose: NO_MOVE });

async function meshForm(spec: ShapeSpec, { context, place, shell, isOnlySeen }: Surroundings): Promise<Form> {
  const { file, scale } = spec.mesh as NonNullable<ShapeSpec['mesh']>;
  const site = { place: `${place}.mesh` };
  const shape = await buildShape(
    { mesh: { file, scale, position: [0, 0, 0], rotation: [0, 0, 0] } },
    context.loadModel,
  ).catch((error) => Promise.reject(locate(error, site)));
  const parts = shapeParts(shape);
  const draw = (color: string): ModelPart[] =>
    parts.map((part) => (part.material && !spec.color ? part : { ...part, material: paint(spec.color ?? color) }));
  if (isOnlySeen) return { solids: [], draw };
  const mesh = asOneMesh(parts);
  const hulls = shell === undefined ? [hullPoints(mesh)] : await surfaceHulls(mesh, shell);
  if (hulls.length === 0) throw badInput(`${file} has no triangle with an area. Use another model.`, site);
  if (shell === undefined && isFlat(hulls[0]))
    throw badInput(`${file} is flat, so it has no mass. Give the model some thickness, or use a thin "box".`, site);
  if (hulls.length > 0.9 * MOST_TRIANGLES && triangleCount(mesh) > MOST_TRIANGLES)
    context.warn(
      `${site.place}: ${file} has ${triangleCount(mesh)} triangles, and collides as a copy with ${hulls.length}, ` +
        'so its finest detail is not felt. Split it into several files if that matters.',
    );

  return { solids: hulls.map(hullOf), draw };
}

async function joinedForm(spec: ShapeSpec, field: 'parts' | 'look', around: Surroundings): Promise<Form> {
  const { [field]: parts = [], color } = spec;
  const placed: { form: Form; pose: Pose }[] = [];
  for (const [index, part] of parts.entries())
    placed.push({
      form: await formOf(
        { ...part, color: part.color ?? color },
        { ...around, place: `${around.place}.${field}[${index}]` },
      ),
      pose: poseAt(part.position, part.rotation),
    });
  return {
    solids: placed.flatMap(({ form, pose }) => form.solids.map((solid) => moveSolid(solid, pose))),
    draw: (plain) => placed.flatMap(({ form, pose }) => form.draw(plain).map((part) => movePart(part, pose))),
  };
}

async function ownForm(spec: ShapeSpec, around: Surroundings): Promise<Form> {
  const { die, box, sphere, capsule, cylinder } = spec;
  const pose = NO_MOVE;
  const simple = (solid: Solid, model: () => ModelPart): Form => ({
    solids: [solid],
    draw: (color) => [{ ...model(), material: paint(spec.color ?? color) }],
  });
  if (die)
    return {
      solids: [
        die.sides === 6
          ? { type: 'box', half: threeOf(die.size / 2), pose }
          : hullOf(dieShape(die.sides, die.size).vertices),
      ],
      draw: (color) => dieModel(die.sides, die.size, linearColor(spec.color ?? color)),
    };
  if (box) return simple({ type: 'box', half: scale(threeOf(box.size), 0.5), pose }, () => boxMesh(threeOf(box.size)));
  if (sphere) return simple({ type: 'sphere', radius: sphere.radius, pose }, () => sphereMesh(sphere.radius));
  if (capsule) {
    const { radius, length } = capsule;
    return simple({ type: 'capsule', radius, half: length / 2, pose }, () => capsuleMesh(radius, length));
  }
  if (cylinder) {
    const { radius, height } = cylinder;
    return simple({ type: 'cylinder', radius, half: height / 2, pose }, () => cylinderMesh(radius, height));
  }
  return spec.mesh ? meshForm(spec, around) : joinedForm(spec, 'parts', around);
}

export async function formOf(spec: ShapeSpec, around: Surroundings): Promise<Form> {
  const form = await ownForm(spec, around);
  if (!spec.look) return form;
  const { draw } = await joinedForm(spec, 'look', { ...around, isOnlySeen: true });
  return { solids: form.solids, draw };
}
