import type { TriangleMesh } from '../core/take.ts';
import { add, applyPose, byAxis, cross, dot, length, type Pose, scale, type Vec3, vectorAt } from '../core/vector.ts';

const PIXELS = 256;

/** Triangles as seen along a direction, as a picture of the depths half way between their nearest and furthest. */
export class Silhouette {
  readonly area: number;
  /** The mean of the points that `pointAt` gives. */
  readonly centre: Vec3;
  /** Across the picture, up it, and along the view. */
  private readonly axes: Vec3[];
  private readonly low: Vec3 = [Infinity, Infinity, Infinity];
  private readonly high: Vec3 = [-Infinity, -Infinity, -Infinity];
  private readonly nearest = new Float64Array(PIXELS ** 2).fill(Infinity);
  private readonly furthest = new Float64Array(PIXELS ** 2).fill(-Infinity);

  /** `direction` is a unit vector. */
  constructor(meshes: TriangleMesh[], pose: Pose, direction: Vec3) {
    const across = cross(direction, Math.abs(direction[0]) < 0.7 ? [1, 0, 0] : [0, 1, 0]);
    const first = scale(across, 1 / length(across));
    this.axes = [first, cross(direction, first), direction];
    const corners = meshes.flatMap(({ positions, indices }) =>
      Array.from(indices, (vertex) => {
        const local = vectorAt(positions, vertex);
        const point = applyPose(pose, local);
        return byAxis((axis) => dot(this.axes[axis], point));
      }),
    );
    for (const corner of corners)
      for (let axis = 0; axis < 3; axis++) {
        this.low[axis] = Math.min(this.low[axis], corner[axis]);
        this.high[axis] = Math.max(this.high[axis], corner[axis]);
      }
    const [width, height] = [0, 1].map((axis) => this.high[axis] - this.low[axis]);
    const inPixels = ([x, y, depth]: Vec3): Vec3 => [
      (PIXELS * (x - this.low[0])) / width - 0.5,
      (PIXELS * (y - this.low[1])) / height - 0.5,
      depth,
    ];
    for (let n = 0; n < corners.length && Math.min(width, height) > 1e-6 * Math.max(width, height); n += 3)
      this.draw(inPixels(corners[n]), inPixels(corners[n + 1]), inPixels(corners[n + 2]));

    let [covered, sum]: [number, Vec3] = [0, [0, 0, 0]];
    for (let pixel = 0; pixel < PIXELS ** 2; pixel++) {
      const point = this.pointAt(((pixel % PIXELS) + 0.5) / PIXELS, (Math.floor(pixel / PIXELS) + 0.5) / PIXELS);
      if (point) [covered, sum] = [covered + 1, add(sum, point)];
    }
    this.area = (width * height * covered) / PIXELS ** 2;
    this.centre = scale(sum, 1 / covered);
  }

  /** The point half way through the shape, at a place in the picture given as two shares in [0, 1), if it is there. */
  pointAt(across: number, up: number): Vec3 | undefined {
    const pixel = Math.floor(across * PIXELS) + PIXELS * Math.floor(up * PIXELS);
    if (this.nearest[pixel] === Infinity) return undefined;
    const { low, high, axes } = this;
    const [x, y] = [low[0] + across * (high[0] - low[0]), low[1] + up * (high[1] - low[1])];
    const depth = (this.nearest[pixel] + this.furthest[pixel]) / 2;
    return add(add(scale(axes[0], x), scale(axes[1], y)), scale(axes[2], depth));
  }

  private draw(a: Vec3, b: Vec3, c: Vec3): void {
    const twiceArea = (b[0] - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (b[1] - a[1]);
    if (Math.abs(twiceArea) < 1e-9) return;
    const [left, bottom] = [0, 1].map((axis) => Math.ceil(Math.min(a[axis], b[axis], c[axis])));
    const [right, top] = [0, 1].map((axis) => Math.max(a[axis], b[axis], c[axis]));
    for (let y = bottom; y <= top; y++)
      for (let x = left; x <= right; x++) {
        const toB = ((x - a[0]) * (c[1] - a[1]) - (c[0] - a[0]) * (y - a[1])) / twiceArea;
        const toC = ((b[0] - a[0]) * (y - a[1]) - (x - a[0]) * (b[1] - a[1])) / twiceArea;
        if (Math.min(toB, toC, 1 - toB - toC) < -1e-9) continue;
        const depth = a[2] + toB * (b[2] - a[2]) + toC * (c[2] - a[2]);
        this.nearest[x + PIXELS * y] = Math.min(this.nearest[x + PIXELS * y], depth);
        this.furthest[x + PIXELS * y] = Math.max(this.furthest[x + PIXELS * y], depth);
      }
  }
}
