import { grad, lax, nn, numpy as np } from '@jax-js/jax';
import * as ort from 'onnxruntime-web';
import { afterAll, expect, test } from 'vitest';
import { writeOnnx } from '../../src/formats/onnx.ts';
import { ConvEngine } from '../../src/learn/conv/engine.ts';
import { biasOffset, endOf, type Filter, FilterBank } from '../../src/learn/conv/filters.ts';
import { ConvGraph, type Extents } from '../../src/learn/conv/graph.ts';
import { caseOf, everyOperation, FACTORS, mismatch, runCase } from './conv-cases.ts';
import { graphToOnnx } from './conv-onnx.ts';

const engine = await ConvEngine.start(1);
afterAll(() => engine.dispose());

test('the gradient of a network with two coarse levels matches jax-js', () => {
  const [graph, bank] = [new ConvGraph(), new FilterBank()];
  const entry = bank.add({ inputs: 2, outputs: 5, size: 3, bias: true });
  const shared = bank.add({ inputs: 5, outputs: 5, size: 3, bias: true });
  const exit = bank.add({ inputs: 10, outputs: 1, size: 1 });
  const x = graph.input('x', 2);
  const fine = graph.conv(entry, [x], { relu: true });
  const middle = graph.conv(shared, [graph.pool(fine)], { relu: true });
  const coarse = graph.conv(shared, [graph.pool(middle)]);
  const merged = graph.upsample(graph.add(middle, graph.upsample(coarse)));
  graph.output('y', graph.conv(exit, [fine, graph.multiply(merged, fine)]));
  const example = caseOf({ graph, bank }, [7, 4, 3], 1);

  const loss = (weights: np.Array): np.Array => {
    const conv = (filter: Filter, field: np.Array): np.Array => {
      const { offset, inputs, outputs, size } = filter;
      const kernel = weights.ref.slice([offset, biasOffset(filter)]).reshape([outputs, inputs, size, size, size]);
      const sum = lax.conv(field, kernel, [1, 1, 1], 'SAME');
      return filter.bias
        ? sum.add(weights.ref.slice([biasOffset(filter), endOf(filter)]).reshape([outputs, 1, 1, 1]))
        : sum;
    };
    const pool = (field: np.Array): np.Array => {
      const [z, y, x] = field.shape.slice(2).map((cells) => Math.ceil(cells / 2));
      const even = np.pad(
        field,
        field.shape.map((cells, axis): [number, number] => [0, axis < 2 ? 0 : cells % 2]),
      );
      return even.reshape([1, 5, z, 2, y, 2, x, 2]).sum([3, 5, 7]);
    };
    const upsample = (field: np.Array, [, , z, y, x]: number[]): np.Array =>
      [2, 3, 4].reduce((doubled, axis) => np.repeat(doubled, 2, axis), field).slice([], [], [0, z], [0, y], [0, x]);
    const tensor = (values?: Float32Array): np.Array =>
      np.array(Float32Array.from(values ?? [])).reshape([1, -1, 3, 4, 7]);

    const fine = nn.relu(conv(entry, tensor(example.inputs.get(x))));
    const middle = nn.relu(conv(shared, pool(fine.ref)));
    const coarse = conv(shared, pool(middle.ref));
    const merged = upsample(middle.add(upsample(coarse, middle.shape)), fine.shape);
    return conv(exit, np.concatenate([fine.ref, merged.mul(fine)], 1))
      .mul(tensor(example.slopes))
      .sum();
  };
  const expected = grad(loss)(np.array(Float32Array.from(example.weights))).dataSync();
  const { gradient } = runCase(engine, example, true);
  for (const filter of bank.filters) {
    const part = [filter.offset, endOf(filter)] as const;
    expect(mismatch(gradient.subarray(...part), expected.subarray(...part))).toBeLessThan(1e-5);
  }
});

test('onnxruntime-web runs one exported file on grids of any size, with the same result', async () => {
  const network = everyOperation(2, 3, true);
  const { weights } = caseOf(network, [1, 1, 1], 1);
  const model = { kind: 'pressure-network', recipe: {}, design: {}, weights, scores: {} } as const;
  ort.env.wasm.numThreads = 1;
  const session = await ort.InferenceSession.create(writeOnnx(graphToOnnx(network.graph, weights), model));
  const grids: Extents[] = [
    [8, 4, 4],
    [7, 5, 3],
    [9, 1, 6],
  ];
  for (const grid of grids) {
    const example = { ...caseOf(network, grid, 2), weights };
    const feeds: Record<string, ort.Tensor> = { gain: new ort.Tensor(Float32Array.of(FACTORS.gain)) };
    for (const [field, values] of example.inputs) {
      const node = network.graph.nodes[field];
      if (node.op === 'input') feeds[node.name] = new ort.Tensor(values, [1, node.channels, grid[2], grid[1], grid[0]]);
    }
    const { result } = await session.run(feeds);
    expect(mismatch(result.data as Float32Array, runCase(engine, example, false).output)).toBeLessThan(1e-5);
  }
  await session.release();
});
