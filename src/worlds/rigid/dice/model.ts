import { linearColor } from '../../../core/color.ts';
import type { Material, ModelPart } from '../../../core/take.ts';
import { dot, scale, type Vec2, type Vec3 } from '../../../core/vector.ts';
import { coverage, paint, textureOf } from '../../../geometry/lettering/texture.ts';
import { MeshBuilder } from '../../../geometry/mesh-builder.ts';
import { addRounded, facetsOf } from '../../../geometry/polyhedron.ts';
import { remembered } from '../../../geometry/remembered.ts';
import { markFace } from './marks.ts';
import { dieShape } from './shape.ts';

/** The radius of the edges, in edges of a d6. The blunter an edge is, the larger a radius it needs to look soft. */
const EDGE_RADII: Record<number, number> = { 4: 0.03, 6: 0.09, 8: 0.05, 10: 0.05, 12: 0.07, 20: 0.08 };
const LIGHT_INK = linearColor('#fbf8f0');
const DARK_INK = linearColor('#101114');
/** On a die brighter than this, dark ink reads better than light. */
const BRIGHT = 0.28;
const LUMINANCE: Vec3 = [0.2126, 0.7152, 0.0722];

/** A die of size 1, and a square picture that has a cell for each face. */
const designOf = remembered((sides: number) => {
  const shape = dieShape(sides, 1);
  const facets = facetsOf(shape.vertices);
  const faces = facets.map((facet) => markFace(shape, facet));
  const columns = Math.ceil(Math.sqrt(sides));
  const pixels = sides > 8 ? 1024 : 512;
  const shades = paint(pixels, pixels, (u, v) => {
    const column = Math.floor(u * columns);
    const row = Math.floor(v * columns);
    const face = faces[row * columns + column];
    if (!face) return 0;
    const side = 2 * face.reach;
    const distance = face.marks(side * (u * columns - column - 0.5), side * (row + 0.5 - v * columns));
    return coverage(distance, (side * columns) / pixels);
  });
  // Edges and corners take their colour from the picture's corner, which is blank.
  const uv = (point: Vec3, facet?: number): Vec2 => {
    if (facet === undefined) return [0, 0];
    const [x, y] = faces[facet].flatten(point).map((value) => value / (2 * faces[facet].reach));
    return [((facet % columns) + 0.5 + x) / columns, (Math.floor(facet / columns) + 0.5 - y) / columns];
  };
  return { vertices: shape.vertices, facets, shades, uv };
});

const meshOf = remembered((sides: number, size: number): ModelPart => {
  const { vertices, facets, uv } = designOf(sides);
  const radius = EDGE_RADII[sides];
  // Every face is as far from the centre as the others, so scaling moves them all in by the edges' radius.
  const shrink = 1 - radius / dot(facets[0].normal, vertices[facets[0].corners[0]]);
  const core = vertices.map((vertex) => scale(vertex, shrink * size));
  const mesh = new MeshBuilder();
  addRounded(mesh, core, facets, {
    radius: radius * size,
    steps: sides > 10 ? 2 : 4,
    uv: (point, facet) => uv(scale(point, 1 / size), facet),
  });
  return mesh.part();
});

const materialOf = remembered((sides: number, color: Material['color']): Material => {
  const ink = dot(LUMINANCE, [color[0], color[1], color[2]]) > BRIGHT ? DARK_INK : LIGHT_INK;
  const texture = textureOf(designOf(sides).shades, [color, ink]);
  return { name: `d${sides}`, color: [1, 1, 1, color[3]], roughness: 0.25, texture };
});

/** A die whose faces lie on those of `dieShape(sides, size)`, and whose rounded edges lie just inside it. */
export const dieModel = (sides: number, size: number, color: Material['color']): ModelPart[] => [
  { ...meshOf(sides, size), material: materialOf(sides, color) },
];
