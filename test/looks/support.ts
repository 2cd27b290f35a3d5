// Ways to look at a model that share no code with the product.

import { crc32, inflateSync } from 'node:zlib';
import { Ray, Triangle, Vector3 } from 'three';
import type { ModelPart } from '../../src/core/take.ts';
import type { Vec3 } from '../../src/core/vector.ts';
import { complaintsAbout } from '../support/glb.ts';
import { propOf, stageOf, writeTake } from '../writers/support.ts';

/** Reads a PNG with a palette and no filters. The result gives red, green and blue from 0 to 255. */
export function readTexture({ material }: ModelPart): (u: number, v: number) => number[] {
  const file = Buffer.from(material?.texture?.bytes ?? []);
  const chunks: Record<string, Buffer> = {};
  for (let at = 8; at < file.length; at += file.readUInt32BE(at) + 12) {
    const end = at + 8 + file.readUInt32BE(at);
    if (crc32(file.subarray(at + 4, end)) !== file.readUInt32BE(end)) throw new Error('A chunk has a wrong checksum.');
    chunks[file.toString('latin1', at + 4, at + 8)] = file.subarray(at + 8, end);
  }
  const [width, height] = [0, 4].map((at) => chunks.IHDR.readUInt32BE(at));
  const rows = inflateSync(chunks.IDAT);
  return (u, v) => {
    const [column, row] = [Math.min(width - 1, Math.floor(u * width)), Math.min(height - 1, Math.floor(v * height))];
    const index = rows[row * (width + 1) + 1 + column];
    return [...chunks.PLTE.subarray(3 * index, 3 * index + 3)];
  };
}

export interface Hit {
  part: ModelPart;
  distance: number;
  /** Whether the ray met the outside of the triangle. */
  front: boolean;
  uv: [number, number];
}

/** Returns a function that finds what a ray meets first. With `facing`, only triangles seen from there count. */
export function tracer(parts: ModelPart[], facing?: Vec3): (from: Vec3, direction: Vec3) => Hit | undefined {
  const faces = parts
    .flatMap((part) =>
      Array.from({ length: part.indices.length / 3 }, (_, k) => {
        const corners = [...part.indices.subarray(3 * k, 3 * k + 3)];
        const triangle = new Triangle(...corners.map((corner) => new Vector3().fromArray(part.positions, 3 * corner)));
        return { part, corners, triangle, normal: triangle.getNormal(new Vector3()) };
      }),
    )
    .filter(({ normal }) => !facing || normal.dot(new Vector3(...facing)) > 0.7);
  const point = new Vector3();
  return (from, direction) => {
    const ray = new Ray(new Vector3(...from), new Vector3(...direction).normalize());
    let hit: Hit | undefined;
    for (const { part, corners, triangle, normal } of faces) {
      if (!ray.intersectTriangle(triangle.a, triangle.b, triangle.c, false, point)) continue;
      const distance = point.distanceTo(ray.origin);
      if (hit && hit.distance <= distance) continue;
      const weights = triangle.getBarycoord(point, new Vector3())?.toArray() ?? [1, 0, 0];
      const [u, v] = [0, 1].map((k) =>
        corners.reduce((sum, it, at) => sum + weights[at] * (part.uvs?.[2 * it + k] ?? 0), 0),
      );
      hit = { part, distance, front: normal.dot(ray.direction) < 0, uv: [u, v] };
    }
    return hit;
  };
}

/** Rows of pixels from the top, true for ink. */
export type Bitmap = boolean[][];

const PIXELS = 40;

export const bitmapOf = (inked: (x: number, y: number) => boolean): Bitmap =>
  Array.from({ length: PIXELS }, (_, row) =>
    Array.from({ length: PIXELS }, (_, column) => inked((2 * column + 1) / PIXELS - 1, 1 - (2 * row + 1) / PIXELS)),
  );

/** What a camera sees in a disc about `center`, from the side that `toward` points to, with `up` at the top. */
export function photographer(part: ModelPart, toward: Vec3, isInk: (color: number[]) => boolean) {
  const [trace, texture] = [tracer([part], toward), readTexture(part)];
  const eye = new Vector3(...toward);
  return (center: Vec3, up: Vec3, radius: number): Bitmap => {
    const top = new Vector3(...up).projectOnPlane(eye).setLength(radius);
    const right = top.clone().cross(eye);
    return bitmapOf((x, y) => {
      const from = new Vector3(...center)
        .addScaledVector(right, x)
        .addScaledVector(top, y)
        .addScaledVector(eye, 10 * radius);
      const hit = x * x + y * y < 1 && trace(from.toArray(), eye.clone().negate().toArray());
      return !!hit && isInk(texture(...hit.uv));
    });
  };
}

/** How many patches, larger than a speck, have the value `ink`. The background is one, and each closed loop holds another. */
export function patchesOf(bitmap: Bitmap, ink: boolean): number {
  const left = bitmap.map((row) => row.map((pixel) => pixel === ink));
  const erase = (row: number, column: number): number => {
    if (!left[row]?.[column]) return 0;
    left[row][column] = false;
    return 1 + erase(row - 1, column) + erase(row + 1, column) + erase(row, column - 1) + erase(row, column + 1);
  };
  return left.flatMap((pixels, row) => pixels.map((_, column) => erase(row, column))).filter((size) => size > 2).length;
}

/** The share of their ink that two pictures have in common, once each is cropped and stretched to a square. */
export function likeness(first: Bitmap, second: Bitmap): number {
  const [a, b] = [first, second].map((bitmap) => {
    const rows = [...bitmap.keys()].filter((row) => bitmap[row].includes(true));
    const columns = [...bitmap.keys()].filter((column) => bitmap.some((row) => row[column]));
    const pick = (used: number[], at: number) =>
      used[0] + Math.floor(((at + 1) / 2) * (used[used.length - 1] - used[0] + 1));
    return bitmapOf((x, y) => rows.length > 0 && bitmap[pick(rows, -y)][pick(columns, x)]).flat();
  });
  return a.filter((ink, k) => ink && b[k]).length / a.filter((ink, k) => ink || b[k]).length;
}

/** The size of a GLB of these models, and what the validator says of it. */
export async function shipped(...models: ModelPart[][]): Promise<{ bytes: number; complaints: unknown[] }> {
  const stage = stageOf({ props: models.map((parts) => propOf('model', ...parts)), surface: undefined, frames: 1 });
  const { bytes } = await writeTake('model.glb', stage, [{}], Infinity);
  return { bytes: bytes.length, complaints: await complaintsAbout(bytes) };
}
