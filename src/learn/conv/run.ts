import type { Team } from '../../compute/team.ts';
import { Convolutions } from './convolutions.ts';
import { endOf } from './filters.ts';
import type { ConvGraph, Extents, Field } from './graph.ts';
import type { Kernels } from './kernels.generated.ts';
import { Layout } from './layout.ts';
import { type Factors, Passes } from './passes.ts';

/** A field in place. Cell (i, j, k) of channel c is `floats[i + row·j + slab·k + channel·c]`. Write only to cells. */
interface FieldView {
  floats: Float32Array;
  nx: number;
  ny: number;
  nz: number;
  row: number;
  slab: number;
  channel: number;
}

/** A graph laid out for one grid. Arrays that hold a field are [channel][z][y][x], with no padding. */
export class ConvRun {
  private readonly team: Team<Kernels>;
  private readonly graph: ConvGraph;
  private readonly layout: Layout;
  private readonly convolutions: Convolutions;
  private readonly passes: Passes;
  private readonly seeds = new Map<Field, Float32Array>();
  private readonly training: boolean;
  /** Whether the values, and the gradients, are still all zero. */
  private readonly isClean = { values: true, gradients: true };

  /** Takes zeroed memory from the team's heap. `prepare` must follow, once that is committed. */
  constructor(team: Team<Kernels>, graph: ConvGraph, extents: Extents, training: boolean) {
    this.team = team;
    this.graph = graph;
    this.training = training;
    this.layout = new Layout(team.heap, graph, extents, training);
    this.convolutions = new Convolutions(team.heap, graph, this.layout);
    this.passes = new Passes(team, graph.nodes, this.layout, this.convolutions);
  }

  prepare(): void {
    this.convolutions.writeTables();
    this.layout.wholes.forEach((whole, level) => {
      const view = this.viewAt(whole.mask, level, 1);
      eachRow(view, 1, (at) => view.floats.fill(1, at, at + view.nx));
      this.team.alone.listVectors(1, whole.address);
    });
  }

  /** The weights are copied, so call this again when they change. */
  setWeights(weights: Float32Array): void {
    if (this.graph.nodes.some((node) => node.op === 'conv' && endOf(node.filter) > weights.length))
      throw new Error(`The graph needs more than ${weights.length} weights.`);
    this.convolutions.setWeights(weights);
  }

  /** An input starts as zeros, and keeps what is written from run to run. */
  write(input: Field, values: Float32Array): void {
    const view = this.view(input);
    const { floats, nx } = view;
    this.checkLength(input, view, values);
    eachRow(view, this.graph.nodes[input].channels, (at, packed) => {
      for (let i = 0; i < nx; i++) floats[at + i] = values[packed + i];
    });
  }

  read(output: Field, into?: Float32Array): Float32Array {
    const view = this.view(output);
    const { channels } = this.graph.nodes[output];
    const { floats, nx, ny, nz } = view;
    const values = into ?? new Float32Array(channels * nx * ny * nz);
    eachRow(view, channels, (at, packed) => {
      for (let i = 0; i < nx; i++) values[packed + i] = floats[at + i];
    });
    return values;
  }

  /** An input or an output with no copy made. It lasts as long as this run. */
  view(field: Field): FieldView {
    const { level, channels } = this.graph.nodes[field];
    return this.viewAt(this.layout.values[field], level, channels);
  }

  /** `factors` has a value for each name that was given to `ConvGraph.scale`. */
  forward(factors: Factors = {}): void {
    this.passes.factors = factors;
    this.clean('values');
    for (let field = 0; field < this.graph.nodes.length; field++) {
      this.passes.forward(field);
      const region = this.layout.masks.get(field);
      if (region) this.team.alone.listVectors(1, region.address);
    }
  }

  /** Gives the next `backward` the gradient of the loss with respect to an output. It is not copied until then. */
  seed(output: Field, slopes: Float32Array): void {
    this.seeds.set(output, slopes);
  }

  /** Adds, to `gradient`, that of the loss with respect to the weights, at the last `forward`. */
  backward(gradient: Float32Array | Float64Array): void {
    if (!this.training) throw new Error('A backward pass needs a run that was laid out for training.');
    const { passes, seeds } = this;
    this.clean('gradients');
    passes.begun.clear();
    for (const [field, slopes] of seeds) if (this.layout.gradients[field]) this.plant(field, slopes);
    seeds.clear();
    for (let field = this.graph.nodes.length - 1; field >= 0; field--)
      if (passes.begun.has(field)) passes.backward(field);
    this.convolutions.collect(gradient);
  }

  private clean(part: 'values' | 'gradients'): void {
    const { layout } = this;
    if (!this.isClean[part]) for (const field of layout.pioneers[part]) this.passes.clear(field, layout[part][field]);
    this.isClean[part] = false;
  }

  /** Where a field is masked, no weight can change it, and its gradient must be zero. */
  private plant(field: Field, slopes: Float32Array): void {
    const { level, channels } = this.graph.nodes[field];
    const view = this.viewAt(this.layout.gradients[field], level, channels);
    const mask = this.viewAt(this.layout.regions[field].mask, level, 1).floats;
    const { floats, nx, channel } = view;
    this.checkLength(field, view, slopes);
    this.passes.begun.add(field);
    eachRow(view, channels, (at, packed) => {
      const cell = at % channel;
      for (let i = 0; i < nx; i++) floats[at + i] = mask[cell + i] === 0 ? 0 : slopes[packed + i];
    });
  }

  private checkLength(field: Field, { nx, ny, nz }: FieldView, { length }: Float32Array): void {
    const wanted = this.graph.nodes[field].channels * nx * ny * nz;
    if (length !== wanted) throw new Error(`Field ${field} has ${wanted} values, not ${length}.`);
  }

  private viewAt(address: number, level: number, channels: number): FieldView {
    const { nx, ny, nz, row, slab, channel } = this.layout.wholes[level];
    const floats = this.team.heap.f32(address, ((channels - 1) * channel + nz * slab) / 4);
    return { floats, nx, ny, nz, row: row / 4, slab: slab / 4, channel: channel / 4 };
  }
}

/** Visits the start of each row: its index in the view, and in an array with no padding. */
function eachRow(view: FieldView, channels: number, visit: (at: number, packed: number) => void): void {
  const { nx, ny, nz, row, slab, channel } = view;
  for (let c = 0, packed = 0; c < channels; c++)
    for (let k = 0; k < nz; k++)
      for (let j = 0; j < ny; j++, packed += nx) visit(c * channel + k * slab + j * row, packed);
}
