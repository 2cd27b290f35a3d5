// A coarse cell that straddles a wall would tie together the liquid on its two sides, whose pressures have nothing to do
// with each other. So bodies of liquid that do not touch are put to the network one at a time.

import { byAxis, type Vec3 } from '../../../../core/vector.ts';
import { stridesOf } from '../../../../geometry/field/lattice.ts';
import { productOf } from '../../tank.ts';
import type { Matrix, Problem } from './problem.ts';

/** Smaller bodies, and any beyond this many, go along with the largest. */
const LEAST_CELLS = 64;
const MOST_BODIES = 8;

/** A window within a problem's window. */
export interface Body {
  counts: Vec3;
  /** Where each of its cells is in the problem. */
  places: Int32Array;
  /** 1 for its own liquid, and 0 for all else. */
  own: Uint8Array;
}

/** For each cell, the lowest cell that couplings join it to, by union and find. */
function rootsOf({ counts, coupling, leak }: Matrix): Int32Array {
  const cells = leak.length;
  const strides = stridesOf(counts);
  const roots = new Int32Array(cells);
  for (let n = 0; n < cells; n++) {
    let root = n;
    roots[n] = n;
    for (let axis = 0; axis < 3; axis++) {
      if (coupling[axis * cells + n] === 0) continue;
      let other = n - strides[axis];
      for (; roots[other] !== other; other = roots[other]) roots[other] = roots[roots[other]];
      roots[Math.max(root, other)] = Math.min(root, other);
      root = Math.min(root, other);
    }
  }
  for (let n = 0; n < cells; n++) roots[n] = roots[roots[n]];
  return roots;
}

/** The cells that pass a test, with a margin of one. */
function bodyOf(whole: Vec3, isOwn: (cell: number) => boolean): Body {
  const [low, high] = [[...whole], [0, 0, 0]];
  for (let k = 0, n = 0; k < whole[2]; k++)
    for (let j = 0; j < whole[1]; j++)
      for (let i = 0; i < whole[0]; i++, n++) {
        if (!isOwn(n)) continue;
        for (let axis = 0; axis < 3; axis++) {
          const place = axis === 0 ? i : axis === 1 ? j : k;
          low[axis] = Math.min(low[axis], Math.max(0, place - 1));
          high[axis] = Math.max(high[axis], Math.min(whole[axis], place + 2));
        }
      }
  const counts = byAxis((axis) => high[axis] - low[axis]);
  const [places, own] = [new Int32Array(productOf(counts)), new Uint8Array(productOf(counts))];
  for (let k = low[2], n = 0; k < high[2]; k++)
    for (let j = low[1]; j < high[1]; j++)
      for (let i = low[0]; i < high[0]; i++, n++) {
        places[n] = i + whole[0] * (j + whole[1] * k);
        own[n] = Number(isOwn(places[n]));
      }
  return { counts, places, own };
}

/** Gives none unless there are several. */
export function separateBodies(matrix: Matrix): Body[] {
  const roots = rootsOf(matrix);
  const sizes = new Int32Array(roots.length);
  const large: number[] = [];
  for (let n = 0; n < roots.length; n++) if (++sizes[roots[n]] === LEAST_CELLS) large.push(roots[n]);
  const apart = large.sort((a, b) => sizes[b] - sizes[a] || a - b).slice(1, MOST_BODIES);
  if (apart.length === 0) return [];
  const isApart = new Uint8Array(roots.length);
  for (const root of apart) isApart[root] = 1;
  return [
    bodyOf(matrix.counts, (n) => !isApart[roots[n]] && (sizes[roots[n]] > 1 || matrix.leak[n] > 0)),
    ...apart.map((root) => bodyOf(matrix.counts, (n) => roots[n] === root)),
  ];
}

/** A problem with all its liquid but one body's taken away. */
export function problemOf({ counts, places, own }: Body, whole: Problem): Problem {
  const cells = whole.leak.length;
  const cut = (field: Float32Array, isOwnOnly: boolean): Float32Array => {
    const values = new Float32Array((field.length / cells) * places.length);
    for (let from = 0, to = 0; from < field.length; from += cells, to += places.length)
      for (let n = 0; n < places.length; n++) if (own[n] || !isOwnOnly) values[to + n] = field[from + places[n]];
    return values;
  };
  const [coupling, leak, source, guess] = [whole.coupling, whole.leak, whole.source, whole.guess].map((field) =>
    cut(field, true),
  );
  const [solid, velocity, particles] = [whole.solid, whole.velocity, whole.particles].map((field) => cut(field, false));
  return { purpose: whole.purpose, counts, coupling, leak, source, guess, solid, velocity, particles };
}
