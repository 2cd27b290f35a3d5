import type { Material, ModelPart } from '../core/take.ts';
import { cross, length, subtract, unit, type Vec2, type Vec3 } from '../core/vector.ts';

/** Gathers the vertices and triangles of one part of a model. */
export class MeshBuilder {
  private readonly positions: Vec3[] = [];
  private readonly normals: Vec3[] = [];
  private readonly uvs: Vec2[] = [];
  private readonly indices: number[] = [];

  /** Returns the new vertex's index. Either every vertex of a part has a `uv`, or none has. */
  vertex(position: Vec3, normal: Vec3, uv?: Vec2): number {
    this.normals.push(unit(normal));
    if (uv) this.uvs.push(uv);
    return this.positions.push(position) - 1;
  }

  /** Adds a convex polygon, anticlockwise from outside. Triangles with no area are left out. */
  polygon(...corners: number[]): void {
    for (let k = 2; k < corners.length; k++) {
      const triangle = [corners[0], corners[k - 1], corners[k]];
      const [a, b, c] = triangle.map((corner) => this.positions[corner]);
      if (length(cross(subtract(b, a), subtract(c, a))) > 0) this.indices.push(...triangle);
    }
  }

  /** Joins two rows of vertices. Seen from outside, they run from left to right with `lower` below `upper`. */
  strip(lower: number[], upper: number[]): void {
    for (let k = 1; k < lower.length; k++) this.polygon(lower[k - 1], lower[k], upper[k], upper[k - 1]);
  }

  part(material?: Material): ModelPart {
    return {
      positions: new Float32Array(this.positions.flat()),
      normals: new Float32Array(this.normals.flat()),
      indices: new Uint32Array(this.indices),
      ...(this.uvs.length > 0 && { uvs: new Float32Array(this.uvs.flat()) }),
      ...(material && { material }),
    };
  }
}
