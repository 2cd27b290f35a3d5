import { HEAP_CEILING } from '../../../compute/heap.ts';
import type { Team } from '../../../compute/team.ts';
import { badInput, type GambolError } from '../../../core/errors.ts';
import { toFigures } from '../../../core/numbers.ts';
import { length } from '../../../core/vector.ts';
import type { Measured } from '../system.ts';
import type { Edge } from './edges.ts';
import { type Kernels, NEIGHBOURS } from './kernels.generated.ts';

/** Particles whose lists lie end to end, and whose energies are summed by one thread. */
const BLOCK_SIZE = 128;
/** The memory that a first listing needs is judged from about this many blocks. */
const SAMPLED_BLOCKS = 16;
/** Room for a block's lists, as a multiple of what they last took. A block that needs more is listed twice. */
const HEADROOM = 1.15;
const BYTES_PER_IMAGE = 140;
const MAX_IMAGES = 8e6;

/** The length, in reaches, after which a point's integers wrap round. */
export const LAP = 8;

/** Indices in a block, as words and as doubles. See kernels/structs.ts. */
const Block = { words: 8, start: 0, room: 1, doubles: 4, bytes: 1, energy: 2, virial: 3 } as const;

function tooCrowded(cause: string): GambolError {
  return badInput(
    `${cause}, which is too many. The cutoff is a length, not a multiple of sigma: ` +
      'shorten it, or give it, sigma and the positions in one unit.',
    { place: 'cutoff' },
  );
}

/** For each particle, the images within `reach` of it. They depend on nothing but the positions last listed. */
export class NeighbourLists {
  /** Of the kernels' `Neighbours`. */
  readonly address: number;
  readonly blocks: number;
  imageCount = 0;
  private readonly team: Team<Kernels>;
  private readonly reach: number;
  private readonly memoryLimit: number;
  private readonly fixed;
  /** Where the arrays start whose sizes change. */
  private readonly movable: number;
  private lastBytes?: Float64Array;

  /** Nothing else may be reserved on the team's heap afterwards. */
  constructor(team: Team<Kernels>, typeOf: Uint16Array, edges: Edge[], reach: number, memoryLimit = Infinity) {
    const { heap } = team;
    const count = typeOf.length;
    this.team = team;
    this.reach = reach;
    this.memoryLimit = Math.min(memoryLimit, HEAP_CEILING);
    this.blocks = Math.ceil(count / BLOCK_SIZE);
    const imagesEach = edges.reduce((product, { dual }) => product * (1 + 2 * reach * length(dual)), 1);
    if (!(count * imagesEach < Math.min(Math.max(MAX_IMAGES, 4 * count), this.memoryLimit / BYTES_PER_IMAGE)))
      throw tooCrowded(`reaches over ${toFigures(imagesEach, 2)} copies of the periodic cell`);

    this.address = heap.reserve(4 * Object.keys(NEIGHBOURS).length + 16);
    this.fixed = {
      count,
      blockSize: BLOCK_SIZE,
      edges: heap.reserve(3 * 64),
      types: heap.reserve(4 * count),
      packings: heap.reserve(16 * 16),
      firstImages: heap.reserve(4 * count),
      digits: heap.reserve(4 * 2048),
      homes: heap.reserve(4 * count + 4),
      blocks: heap.reserve(4 * Block.words * this.blocks),
      listEnds: heap.reserve(4 * count),
      windows: heap.reserve(128 * this.blocks),
    };
    this.movable = heap.size;
    this.layOut(0);
    heap.u32(this.fixed.types, count).set(typeOf);
    heap.f64(this.fixed.edges, 24).set(edges.flatMap(({ edge, dual }) => [...edge, ...dual, reach * length(dual), 0]));
    for (let lanes = 0; lanes < 16; lanes++)
      heap.u32(this.fixed.packings + 16 * lanes, 4).set([0, 16, 32, 48].filter((_, lane) => lanes & (1 << lane)));
  }

  /** Lists the neighbours at the positions that lie at this address. */
  build(positions: number): void {
    const { address, team } = this;
    const { together, alone, heap } = team;
    const { count } = this.fixed;
    together.countImages(count, address, positions);
    alone.numberImages(count, address);
    this.layOut(heap.u32(address, 2)[Object.keys(NEIGHBOURS).indexOf('imageCount')]);
    together.makeImages(count, address, positions, this.reach);
    alone.sortImages(this.imageCount, address);
    together.followOrder(this.imageCount, address);
    alone.findHomes(this.imageCount, address);
    this.placePoints(positions);
    together.makeColumns(this.imageCount, address);
    this.list();
  }

  /** Moves the images' points with their particles. */
  placePoints(positions: number): void {
    this.team.together.placePoints(this.imageCount, this.address, positions, LAP * this.reach);
  }

  /** What `doubleForces` last found. */
  totals(): Measured {
    const doubles = this.blockDoubles();
    const totals = { energy: 0, virial: 0 };
    for (let at = 0; at < doubles.length; at += Block.doubles) {
      totals.energy += doubles[at + Block.energy];
      totals.virial += doubles[at + Block.virial];
    }
    return totals;
  }

  private blockDoubles(): Float64Array {
    return this.team.heap.f64(this.fixed.blocks, Block.doubles * this.blocks);
  }

  private layOut(imageCount: number): void {
    const { heap } = this.team;
    heap.size = this.movable;
    // Kernels read whole vectors, and so a little past the last image.
    const each = (bytes: number): number => heap.reserve(bytes * imageCount + 16);
    const fields = {
      ...this.fixed,
      imageCount,
      unsorted: each(32),
      wideBins: each(24),
      order: each(8),
      images: each(32),
      bins: each(16),
      points: each(16),
      columns: each(12),
    };
    heap.commit();
    heap.write(this.address, NEIGHBOURS, fields);
    this.imageCount = imageCount;
  }

  /** Gives a block a new place for its lists, and marks it as not listed. */
  private makeRoom(block: number, bytes: number, words: Uint32Array, doubles: Float64Array): void {
    const room = 16 * Math.ceil(bytes / 16);
    words[Block.words * block + Block.start] = this.team.heap.reserve(room + 16);
    words[Block.words * block + Block.room] = room;
    doubles[Block.doubles * block + Block.bytes] = -1;
  }

  /** Lists every `stride`th block, having moved those for which `roomFor` gives a size. Returns what each needs. */
  private listInto(roomFor: (block: number) => number | undefined, stride = 1): Float64Array {
    const { heap, together } = this.team;
    const [words, doubles] = [heap.u32(this.fixed.blocks, Block.words * this.blocks), this.blockDoubles()];
    for (let block = 0; block < this.blocks; block += stride) {
      const bytes = roomFor(block);
      if (bytes !== undefined) this.makeRoom(block, bytes, words, doubles);
    }
    heap.commit();
    const items = Math.ceil(this.blocks / stride);
    together.listNeighbours(items, this.address, stride);
    const after = this.blockDoubles();
    return new Float64Array(items).map((_, item) => after[Block.doubles * stride * item + Block.bytes]);
  }

  private estimateBytes(): Float64Array {
    const sample = this.listInto(() => 0, Math.ceil(this.blocks / SAMPLED_BLOCKS));
    const bytes = sample.reduce((sum, each) => sum + each, 0) / sample.length;
    if (this.team.heap.size + HEADROOM * bytes * this.blocks > this.memoryLimit) {
      const neighbours = toFigures(bytes / 4 / Math.min(BLOCK_SIZE, this.fixed.count), 2);
      throw tooCrowded(`gives each of ${this.fixed.count} particles about ${neighbours} neighbours`);
    }
    return new Float64Array(this.blocks).fill(bytes);
  }

  private list(): void {
    const rooms = (this.lastBytes ?? this.estimateBytes()).map((bytes) => HEADROOM * bytes);
    const needs = this.listInto((block) => rooms[block]);
    if (needs.some((bytes, block) => bytes > rooms[block]))
      this.listInto((block) => (needs[block] > rooms[block] ? needs[block] : undefined));
    this.lastBytes = needs;
  }
}
