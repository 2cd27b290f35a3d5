// The few shapes whose sums come closest to a set of long vectors, by the method of snapshots: the work is done on
// the small matrix of their dot products.

/** Components weaker than this share of the strongest, in energy, are rounding. */
const FAINTEST = 1e-11;
const MOST_SWEEPS = 30;
/** The squared cosine under which two rows count as perpendicular. */
const PERPENDICULAR = 1e-18;

export function dotProduct(a: Float32Array, b: Float32Array): number {
  let even = 0;
  let odd = 0;
  for (let i = 1; i < a.length; i += 2) {
    even += a[i - 1] * b[i - 1];
    odd += a[i] * b[i];
  }
  return even + odd + (a.length % 2 ? a[a.length - 1] * b[a.length - 1] : 0);
}

/** Turns two rows in their plane until they are perpendicular, and says whether they had to be. */
function separate(a: Float64Array, b: Float64Array, negligible: number): boolean {
  let aa = 0;
  let bb = 0;
  let ab = 0;
  for (let i = 0; i < a.length; i++) {
    aa += a[i] * a[i];
    bb += b[i] * b[i];
    ab += a[i] * b[i];
  }
  if (Math.min(aa, bb) <= negligible || ab * ab <= PERPENDICULAR * aa * bb) return false;
  const cotangent = (bb - aa) / (2 * ab);
  const tangent = (cotangent < 0 ? -1 : 1) / (Math.abs(cotangent) + Math.sqrt(1 + cotangent * cotangent));
  const cos = 1 / Math.sqrt(1 + tangent * tangent);
  const sin = cos * tangent;
  for (let i = 0; i < a.length; i++) {
    const first = a[i];
    a[i] = cos * first - sin * b[i];
    b[i] = sin * first + cos * b[i];
  }
  return true;
}

/** One-sided Jacobi. Each row of a positive semidefinite matrix becomes an eigenvector, as long as its eigenvalue. */
function diagonalise(rows: Float64Array[], negligible: number): void {
  for (let sweep = 0, turned = true; turned && sweep < MOST_SWEEPS; sweep++) {
    turned = false;
    for (let i = 0; i < rows.length; i++)
      for (let j = 0; j < i; j++) turned = separate(rows[j], rows[i], negligible) || turned;
  }
}

/** Up to `most` orthonormal vectors, the strongest first. The samples' mean is not taken out. */
export function principalComponents(samples: Float32Array[], most: number): Float32Array[] {
  const rows = samples.map(() => new Float64Array(samples.length));
  for (const [i, sample] of samples.entries())
    for (let j = 0; j <= i; j++) rows[i][j] = rows[j][i] = dotProduct(sample, samples[j]);
  const floor = FAINTEST * rows.reduce((sum, row, i) => sum + row[i], 0);
  diagonalise(rows, floor * floor);
  const strongest = rows
    .map((row) => ({ row, energy: Math.sqrt(row.reduce((sum, value) => sum + value * value, 0)) }))
    .filter(({ energy }) => energy > floor)
    .sort((a, b) => b.energy - a.energy)
    .slice(0, most);

  const sum = new Float64Array(samples[0]?.length ?? 0);
  return strongest.map(({ row, energy }) => {
    sum.fill(0);
    for (const [at, sample] of samples.entries()) {
      const share = row[at] / (energy * Math.sqrt(energy));
      for (let i = 0; i < sum.length; i++) sum[i] += share * sample[i];
    }
    return new Float32Array(sum);
  });
}
