import type { OnnxGraph, Shape } from '../onnx-graph.ts';
import { biasOffset, endOf, type Filter } from './filters.ts';
import type { ConvGraph, Field, Node } from './graph.ts';

/** The axes of a tensor are batch, channel, z, y and x. */
const SPACE = [2, 3, 4];
const [X, Y, Z] = [4, 3, 2];

/** The shape of a field on a grid of any size. */
export const fieldShape = (channels: number, level = 0): Shape => [
  1,
  channels,
  ...['z', 'y', 'x'].map((axis) => (level > 0 ? `${axis}_${level}` : axis)),
];

/**
 * Adds a graph's operations to `onnx`, and returns the value of each of its outputs, by name. `given` has a value for
 * each of its inputs and named factors. Use this to put other operations before or after a graph.
 */
export function appendToOnnx(
  onnx: OnnxGraph,
  graph: ConvGraph,
  weights: Float32Array,
  given: Readonly<Record<string, string>>,
): Record<string, string> {
  const translator = new Translator(onnx, graph.nodes, weights, given);
  return Object.fromEntries(graph.outputs.map(({ name, field }) => [name, translator.translate(field)]));
}

class Translator {
  private readonly onnx: OnnxGraph;
  private readonly nodes: readonly Node[];
  private readonly weights: Float32Array;
  private readonly given: Readonly<Record<string, string>>;
  private readonly made = new Map<string, string>();

  constructor(onnx: OnnxGraph, nodes: readonly Node[], weights: Float32Array, given: Readonly<Record<string, string>>) {
    this.onnx = onnx;
    this.nodes = nodes;
    this.weights = weights;
    this.given = given;
  }

  translate(field: Field): string {
    return this.once(`field ${field}`, () => {
      const node = this.nodes[field];
      const value = this.unmasked(node);
      return node.mask === undefined ? value : this.onnx.op('Mul', [value, this.isNonzero(node.mask)]);
    });
  }

  private unmasked(node: Node): string {
    const { onnx, given } = this;
    const inputs = node.inputs.map((input) => this.translate(input));
    switch (node.op) {
      case 'input':
        return given[node.name];
      case 'conv': {
        const value = this.conv(
          inputs.length > 1 ? onnx.op('Concat', inputs, { axis: { int: 1 } }) : inputs[0],
          node.filter,
        );
        return node.relu ? onnx.op('Relu', [value]) : value;
      }
      case 'scale':
        return onnx.op('Mul', [
          inputs[0],
          typeof node.factor === 'string' ? given[node.factor] : onnx.floats([node.factor]),
        ]);
      case 'pool':
        return this.pool(inputs[0], node.channels);
      case 'upsample':
        return this.upsample(inputs[0], node.level);
      case 'poisson':
        return this.poisson(inputs[0], inputs[1], inputs[2]);
      default:
        return onnx.op({ relu: 'Relu', add: 'Add', subtract: 'Sub', multiply: 'Mul' }[node.op], inputs);
    }
  }

  private conv(value: string, filter: Filter): string {
    const { onnx, weights } = this;
    const { offset, inputs, outputs, size } = filter;
    const constant = (from: number, to: number, shape: number[]): string =>
      this.once(`weights ${from}`, () => onnx.floats(weights.subarray(from, to), shape));
    const operands = [value, constant(offset, biasOffset(filter), [outputs, inputs, size, size, size])];
    if (filter.bias) operands.push(constant(biasOffset(filter), endOf(filter), [outputs]));
    return onnx.op('Conv', operands, { pads: { ints: new Array(6).fill(size >> 1) } });
  }

  /** The padding at the far end is used only if the extent is odd. */
  private pool(value: string, channels: number): string {
    const { onnx } = this;
    const ones = this.once(`ones ${channels}`, () =>
      onnx.floats(new Array(8 * channels).fill(1), [channels, 1, 2, 2, 2]),
    );
    const attributes = { group: { int: channels }, strides: { ints: [2, 2, 2] }, pads: { ints: [0, 0, 0, 1, 1, 1] } };
    return onnx.op('Conv', [value, ones], attributes);
  }

  private upsample(value: string, level: number): string {
    const { onnx } = this;
    const doubled = onnx.op('Resize', [value, '', this.once('doubling', () => onnx.floats([1, 1, 2, 2, 2]))], {
      mode: { text: 'nearest' },
      coordinate_transformation_mode: { text: 'asymmetric' },
      nearest_mode: { text: 'floor' },
    });
    return onnx.op('Slice', [doubled, this.integers(0, 0, 0), this.extentsOf(level), this.integers(...SPACE)]);
  }

  private extentsOf(level: number): string {
    return this.once(`extents ${level}`, () => {
      const field = this.nodes.findIndex((node) => node.level === level);
      return this.onnx.op('Shape', [this.translate(field)], { start: { int: SPACE[0] } });
    });
  }

  private poisson(x: string, coupling: string, leak: string): string {
    const { onnx } = this;
    return [X, Y, Z].reduce(
      (sum, axis, channel) => {
        const faces = this.once(`${coupling} ${channel}`, () =>
          onnx.op('Slice', [coupling, this.integers(channel), this.integers(channel + 1), this.integers(1)]),
        );
        const flux = onnx.op('Mul', [faces, onnx.op('Sub', [x, this.shifted(x, axis, 1)])]);
        return onnx.op('Add', [sum, onnx.op('Sub', [flux, this.shifted(flux, axis, -1)])]);
      },
      onnx.op('Mul', [leak, x]),
    );
  }

  /** Moves each value one cell along an axis, forwards or backwards, and brings in zeros. */
  private shifted(value: string, axis: number, by: 1 | -1): string {
    const padded = this.onnx.op('Pad', [
      value,
      by > 0 ? this.integers(1, 0) : this.integers(0, 1),
      '',
      this.integers(axis),
    ]);
    const [start, end] = by > 0 ? [0, -1] : [1, Number.MAX_SAFE_INTEGER];
    return this.onnx.op('Slice', [padded, this.integers(start), this.integers(end), this.integers(axis)]);
  }

  private isNonzero(mask: Field): string {
    return this.once(`mask ${mask}`, () => this.onnx.op('Sign', [this.onnx.op('Abs', [this.translate(mask)])]));
  }

  private integers(...values: number[]): string {
    return this.once(`integers ${values}`, () => this.onnx.integers(values));
  }

  private once(key: string, make: () => string): string {
    const value = this.made.get(key) ?? make();
    this.made.set(key, value);
    return value;
  }
}
