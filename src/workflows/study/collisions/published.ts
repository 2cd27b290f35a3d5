// Tables 4.1 to 4.3 of Larionov (2013). Each figure is from a single run.
export const SAMPLE_COUNTS = [76, 324, 672];

type BySize = [number | null, number, number];
type Line = [layers: number[], velocity: BySize, position: BySize, collisions: BySize, seconds: BySize];

const LINES: Line[] = [
  [
    [5, 5],
    [2.377, 1.357, 1.273],
    [1.394, 0.8881, 0.7904],
    [289, 300, 288],
    [16.94, 63.45, 70.29],
  ],
  [
    [10, 5],
    [1.199, 0.3152, 0.6532],
    [0.6596, 0.9759, 0.9372],
    [131, 314, 303],
    [9.544, 176.54, 68.78],
  ],
  [
    [10, 10],
    [4.558, 0.2632, 0.7738],
    [2.6051, 0.6147, 0.6621],
    [652, 275, 288],
    [8.85, 61.33, 16.06],
  ],
  [
    [20, 15],
    [8.271, 0.1559, 0.08141],
    [6.0223, 0.3126, 0.3356],
    [1509, 336, 412],
    [23.84, 117.2, 697.6],
  ],
  [[5], [2.236, 1.543, 1.342], [0.9082, 0.7961, 0.7882], [317, 278, 271], [1.824, 6.206, 10.84]],
  [[10], [1.82, 0.9019, 0.407], [1.115, 0.7176, 0.5354], [383, 309, 303], [6.43, 46.09, 85.95]],
  [[20], [2.14, 0.1298, 0.09193], [3.31, 0.3202, 0.2936], [501, 341, 380], [3.381, 101.4, 129.8]],
  [[25], [null, 0.112, 0.08796], [null, 0.3136, 0.22], [null, 336, 376], [null, 53.66, 84.84]],
  [[35], [null, 0.1483, 0.09733], [null, 0.3475, 0.2708], [null, 347, 360], [null, 41.76, 120.8]],
];

export const LAYOUTS = LINES.map(([layers]) => layers);

interface Published {
  velocityError: number;
  positionError: number;
  collisions: number;
  trainSeconds: number;
}

/** Null where the paper has no figure. */
export function publishedFor(layers: number[], samples: number): Published | null {
  const [, ...tables] = LINES.find(([other]) => other.join() === layers.join()) ?? [];
  const [velocityError, positionError, collisions, trainSeconds] = tables.map(
    (table) => table[SAMPLE_COUNTS.indexOf(samples)],
  );
  return velocityError ? ({ velocityError, positionError, collisions, trainSeconds } as Published) : null;
}
