/** Above this many corners a concave polygon becomes a fan, since clipping its ears could take seconds. */
const MAX_CLIPPED_CORNERS = 5000;

/** The polygon as seen along the axis nearest its normal, mirrored if need be to run anticlockwise. */
function flatten(corners: number[], positions: ArrayLike<number>): [xs: number[], ys: number[]] {
  const coordinates = [0, 1, 2].map((axis) =>
    corners.map((vertex) => positions[3 * vertex + axis] - positions[3 * corners[0] + axis]),
  );
  const areas = [0, 1, 2].map((axis) => {
    const [xs, ys] = [coordinates[(axis + 1) % 3], coordinates[(axis + 2) % 3]];
    return xs.reduce((sum, x, at) => (at === 0 ? sum : sum + xs[at - 1] * ys[at] - x * ys[at - 1]), 0);
  });
  const sizes = areas.map(Math.abs);
  const axis = sizes.indexOf(Math.max(...sizes));
  const [xs, ys] = [coordinates[(axis + 1) % 3], coordinates[(axis + 2) % 3]];
  return areas[axis] < 0 ? [ys, xs] : [xs, ys];
}

/**
 * Cuts a polygon, which may be concave, into triangles by clipping ears. `corners` are its vertices in order, and the
 * result is triples of places in that list. It always has two triangles fewer than corners, so no edge is lost.
 */
export function triangulate(corners: number[], positions: ArrayLike<number>): number[] {
  const count = corners.length;
  if (count === 3) return [0, 1, 2];
  const [xs, ys] = flatten(corners, positions);
  const turn = (a: number, b: number, c: number): number =>
    (xs[b] - xs[a]) * (ys[c] - ys[a]) - (ys[b] - ys[a]) * (xs[c] - xs[a]);
  const samePlace = (a: number, b: number): boolean => xs[a] === xs[b] && ys[a] === ys[b];
  const next = corners.map((_, corner) => (corner + 1) % count);
  const previous = corners.map((_, corner) => (corner + count - 1) % count);
  const dents = [...corners.keys()].filter((corner) => turn(previous[corner], corner, next[corner]) <= 0);
  const isEar = (a: number, b: number, c: number): boolean =>
    turn(a, b, c) > 0 &&
    !dents.some(
      (dent) =>
        turn(c, a, dent) >= 0 &&
        turn(a, b, dent) >= 0 &&
        turn(b, c, dent) >= 0 &&
        next[previous[dent]] === dent &&
        !(samePlace(dent, a) || samePlace(dent, b) || samePlace(dent, c)),
    );

  const triangles: number[] = [];
  // A polygon that crosses itself can run out of ears, or have so few that finding them is slow. The rest is a fan.
  let tries = count > MAX_CLIPPED_CORNERS ? 0 : count * Math.min(count, 50);
  for (let corner = 1; triangles.length < 3 * (count - 2); corner = next[corner]) {
    const [before, after] = [previous[corner], next[corner]];
    if (tries-- > 0 && !isEar(before, corner, after)) continue;
    triangles.push(before, corner, after);
    next[before] = after;
    previous[after] = before;
  }
  return triangles;
}
