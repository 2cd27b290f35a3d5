import type { TriangleMesh } from '../../core/take.ts';
import type { Bounds } from '../../core/vector.ts';
import { EMPTY_MESH, joinFloats, joinMeshes } from '../mesh-edit.ts';
import { enclosedVolume, longestSide, pointBounds, triangleCount, typicalEdge, wallMasks } from '../mesh-measure.ts';
import { type ShadedMesh, shade } from '../normals.ts';
import {
  type Collapsed,
  collapseFreely,
  collapseToGrid,
  collapseWithinWalls,
  simplifierReady,
  weld,
} from './collapse.ts';
import { firstDroplets, separateDroplets } from './droplets.ts';
import { restoreVolume } from './restore-volume.ts';
import { thin } from './thin.ts';

/** What a mesh with normals costs in the file that it goes to. */
type MeshCost = (vertices: number, indices: number) => number;

/** An error that cannot be seen: the smaller of these shares of the mesh's typical edge and of the scene's size. */
const UNSEEN = { ofEdge: 0.02, ofScene: 2e-4 };
/** Thinning may spend this share of the last frame's error, and stops at this many times the triangles that fit. */
const THINNING = { errorShare: 0.7, headroom: 3 };
/** The share of a frame's room that droplets may claim. They also get whatever the body leaves. */
const DROPLET_SHARE = 0.35;
/** The largest droplet, as a share of the scene's size. */
const DROPLET_SIZE = 0.1;
/** Faces that meet at over 60° are creased, unless they are at most this many typical edges long. */
const CREASES = { cosine: 0.5, smallFaceEdges: 6 };
/** A first guess. A closed mesh has a half, and creases add more. */
const VERTICES_PER_TRIANGLE = 0.58;
/** Aiming a little low saves a further attempt. */
const AIM = 0.99;

/**
 * Fits each frame of a changing, closed surface into a given room, and shades it. The surface stays closed, keeps its
 * volume, and keeps its caps on the walls of `bounds`.
 */
export class Decimator {
  private readonly bounds: Bounds;
  private readonly cost: MeshCost;
  /** About how far the last frame's surface was moved, in metres. It says how boldly to thin the next. */
  private error = 0;

  private constructor(bounds: Bounds, cost: MeshCost) {
    this.bounds = bounds;
    this.cost = cost;
  }

  static async create(bounds: Bounds, cost: MeshCost): Promise<Decimator> {
    await simplifierReady;
    return new Decimator(bounds, cost);
  }

  /** A mesh that costs at most `room`. With infinite room, every triangle is kept. */
  fit(surface: TriangleMesh, room: number): ShadedMesh {
    const edge = typicalEdge(surface);
    if (room === Infinity) return this.shadeBody(surface, edge);

    const { body, droplets } = separateDroplets(surface, DROPLET_SIZE * longestSide(this.bounds));
    const claimed = firstDroplets(droplets, (...size) => this.cost(...size) <= DROPLET_SHARE * room);
    const fitsBeside = (other: TriangleMesh) => (vertices: number, indices: number) =>
      this.cost(vertices + other.positions.length / 3, indices + other.indices.length) <= room;

    const { mesh, shaded } = this.fitBody(body, edge, fitsBeside(claimed));
    const spray = shade(firstDroplets(droplets, fitsBeside(shaded)), { cosine: -Infinity });
    // The body also takes in the volume of the droplets that were left out.
    const restored = restoreVolume(mesh, enclosedVolume(surface) - enclosedVolume(spray), {
      walls: wallMasks(mesh.positions, this.bounds),
      bounds: pointBounds(surface.positions),
      reach: Math.max(edge / 2, 2 * this.error),
    });
    const positions = shaded.positions.map((_, i) => restored.positions[3 * shaded.sources[(i / 3) | 0] + (i % 3)]);
    return { ...joinMeshes({ ...shaded, positions }, spray), normals: joinFloats(shaded.normals, spray.normals) };
  }

  private shadeBody(mesh: TriangleMesh, edge: number) {
    const walls = wallMasks(mesh.positions, this.bounds);
    return shade(mesh, { cosine: CREASES.cosine, smallFace: CREASES.smallFaceEdges * edge, walls });
  }

  /** The cost is known only after shading, which splits vertices, so this guesses a count and tries again if need be. */
  private fitBody(body: TriangleMesh, edge: number, fits: (vertices: number, indices: number) => boolean) {
    const unseen = Math.min(UNSEEN.ofEdge * edge, UNSEEN.ofScene * longestSide(this.bounds));
    let verticesPerTriangle = VERTICES_PER_TRIANGLE;
    const affordable = () =>
      mostThatFit(triangleCount(body), (count) => fits((count * verticesPerTriangle) / AIM, (3 * count) / AIM));
    const error = Math.max(unseen, THINNING.errorShare * this.error);
    let mesh = weld(thin(body, this.bounds, { triangles: THINNING.headroom * affordable(), error }));
    this.error = 0;
    for (let attempt = 0; ; attempt++) {
      mesh = this.collapse(mesh, Math.min(affordable(), triangleCount(mesh) - attempt), unseen);
      const shaded = this.shadeBody(mesh, edge);
      const vertices = shaded.positions.length / 3;
      if (vertices === 0) return { mesh, shaded };
      verticesPerTriangle = vertices / triangleCount(mesh);
      if (fits(vertices, shaded.indices.length)) return { mesh, shaded };
    }
  }

  /** Takes out all that cannot be seen, and then as much more as it must to get down to `triangles`. */
  private collapse(start: TriangleMesh, triangles: number, unseen: number): TriangleMesh {
    if (triangles <= 0) return EMPTY_MESH;
    const goal = { triangles, error: longestSide(this.bounds) };
    const over = ({ mesh }: Collapsed) => triangleCount(mesh) > triangles;
    const keep = ({ mesh, error }: Collapsed) => {
      this.error = Math.max(this.error, error);
      return mesh;
    };
    let mesh = start;
    if (triangleCount(start) > triangles) {
      // A method that stalls has spent its effort on the wrong places, so the next one starts afresh.
      let collapsed = collapseWithinWalls(start, this.bounds, goal);
      if (over(collapsed)) collapsed = collapseFreely(start, goal);
      if (over(collapsed)) collapsed = collapseToGrid(start, triangles);
      mesh = keep(collapsed);
    }
    return this.error < unseen ? keep(collapseWithinWalls(mesh, this.bounds, { triangles: 0, error: unseen })) : mesh;
  }
}

/** The largest count up to `limit` that fits, by bisection. */
function mostThatFit(limit: number, fits: (count: number) => boolean): number {
  let [low, high] = [0, limit];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}
