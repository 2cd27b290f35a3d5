import type { ModelPart } from '../../../core/take.ts';
import { type Bounds, union } from '../../../core/vector.ts';
import { MeshBuilder } from '../../../geometry/mesh-builder.ts';
import { pointBounds, triangleCount } from '../../../geometry/mesh-measure.ts';
import { distanceToPath } from '../../../geometry/path.ts';
import type { Region } from '../../../geometry/region.ts';
import { profileArc } from '../../../geometry/solids.ts';
import { bumperParts } from './bumpers.ts';
import { placePlaques, plaquePart, sightsOf } from './inlays.ts';
import { BODY, CLOTH, CUP, CUSHION, LINER, SIGHT, wood } from './materials.ts';
import { addFlat, addMoulding, type Mapping, wallAt } from './moulding.ts';
import { type Outline, outlineOf, type TablePlan } from './outline.ts';

export type { TablePlan } from './outline.ts';

interface TableModel {
  parts: ModelPart[];
  bounds: Bounds;
  /** From the cloth down to the floor of a pocket. */
  pocketDepth: number;
}

// In ball radii.
const NOSE_HEIGHT = 1.15;
const POCKET_DEPTH = 3;
// In trims.
const CUSHION_RISE = 0.3;
const RAIL_EDGE = 0.3;

// A rounded edge is swept outward from a shrunken top. Where such a sweep crosses itself, it does so inside the solid.

function cushionPart({ bed, playing, holes, trim }: Outline, nose: number): ModelPart {
  const mesh = new MeshBuilder();
  const cut = (region: Region): Region => region.minus(playing).minus(holes);
  const [cushions, rise] = [cut(bed), CUSHION_RISE * trim];
  // The face is upright, but is shaded as if it were undercut.
  addMoulding(mesh, cushions, [{ at: [0, 0], normal: [0.7, -0.7] }, wallAt(0, nose)]);
  addFlat(mesh, cushions, nose, 1);
  // The top runs on under the rail, so that only its front is rounded.
  const top = cut(bed.grown(rise)).grown(-rise);
  addMoulding(mesh, top, profileArc([0, nose], rise, 0, 90, 1));
  addFlat(mesh, top, nose + rise, 1);
  return mesh.part(CUSHION);
}

function railParts(outline: Outline, height: number, plaques: Region): ModelPart[] {
  const { rail, rim, trim } = outline;
  const edge = RAIL_EDGE * trim;
  const top = rail.grown(-edge);
  const sights = sightsOf(outline, top.minus(plaques));
  // The grain follows the rim.
  const uv: Mapping = ([x, y, z]) => [(x + 0.7 * z) / (40 * trim), (distanceToPath([x, -z], rim) - y) / (5 * trim)];
  const [mesh, inlaid] = [new MeshBuilder(), new MeshBuilder()];
  addMoulding(mesh, top, [wallAt(edge, -0.5 * trim), ...profileArc([0, height - edge], edge, 0, 90, 1)], uv);
  addFlat(mesh, top.minus(plaques).minus(sights), height, 1, uv);
  addFlat(inlaid, sights, height, 1);
  return [mesh.part(wood()), inlaid.part(SIGHT)];
}

function linerPart({ liners, trim }: Outline, height: number): ModelPart {
  const mesh = new MeshBuilder();
  const edge = 0.15 * trim;
  const top = liners.grown(-edge);
  addMoulding(mesh, top, [wallAt(edge, -edge), ...profileArc([0, height], edge, 0, 90, 1)]);
  addFlat(mesh, top, height + edge, 1);
  return mesh.part(LINER);
}

function cupPart({ holes }: Outline, depth: number): ModelPart {
  const mesh = new MeshBuilder();
  // From the top down, so that the wall faces in.
  addMoulding(mesh, holes, [
    { at: [0, 0], normal: [-1, 0] },
    { at: [0, -depth], normal: [-1, 0] },
  ]);
  addFlat(mesh, holes, -depth, 1);
  return mesh.part(CUP);
}

function bodyPart({ whole, trim }: Outline, depth: number): ModelPart {
  const mesh = new MeshBuilder();
  const base = whole.grown(-1.6 * trim);
  const bottom = -depth - 1.5 * trim;
  addMoulding(mesh, base, [{ at: [0, bottom], normal: [0.9, -0.4] }, wallAt(1.4 * trim, -0.3 * trim)]);
  addFlat(mesh, base, bottom, -1);
  return mesh.part(BODY);
}

/**
 * A table with its cloth at y = 0, in space, where the plan's (x, y) is (x, -z). The cushions' noses lie on the rim,
 * and each pocket is a hole of its own radius.
 */
export function tableModel(plan: TablePlan): TableModel {
  const outline = outlineOf(plan);
  const { trim, bed, holes, regionOf } = outline;
  const nose = NOSE_HEIGHT * plan.ballRadius;
  const railHeight = nose + (CUSHION_RISE + RAIL_EDGE / 2) * trim;
  const pocketDepth = Math.max(POCKET_DEPTH * plan.ballRadius, 2 * trim);
  const plaques = placePlaques(plan, outline);
  const inlays = plaques.reduce((all, { region }) => all.plus(region), regionOf([]));
  const cloth = new MeshBuilder();
  addFlat(cloth, bed.minus(holes).minus(inlays), 0, 1);

  const parts = [
    cloth.part(CLOTH),
    cushionPart(outline, nose),
    ...railParts(outline, railHeight, inlays),
    linerPart(outline, railHeight),
    cupPart(outline, pocketDepth),
    bodyPart(outline, pocketDepth),
    plaquePart(plaques, railHeight),
    ...bumperParts(plan),
  ].filter(triangleCount);
  return { parts, bounds: parts.map(({ positions }) => pointBounds(positions)).reduce(union), pocketDepth };
}
