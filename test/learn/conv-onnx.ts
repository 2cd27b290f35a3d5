import type { ConvGraph } from '../../src/learn/conv/graph.ts';
import { appendToOnnx, fieldShape } from '../../src/learn/conv/to-onnx.ts';
import { OnnxGraph, type Shape } from '../../src/learn/onnx-graph.ts';

/** A graph as a whole model, which takes each input and named factor by its name. */
export function graphToOnnx(graph: ConvGraph, weights: Float32Array): OnnxGraph {
  const onnx = new OnnxGraph();
  const given: Record<string, string> = {};
  const declare = (name: string, shape: Shape): void => {
    given[name] ??= onnx.input(name, shape, name);
  };
  for (const node of graph.nodes)
    if (node.op === 'input') declare(node.name, fieldShape(node.channels, node.level));
    else if (node.op === 'scale' && typeof node.factor === 'string') declare(node.factor, [1]);
  const values = appendToOnnx(onnx, graph, weights, given);
  for (const { name, field } of graph.outputs) {
    const { channels, level } = graph.nodes[field];
    onnx.output(name, values[name], fieldShape(channels, level), name);
  }
  return onnx;
}
