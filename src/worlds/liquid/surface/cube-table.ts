// The cases of marching cubes, worked out from one rule: on each face, the corners that are inside are joined. Cubes
// that share a face then agree on it, so the surface is closed. A corner is its x, y and z as bits, and an edge is its
// lower corner plus 8 times its axis.

/** Each face's corners, anticlockwise from outside. */
const FACES = [0, 1, 2].flatMap((axis) => {
  const [u, v] = [1 << ((axis + 1) % 3), 1 << ((axis + 2) % 3)];
  return [[0, v, u + v, u], [0, u, u + v, v].map((corner) => corner + (1 << axis))];
});

const edgeBetween = (a: number, b: number): number => (a & b) + 8 * ((a ^ b) >> 1);
const edgesOf = (face: number[]): number[] => face.map((corner, n) => edgeBetween(corner, face[(n + 1) % 4]));
const FACE_EDGES = FACES.map(edgesOf);

/** The closed loops of edges that the surface crosses, anticlockwise from outside the liquid. */
function loopsOf(inside: number): number[][] {
  const next = new Map<number, number>();
  FACES.forEach((face, index) => {
    const isInside = (n: number): boolean => ((inside >> face[n % 4]) & 1) === 1;
    for (let exit = 0; exit < 4; exit++) {
      if (!isInside(exit) || isInside(exit + 1)) continue;
      let entry = exit + 1;
      while (!isInside(entry + 1)) entry++;
      next.set(FACE_EDGES[index][entry % 4], FACE_EDGES[index][exit]);
    }
  });
  const loops: number[][] = [];
  for (const start of next.keys()) {
    const loop: number[] = [];
    for (let edge = start, after = next.get(edge); after !== undefined; edge = after, after = next.get(edge)) {
      loop.push(edge);
      next.delete(edge);
    }
    loops.push(loop);
  }
  return loops;
}

/** Triangles whose new sides run through the cube. One along a face could be drawn by the next cube too. */
function triangulate(loop: number[]): number[] | undefined {
  if (loop.length < 3) return [];
  const [first, last] = [loop[0], loop[loop.length - 1]];
  const onOneFace = (a: number, b: number): boolean => FACE_EDGES.some((face) => face.includes(a) && face.includes(b));
  for (let apex = 1; apex < loop.length - 1; apex++) {
    if ((apex > 1 && onOneFace(first, loop[apex])) || (apex < loop.length - 2 && onOneFace(loop[apex], last))) continue;
    const [before, after] = [triangulate(loop.slice(0, apex + 1)), triangulate(loop.slice(apex))];
    if (before && after) return [...before, first, loop[apex], last, ...after];
  }
  return undefined;
}

/** Sixteen bytes for each of the 256 cases: the number of triangles, and then three edges for each. */
export function cubeTable(): Uint8Array {
  const table = new Uint8Array(16 * 256);
  for (let inside = 0; inside < 256; inside++) {
    const edges = loopsOf(inside).flatMap((loop) => triangulate(loop) ?? []);
    table.set([edges.length / 3, ...edges], 16 * inside);
  }
  return table;
}
