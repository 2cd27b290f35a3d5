// Which nodes are inside a surface, from where it crosses the lattice's lines.
import type { Vec3 } from '../../core/vector.ts';
import { nodeCount, stridesOf, type Triangles } from './lattice.ts';

/** Each node is tested this far from its place, since modelled faces and edges often lie exactly on the nodes. */
export const NUDGE: Vec3 = [1.7321e-7, 1.4142e-7, 2.7183e-7];

/** Which side of an edge the origin is on. A tie is broken so that an edge's two triangles never both claim it. */
const sideOf = (area: number, du: number, dv: number): number => Math.sign(area || du || dv);

/**
 * Reports each crossing of a triangle with a line of nodes along `axis`: the line's first node, how many of its nodes
 * come before the crossing, and 1 if the line enters the surface there or -1 if it leaves.
 */
function forEachCrossing(
  triangles: Triangles,
  counts: Vec3,
  axis: number,
  visit: (line: number, before: number, sense: number) => void,
): void {
  const strides = stridesOf(counts);
  const u = (axis + 1) % 3;
  const v = (axis + 2) % 3;
  for (let at = 0; at < triangles.length; at += 9) {
    const au = triangles[at + u] - NUDGE[u];
    const av = triangles[at + v] - NUDGE[v];
    const bu = triangles[at + 3 + u] - NUDGE[u];
    const bv = triangles[at + 3 + v] - NUDGE[v];
    const cu = triangles[at + 6 + u] - NUDGE[u];
    const cv = triangles[at + 6 + v] - NUDGE[v];
    const lastU = Math.min(counts[u] - 1, Math.max(au, bu, cu));
    const lastV = Math.min(counts[v] - 1, Math.max(av, bv, cv));
    for (let k = Math.max(0, Math.ceil(Math.min(av, bv, cv))); k <= lastV; k++)
      for (let j = Math.max(0, Math.ceil(Math.min(au, bu, cu))); j <= lastU; j++) {
        const weightA = (bu - j) * (cv - k) - (bv - k) * (cu - j);
        const weightB = (cu - j) * (av - k) - (cv - k) * (au - j);
        const weightC = (au - j) * (bv - k) - (av - k) * (bu - j);
        const side = sideOf(weightA, cu - bu, cv - bv);
        if (side === 0 || side !== sideOf(weightB, au - cu, av - cv) || side !== sideOf(weightC, bu - au, bv - av))
          continue;
        const sum = weightA * triangles[at + axis] + weightB * triangles[at + 3 + axis];
        const depth = (sum + weightC * triangles[at + 6 + axis]) / (weightA + weightB + weightC);
        visit(
          j * strides[u] + k * strides[v],
          Math.min(counts[axis], Math.max(0, Math.ceil(depth - NUDGE[axis]))),
          -side,
        );
      }
  }
}

/** Marks with a 1 the nodes that a closed surface winds round. Parts that overlap count as their union. */
export function windingInside(closed: Triangles, counts: Vec3): Uint8Array {
  const marks = new Uint8Array(nodeCount(counts));
  forEachCrossing(closed, counts, 0, (line, before, sense) => {
    if (before < counts[0]) marks[line + before] += sense;
  });
  for (let line = 0; line < marks.length; line += counts[0]) {
    let winding = 0;
    for (let node = line; node < line + counts[0]; node++) {
      winding = (winding + marks[node]) & 0xff;
      marks[node] = winding === 0 ? 0 : 1;
    }
  }
  return marks;
}

/**
 * Also marks the nodes that loose triangles surround: those with an odd number of crossings on both sides, along two
 * axes of the three. This is the parity vote of Nooruddin and Turk, "Simplification and Repair of Polygonal Models
 * Using Volumetric Techniques" (2003). It needs neither shared vertices nor a winding order.
 */
export function markSurrounded(loose: Triangles, counts: Vec3, marks: Uint8Array): void {
  const strides = stridesOf(counts);
  const votes = new Uint8Array(marks.length);
  const crossed = new Uint8Array(marks.length);
  for (let axis = 0; axis < 3; axis++) {
    const stride = strides[axis];
    const lineParity = new Map<number, number>();
    crossed.fill(0);
    forEachCrossing(loose, counts, axis, (line, before) => {
      lineParity.set(line, (lineParity.get(line) ?? 0) ^ 1);
      if (before < counts[axis]) crossed[line + before * stride] ^= 1;
    });
    for (const [line, isOdd] of lineParity) {
      if (isOdd) continue;
      let parity = 0;
      for (let node = line; node < line + counts[axis] * stride; node += stride) {
        parity ^= crossed[node];
        votes[node] += parity;
        if (votes[node] >= 2) marks[node] = 1;
      }
    }
  }
}
