import type { Vec3 } from '../../core/vector.ts';

/**
 * Makes solid whatever space the walls seal off from the edge of the lattice, such as the inside of a crate built
 * from separate panels. `values` are signed distances, in which those panels are `2 * halfThickness` thick.
 */
export function fillPockets(values: Float32Array, counts: Vec3, halfThickness: number): void {
  const [row, rows, layers] = counts;
  const layer = row * rows;
  const seen = new Uint8Array(values.length);
  let front: number[] = [];
  const reach = (node: number, floor: number): void => {
    if (seen[node] || !(values[node] > floor)) return;
    seen[node] = 1;
    front.push(node);
  };
  // A step off the end of a row or a layer lands on the lattice's edge again, which is already seen or is solid.
  const spread = (floor: number, visit?: (node: number) => void): void => {
    while (front.length > 0) {
      const nodes = front;
      front = [];
      for (const node of nodes) {
        visit?.(node);
        reach(node - 1, floor);
        reach(node + 1, floor);
        reach(node - row, floor);
        reach(node + row, floor);
        reach(node - layer, floor);
        reach(node + layer, floor);
      }
    }
  };

  for (let k = 0; k < layers; k++)
    for (let j = 0; j < rows; j++) {
      const isEdge = k === 0 || j === 0 || k === layers - 1 || j === rows - 1;
      for (let i = 0; i < row; i += isEdge ? 1 : row - 1) reach(i + row * j + layer * k, 0);
    }
  spread(0);

  // Depth in a pocket, and in the half of the wall that faces it, counts from the wall's far side.
  const deepen = (node: number): void => {
    values[node] = -values[node] - 2 * halfThickness;
  };
  for (let node = 0; node < values.length; node++) reach(node, 0);
  const pocket = front;
  front = [];
  for (const node of pocket) {
    deepen(node);
    for (const next of [node - 1, node + 1, node - row, node + row, node - layer, node + layer])
      reach(next, Math.min(0, 0.5 - halfThickness));
  }
  front.forEach(deepen);
}
