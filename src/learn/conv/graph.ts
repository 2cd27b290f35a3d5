import type { Filter } from './filters.ts';

/** A 3D field of one or more channels, known by the place in `ConvGraph.nodes` of the operation that makes it. */
export type Field = number;

/** Cells along x, y and z. */
export type Extents = readonly [number, number, number];

type Operation =
  | { op: 'input'; name: string }
  | { op: 'conv'; filter: Filter; relu: boolean }
  | { op: 'scale'; factor: number | string }
  | { op: 'relu' | 'add' | 'subtract' | 'multiply' | 'pool' | 'upsample' | 'poisson' };

export type Node = Operation & {
  inputs: Field[];
  channels: number;
  /** How often the grid has been halved. */
  level: number;
  /** The result is zero wherever this field is, and no work is done there. */
  mask?: Field;
  /** Whether it depends on any weight, and so has a gradient. */
  learned: boolean;
};

interface Masking {
  /** A field of one channel that depends on no weight. The result is zero wherever it is, and costs nothing there. */
  mask?: Field;
}

export function extentsAt([nx, ny, nz]: Extents, level: number): Extents {
  const halved = (cells: number): number => ((cells - 1) >> level) + 1;
  return [halved(nx), halved(ny), halved(nz)];
}

function demand(condition: boolean, rule: string): void {
  if (!condition) throw new Error(`A convolutional graph breaks a rule: ${rule}.`);
}

/**
 * Operations on 3D fields, in the order in which they run, as plain data. A graph suits a grid of any size, and every
 * field is zero beyond the grid.
 *
 * @example
 * const bank = new FilterBank();
 * const graph = new ConvGraph();
 * const [flow, wet] = [graph.input('flow', 1), graph.input('wet', 1)];
 * const hidden = graph.conv(bank.add({ inputs: 2, outputs: 8, size: 3 }), [flow, wet], { relu: true, mask: wet });
 * const pressure = graph.output('pressure', graph.conv(bank.add({ inputs: 8, outputs: 1, size: 1 }), [hidden]));
 */
export class ConvGraph {
  readonly nodes: Node[] = [];
  readonly outputs: { name: string; field: Field }[] = [];

  input(name: string, channels: number, level = 0): Field {
    return this.nodes.push({ op: 'input', name, inputs: [], channels, level, learned: false }) - 1;
  }

  /** Only outputs can be read after a run, or be given a gradient. */
  output(name: string, field: Field): Field {
    this.outputs.push({ name, field });
    return field;
  }

  /** The inputs' channels are taken one after another. */
  conv(filter: Filter, inputs: Field[], { relu = false, mask }: Masking & { relu?: boolean } = {}): Field {
    const channels = inputs.reduce((sum, field) => sum + this.nodes[field].channels, 0);
    demand(channels === filter.inputs, `a filter for ${filter.inputs} channels is given ${channels}`);
    return this.append({ op: 'conv', filter, relu }, inputs, filter.outputs, mask);
  }

  relu(field: Field): Field {
    return this.append({ op: 'relu' }, [field], this.nodes[field].channels, this.nodes[field].mask);
  }

  add(a: Field, b: Field, masking: Masking = {}): Field {
    return this.sum('add', a, b, masking);
  }

  subtract(a: Field, b: Field, masking: Masking = {}): Field {
    return this.sum('subtract', a, b, masking);
  }

  /** A field of one channel multiplies every channel of the other. */
  multiply(a: Field, b: Field, { mask = this.nodes[a].mask ?? this.nodes[b].mask }: Masking = {}): Field {
    const counts = [this.nodes[a].channels, this.nodes[b].channels];
    demand(counts[0] === counts[1] || counts.includes(1), 'factors have equal channels, or one has one');
    return this.append({ op: 'multiply' }, [a, b], Math.max(...counts), mask);
  }

  /** A factor that is a name is given its value at each run. */
  scale(field: Field, factor: number | string, { mask = this.nodes[field].mask }: Masking = {}): Field {
    return this.append({ op: 'scale', factor }, [field], this.nodes[field].channels, mask);
  }

  /** Sums each 2³ block of cells. An odd extent is rounded up. */
  pool(field: Field, { mask }: Masking = {}): Field {
    return this.append({ op: 'pool' }, [field], this.nodes[field].channels, mask, 1);
  }

  /** Copies each cell to the eight that `pool` would sum into it. */
  upsample(field: Field, { mask }: Masking = {}): Field {
    demand(this.nodes[field].level > 0, 'nothing is finer than the grid');
    return this.append({ op: 'upsample' }, [field], this.nodes[field].channels, mask, -1);
  }

  /**
   * (A·x)ᵢ = leakᵢ·xᵢ + Σ coupling·(xᵢ − xⱼ) over the six neighbours j, for each channel of `x`. The three channels of
   * `coupling` are a cell's low faces along x, y and z.
   */
  poisson(x: Field, coupling: Field, leak: Field, { mask }: Masking = {}): Field {
    demand(this.isFixed(coupling, 3) && this.isFixed(leak, 1), 'a matrix is three couplings and a leak, not learned');
    return this.append({ op: 'poisson' }, [x, coupling, leak], this.nodes[x].channels, mask);
  }

  private sum(op: 'add' | 'subtract', a: Field, b: Field, { mask }: Masking): Field {
    const [first, second] = [this.nodes[a], this.nodes[b]];
    demand(first.channels === second.channels, 'terms have equal channels');
    return this.append({ op }, [a, b], first.channels, mask ?? (first.mask === second.mask ? first.mask : undefined));
  }

  private isFixed(field: Field, channels: number): boolean {
    return !this.nodes[field].learned && this.nodes[field].channels === channels;
  }

  private append(operation: Operation, inputs: Field[], channels: number, mask?: Field, coarser = 0): Field {
    const sources = inputs.map((field) => this.nodes[field]);
    const level = sources[0].level + coarser;
    const isLevel = sources.every((source) => source.level === sources[0].level);
    demand(isLevel, `the inputs of ${operation.op} are on one level`);
    if (mask !== undefined)
      demand(
        this.isFixed(mask, 1) && this.nodes[mask].level === level,
        "a mask is one fixed channel on its result's level",
      );
    const learned = operation.op === 'conv' || sources.some((source) => source.learned);
    return this.nodes.push({ ...operation, inputs, channels, level, mask, learned }) - 1;
  }
}
