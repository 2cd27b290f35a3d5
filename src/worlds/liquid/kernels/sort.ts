// A stable counting sort of the particles by the row of cells that holds them. One row's share of the grid fits in the
// first-level cache, so nothing is gained by sorting within it, and the counts stay small enough to keep one set for
// each chunk of particles. Being stable, the order does not depend on the number of chunks.
//
// A particle is a vector (x, y, z, id) in one array and a vector (vx, vy, vz, mass) in another. The id is an integer.
// A particle with negative x has been drained: it sorts after every row.
import { read, write } from '../../../compute/kernels/lanes';

function chunkStart(chunk: i32, chunks: i32, count: i32): usize {
  return usize((i64(count) * chunk) / chunks);
}

/** Items are chunks. Writes each particle's row to `places`, and the size of each row to the chunk's `counts`. */
export function countRows(
  begin: i32,
  end: i32,
  chunks: i32,
  count: i32,
  positions: usize,
  places: usize,
  counts: usize,
  ny: i32,
  rows: i32,
): void {
  for (let chunk = begin; chunk < end; chunk++) {
    const own = counts + 4 * usize(chunk * (rows + 1));
    memory.fill(own, 0, 4 * usize(rows + 1));
    for (let n = chunkStart(chunk, chunks, count), stop = chunkStart(chunk + 1, chunks, count); n < stop; n++) {
      const cell = i32x4.trunc_sat_f32x4_s(read(positions + 16 * n));
      const inside = i32x4.extract_lane(cell, 1) + ny * i32x4.extract_lane(cell, 2);
      const row: usize = 4 * usize(i32x4.extract_lane(cell, 0) < 0 ? rows : inside);
      store<usize>(places + 4 * n, row);
      store<u32>(own + row, load<u32>(own + row) + 1);
    }
  }
}

/** Items are rows, in order, on one thread. Turns the counts into the place at which each chunk's part starts. */
export function startRows(begin: i32, end: i32, chunks: i32, counts: usize, starts: usize): void {
  let place: u32 = 0;
  for (let row = begin; row < end; row++) {
    store<u32>(starts + 4 * usize(row), place);
    for (let chunk = 0; chunk < chunks; chunk++) {
      const at = counts + 4 * usize(chunk * end + row);
      const size = load<u32>(at);
      store<u32>(at, place);
      place += size;
    }
  }
}

/** Items are chunks. Moves the positions to `sorted`, and replaces each row in `places` with the place taken. */
export function placeRows(
  begin: i32,
  end: i32,
  chunks: i32,
  count: i32,
  positions: usize,
  sorted: usize,
  places: usize,
  counts: usize,
  rows: i32,
): void {
  for (let chunk = begin; chunk < end; chunk++) {
    const own = counts + 4 * usize(chunk * (rows + 1));
    for (let n = chunkStart(chunk, chunks, count), stop = chunkStart(chunk + 1, chunks, count); n < stop; n++) {
      const next = own + load<usize>(places + 4 * n);
      const place = load<usize>(next);
      store<usize>(next, place + 1);
      store<usize>(places + 4 * n, place);
      write(sorted + 16 * place, read(positions + 16 * n));
    }
  }
}

/** Items are particles. */
export function followPlaces(begin: i32, end: i32, vectors: usize, sorted: usize, places: usize): void {
  for (let n = usize(begin); n < usize(end); n++)
    write(sorted + 16 * load<usize>(places + 4 * n), read(vectors + 16 * n));
}

/** The offset, in either array, of the first particle in or after plane k. */
export function firstInPlane(starts: usize, ny: i32, k: i32): usize {
  return 16 * load<usize>(starts + 4 * usize(ny * k));
}
