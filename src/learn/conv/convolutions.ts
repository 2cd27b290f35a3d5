import type { Heap } from '../../compute/heap.ts';
import type { Filter } from './filters.ts';
import type { ConvGraph, Field } from './graph.ts';
import type { Layout } from './layout.ts';
import { backwardOrder, channelsOf, forwardOrder, listTaps, weightOf } from './taps.ts';

/** What `convolve` needs: the addresses of a table of taps and of the weights that go with them. */
export interface Sweep {
  taps: number;
  tapCount: number;
  weights: number;
}

interface Convolution {
  forward: Sweep;
  /** For each input that has a gradient. */
  backward: (Sweep & { input: Field })[];
  /** Where `correlate` leaves the weights' gradient, and the bytes of it for each output. */
  sums: number;
  stride: number;
}

/** The order in which a kernel reads a filter is the same on every grid, and so is found once for each graph. */
const ORDERS = new WeakMap<ConvGraph, Map<string, Uint32Array>>();

/** The tables, reordered weights and sums of a graph's convolutions. Layers with one filter share the last two. */
export class Convolutions {
  readonly byField: Convolution[] = [];
  private readonly heap: Heap;
  private readonly orders: Map<string, Uint32Array>;
  private readonly tables: { address: number; taps: number[] }[] = [];
  private readonly packings = new Map<string, { address: number; sources: Uint32Array }>();
  private readonly sums = new Map<number, { filter: Filter; sums: number; stride: number; tapCount: number }>();

  constructor(heap: Heap, graph: ConvGraph, { values, gradients, wholes }: Layout) {
    const { nodes } = graph;
    this.heap = heap;
    this.orders = ORDERS.get(graph) ?? new Map();
    ORDERS.set(graph, this.orders);
    nodes.forEach((node, field) => {
      if (node.op !== 'conv') return;
      const { filter, inputs } = node;
      const whole = wholes[node.level];
      const channels = inputs.flatMap((input) => channelsOf(values[input], nodes[input].channels, whole));
      const taps = listTaps(channels, filter.size, whole);
      if (filter.bias) taps.push(whole.mask);
      const forward = this.sweep(taps, `${filter.offset}`, () => forwardOrder(filter));
      const backward: Convolution['backward'] = [];
      let first = 0;
      for (const input of inputs) {
        const count = nodes[input].channels;
        if (gradients[input]) {
          const slopes = listTaps(channelsOf(gradients[field], filter.outputs, whole), filter.size, whole);
          const order = (): Uint32Array => backwardOrder(filter, first, count);
          backward.push({ input, ...this.sweep(slopes, `${filter.offset} ${first} ${count}`, order) });
        }
        first += count;
      }
      const { sums, stride } = gradients[field] ? this.sumsOf(filter, taps.length) : { sums: 0, stride: 0 };
      this.byField[field] = { forward, backward, sums, stride };
    });
  }

  /** `correlate` takes taps in fours, so the first is repeated at the end. */
  writeTables(): void {
    for (const { address, taps } of this.tables)
      this.heap
        .u32(address, taps.length + 3)
        .fill(taps[0])
        .set(taps);
  }

  setWeights(weights: Float32Array): void {
    for (const { address, sources } of this.packings.values()) {
      const packed = this.heap.f32(address, sources.length);
      for (let at = 0; at < sources.length; at++) packed[at] = weights[sources[at]];
    }
  }

  /** Adds the sums to `gradient`, and empties them. */
  collect(gradient: Float32Array | Float64Array): void {
    for (const { filter, sums, stride, tapCount } of this.sums.values())
      for (let output = 0; output < filter.outputs; output++) {
        const found = this.heap.f64(sums + output * stride, stride / 8);
        const [first, last] = [weightOf(filter, output, 0), tapCount - 1];
        for (let tap = 0; tap < last; tap++) gradient[first + tap] += found[tap];
        gradient[weightOf(filter, output, last)] += found[last];
        found.fill(0);
      }
  }

  private sweep(taps: number[], key: string, order: () => Uint32Array): Sweep {
    const { orders } = this;
    const address = this.heap.reserve(4 * (taps.length + 3));
    this.tables.push({ address, taps });
    let packing = this.packings.get(key);
    if (!packing) {
      const sources = orders.get(key) ?? order();
      orders.set(key, sources);
      packing = { address: this.heap.reserve(4 * sources.length), sources };
      this.packings.set(key, packing);
    }
    return { taps: address, tapCount: taps.length, weights: packing.address };
  }

  private sumsOf(filter: Filter, tapCount: number): { sums: number; stride: number } {
    const stride = 32 * Math.ceil(tapCount / 4);
    const found = this.sums.get(filter.offset) ?? {
      filter,
      sums: this.heap.reserve(filter.outputs * stride),
      stride,
      tapCount,
    };
    this.sums.set(filter.offset, found);
    return found;
  }
}
