import type { Fields, Heap } from '../../../compute/heap.ts';
import type { TriangleMesh } from '../../../core/take.ts';
import { byAxis } from '../../../core/vector.ts';
import { Block } from '../block.ts';
import type { LiquidTeam } from '../grid.ts';
import { LATTICE } from '../kernels.generated.ts';
import type { Tank } from '../tank.ts';
import { cubeTable } from './cube-table.ts';

/** See `Lattice` in kernels/structs.ts. */
export type Lattice = Readonly<Fields<typeof LATTICE> & { address: number; block: Block }>;

export function reserveLattice(heap: Heap, { extent }: Tank): Lattice {
  const counts = byAxis((axis) => Math.round(2 * extent[axis]) + 1);
  const block = new Block(heap, counts);
  const struct = heap.struct(LATTICE, {
    spacing: byAxis((axis) => extent[axis] / (counts[axis] - 1)),
    nx: counts[0],
    ny: counts[1],
    nz: counts[2],
    row: block.row,
    slab: block.slab,
    clearance: block.reserve(),
    narrow: block.reserve(),
    wide: block.reserve(),
    tallies: block.reserveTallies(),
  });
  return { ...struct, block };
}

let table: Uint8Array | undefined;

/** The closed surface round the nodes at which `Lattice.wide` is positive, with `metres` to a cell. */
export function march({ heap, together }: LiquidTeam, lattice: Lattice, metres: number): TriangleMesh {
  const { nz, address } = lattice;
  table ??= cubeTable();
  const tableAt = heap.scratch(table.length);
  heap.u8(tableAt, table.length).set(table);
  const tallies = (): Float64Array => heap.f64(lattice.tallies, 4 * (nz + 1));
  /** Replaces each plane's count with the count before it, and returns the whole. */
  const runningTotal = (planes: number, slot: number): number => {
    let total = 0;
    for (let at = slot, counts = tallies(); at < 4 * planes; at += 4) [counts[at], total] = [total, total + counts[at]];
    return total;
  };

  together.marchVertices(nz, address, 0, metres);
  together.marchTriangles(nz + 1, address, tableAt, 0);
  const [vertices, mostTriangles] = [runningTotal(nz, 0), runningTotal(nz + 1, 1)];
  const positionsAt = heap.scratch(table.length + 12 * (vertices + mostTriangles)) + table.length;
  const indicesAt = positionsAt + 12 * vertices;
  together.marchVertices(nz, address, positionsAt, metres);
  together.marchTriangles(nz + 1, address, tableAt, indicesAt);

  const indices = heap.u32(indicesAt, 3 * mostTriangles);
  let end = 0;
  for (let at = 0, places = tallies(); at < places.length; at += 4) {
    indices.copyWithin(end, 3 * places[at + 1], 3 * places[at + 2]);
    end += 3 * (places[at + 2] - places[at + 1]);
  }
  return { positions: heap.f32(positionsAt, 3 * vertices).slice(), indices: indices.slice(0, end) };
}
