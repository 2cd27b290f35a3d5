import { GambolError } from '../core/errors.ts';
import type { Keeper } from '../core/keeper.ts';
import { brief } from '../core/numbers.ts';

const PAGE = 65_536;
const MAX_PAGES = 65_536;
const CACHE_LINE = 64;

/** WebAssembly addresses are 32 bits wide. One page is kept back, so that the end of every array is an address. */
export const HEAP_CEILING = (MAX_PAGES - 1) * PAGE;

export function describeBytes(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return `${brief(bytes / 1024 ** power)} ${['bytes', 'KiB', 'MiB', 'GiB', 'TiB'][power]}`;
}

/** The fields of a kernel's struct, in order, as scripts/build-kernels.ts lists them. */
export type Layout = Readonly<Record<string, 'i32' | 'usize' | 'f32' | 'v128'>>;

/** A value for each field of a struct. A `v128` takes up to four floats. */
export type Fields<L extends Layout> = { [Name in keyof L]: L[Name] extends 'v128' ? readonly number[] : number };

/** The size of a struct, rounded up so that an array of them stays aligned. `v128` fields must come first. */
export const sizeOf = (layout: Layout): number =>
  16 * Math.ceil(Object.values(layout).reduce((sum, type) => sum + (type === 'v128' ? 16 : 4), 0) / 16);

/**
 * The memory that kernels work in. `reserve` only hands out addresses, so a world can lay everything out, read `size`,
 * and refuse a scene before any of it is taken from the machine. `commit` then makes it real, and zeroed.
 */
export class Heap {
  readonly memory: WebAssembly.Memory;
  readonly shared: boolean;
  /** Bytes reserved so far. */
  size = PAGE;
  /** Pages committed so far. */
  pages = 1;
  private readonly unwritten: (() => void)[] = [];

  constructor(shared: boolean) {
    this.shared = shared;
    this.memory = new WebAssembly.Memory({ initial: this.pages, maximum: MAX_PAGES, shared });
  }

  reserve(bytes: number): number {
    const address = this.size;
    this.size += CACHE_LINE * Math.ceil(bytes / CACHE_LINE);
    return address;
  }

  /** Reserves a struct that never changes. It is written by the next `commit`. */
  struct<L extends Layout>(layout: L, fields: Fields<L>): Readonly<Fields<L> & { address: number }> {
    const address = this.reserve(sizeOf(layout));
    this.unwritten.push(() => this.write(address, layout, fields));
    return { ...fields, address };
  }

  /** Room past all that is reserved. It holds rubbish, and lasts until the next `reserve`. */
  scratch(bytes: number): number {
    this.commit(bytes);
    return this.size;
  }

  commit(extra = 0): void {
    const pages = Math.max(this.pages, Math.ceil((this.size + extra) / PAGE));
    try {
      if (pages >= MAX_PAGES) throw new RangeError();
      if (pages > this.pages) this.memory.grow(pages - this.pages);
    } catch {
      const size = describeBytes(pages * PAGE);
      throw new GambolError('failed', `the simulation needs ${size} of memory and cannot have it. Make it smaller.`);
    }
    this.pages = pages;
    for (const write of this.unwritten.splice(0)) write();
  }

  /** Keeps all that was reserved before `end`, whose layout must not depend on the number of threads. */
  keepState(keeper: Keeper, end = this.size): void {
    keeper.array(this.u8(PAGE, end - PAGE));
  }

  write<L extends Layout>(address: number, layout: L, fields: Fields<L>): void {
    const words = sizeOf(layout) / 4;
    const [floats, integers] = [this.f32(address, words), this.u32(address, words)];
    let word = 0;
    for (const [name, type] of Object.entries(layout)) {
      const value: number | readonly number[] = fields[name];
      if (typeof value !== 'number') floats.set(value, word);
      else (type === 'f32' ? floats : integers)[word] = value;
      word += type === 'v128' ? 4 : 1;
    }
  }

  // A view lasts until the next `commit`.
  u8 = (address: number, count: number): Uint8Array => new Uint8Array(this.memory.buffer, address, count);
  u32 = (address: number, count: number): Uint32Array => new Uint32Array(this.memory.buffer, address, count);
  f32 = (address: number, count: number): Float32Array => new Float32Array(this.memory.buffer, address, count);
  f64 = (address: number, count: number): Float64Array => new Float64Array(this.memory.buffer, address, count);
}
