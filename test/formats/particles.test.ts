import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { GambolError } from '../../src/core/errors.ts';
import { readParticles } from '../../src/formats/particles/index.ts';
import type { Host } from '../../src/workflows/host.ts';
import { inspect } from '../../src/workflows/inspect/inspect.ts';
import { nodeHost } from '../../src/workflows/node-host.ts';
import { openScene } from '../../src/workflows/open-scene.ts';

/** With plain arrays, and the warnings. */
function read(text: string, frame?: number): Record<string, unknown> {
  const warnings: string[] = [];
  const file = readParticles(new TextEncoder().encode(text), frame, (message) => warnings.push(message));
  const plain = Object.entries(file).map(([key, value]) => [
    key,
    ArrayBuffer.isView(value) ? [...(value as Float64Array)] : value,
  ]);
  return { ...Object.fromEntries(plain), warnings };
}

const POSITIONS = [0.5, -1.25, 2, 3, 4.5, -6];
const VELOCITIES = [1, 2, 3, -0.5, 0, 0.25];
const xyz = (comment: string, tails = ['', '']): string =>
  `2\n${comment}\nAr 0.5 -1.25 2 ${tails[0]}\nKr 3 4.5 -6 ${tails[1]}\n`;
const PROPERTIES = 'Properties=species:S:1:pos:R:3';

describe('XYZ', () => {
  test.each([
    ['a free comment', xyz('argon, lattice=fcc, "Properties=none"')],
    ['an empty comment', xyz('')],
    ['a comment that is a number', xyz('12')],
    ['Fortran exponents', '2\n\nAr 5.0D-01 -0.125d+01 2.0E+000\nKr .3D1 0.45+001 -6.\n'],
    ['tabs, CRLF and blank lines', '\r\n 2 \r\nx y z\r\nAr\t0.5\t-1.25\t2\r\n\r\nKr\t3\t4.5\t-6\r\n\r\n'],
    [
      'columns in any order',
      '2\nproperties="id:I:1:f:R:2:pos:R:3:note:S:1:Z:I:1"\n1 9 9 0.5 -1.25 2 "a b" 18\n2 9 9 3 4.5 -6 c 36',
    ],
  ])('with %s', (_, text) => {
    expect(read(text)).toEqual({
      ...{ format: 'xyz', count: 2, dimensions: 3, positions: POSITIONS, species: ['Ar', 'Kr'] },
      ...{ frames: 1, frame: 0, warnings: [] },
    });
  });

  test.each(['velo', 'vel', 'velocities'])('velocities named %s', (name) => {
    expect(read(xyz(`${PROPERTIES}:${name}:R:3`, ['1 2 3', '-0.5 0 0.25'])).velocities).toEqual(VELOCITIES);
  });

  test("momenta are divided by the masses given, or else by the elements' own", () => {
    const given = read(xyz(`${PROPERTIES}:momenta:R:3:masses:R:1`, ['2 4 6 2', '-2 0 1 4']));
    expect(given).toMatchObject({ velocities: VELOCITIES, masses: [2, 4] });
    const implied = read(xyz(`${PROPERTIES}:momenta:R:3`, ['39.948 0 0', '0 83.798 0']));
    expect(implied).toMatchObject({ velocities: [1, 0, 0, 0, 1, 0], masses: [39.948, 83.798] });
  });

  test('radii and colours', () => {
    const file = read(xyz(`${PROPERTIES}:radius:R:1:color:R:3`, ['0.5 1 0 0.5', '2 0 1 0']));
    expect(file).toMatchObject({ radii: [0.5, 2], colors: [1, 0, 0.214, 0, 1, 0].map((c) => expect.closeTo(c, 2)) });
  });

  test.each([
    'Lattice="4 0 0 1 5 0 2 3 6" pbc="T F T" Origin="-1 -2 -3"',
    'note="not Lattice=\\"1\\"" origin = {-1 -2 -3} flag LATTICE = \'4 0 0 1 5 0 2 3 6\' pbc=\'True False True\'',
    'Lattice=[[4, 0, 0], [1, 5, 0], [2, 3, 6]] pbc=[T, F, T] Origin=[-1,-2,-3]',
    'Lattice="4,0 0 0 1,0 5,0 0 2 3 6,000" pbc="T F T" Origin="-1,0 -2 -3"',
    'Lattice="4,0,0 1,5,0 2,3,6" pbc="T F T" Origin="-1, -2, -3"',
  ])('a skewed cell: %s', (comment) => {
    const vectors = [0, 1, 2].map((row) => [4, 0, 0, 1, 5, 0, 2, 3, 6].slice(3 * row, 3 * row + 3));
    expect(read(xyz(comment)).cell).toEqual({ vectors, periodic: [true, false, true], origin: [-1, -2, -3] });
  });

  test('a slab with no third edge', () => {
    const vectors = [0, 1, 2].map((row) => [0, 0, 0].with(row, [4, 5, 1][row]));
    expect(read(xyz('Lattice="4 0 0 0 5 0 0 0 0"')).cell).toEqual({ vectors, periodic: [true, true, false] });
  });

  test('frames count from either end, and an unfinished last one is left out', () => {
    const text = `${xyz('')}1\n\nHe 7 8 9\n2\n\nAr 0 0 0\n`;
    expect(read(text)).toMatchObject({ frames: 2, frame: 0, positions: POSITIONS });
    expect(read(text, -1)).toMatchObject({
      frame: 1,
      positions: [7, 8, 9],
      warnings: [expect.stringMatching(/^line 8/)],
    });
    expect(() => read(text, 2)).toThrow('has 2 frames, and so no frame 2');
  });
});

test.each([
  ['a title', 'Run 7 of argon\n\n2\n\nAr 0.5 -1.25 2\nKr 3 4.5 -6\n'],
  ['a title with a date', `Run 3, 12 March 2024\n${xyz('')}`],
  ...[`Lattice="8 0 0 0 8 0 0 0 8" ${PROPERTIES}`, 'argon, after 10 steps', ''].map((comment) => [
    `double spacing, and the comment '${comment}'`,
    xyz(comment).repeat(2).replaceAll('\n', '\n\n'),
  ]),
  ['an empty comment, and gaps between its rows', '2\n\nAr 0.5 -1.25 2\n\nKr 3 4.5 -6\n'],
  ['semicolons and decimal commas', '2;;;\nargon;;;\nAr;0,5;-1,25;2\nKr;3;4,5;-6\n'],
])('XYZ may have %s', (_, text) => {
  expect(read(text)).toMatchObject({ format: 'xyz', positions: POSITIONS, species: ['Ar', 'Kr'] });
});

describe('CSV', () => {
  test.each([
    ['any order and case, with units', 'VZ (m/s),Y [m],x,"v_x",Z / m,vy\n3,-1.25,0.5,1,2,2\n0.25,4.5,3,-0.5,-6,0'],
    ['no header', '0.5,-1.25,2,1,2,3\n3,4.5,-6,-0.5,0,0.25\n'],
    ['decimal commas', 'x;y;z;vx;vy;vz\n0,5;-1,25;2;1;2;3\n3;4,5;−6;-0,5;0;0,25\n;;;;;\n'],
    ['decimal commas and no header', '0,5;-1,25;2;1;2;3\n3;4,5;-6;-0,5;0;0,25'],
    ['spaces', '# x y z vx vy vz\n 0.5  -1.25 2 1 2 3\n# a note\n3 4.5 -6 -0.5 0 0.25'],
    [
      'titles and a row of units',
      '2024\nStart, in x and y\n\npos_x\tpos_y\tpos_z\tvel x\tvel y\tvel z\nm\tm\tm\tm/s\tm/s\tm/s\n' +
        '0.5\t-1.25\t2\t1\t2\t3\n3\t4.5\t-6\t-0.5\t0\t0.25',
    ],
  ])('with %s', (_, text) => {
    expect(read(text)).toMatchObject({ format: 'csv', positions: POSITIONS, velocities: VELOCITIES, frames: 1 });
  });

  test('two dimensions, with everything else', () => {
    expect(read('type,x,y,m,diameter,colour\n"a, b",1,2,"1,250.5",3,#ff0000')).toMatchObject({
      ...{ dimensions: 2, positions: [1, 2, 0], species: ['a, b'], masses: [1250.5], radii: [1.5] },
      colors: [expect.closeTo(1, 3), 0, 0],
    });
  });

  test('columns that are not read, and mixed units, are warned of', () => {
    expect(read('x [km],y [km],vx [m/s],vy [m/s],charge\n1,2,3,4,5').warnings).toEqual([
      'line 1: these columns are not read: "charge".',
      expect.stringContaining('both km and m'),
    ]);
  });

  test('a line of text below the tracks is not a frame', () => {
    expect(read('frame,x,y,z\n0,1,2,3\n1,4,5,6\nEnd of run\n', -1)).toMatchObject({ frames: 2, positions: [4, 5, 6] });
  });

  test('any frame of tracks comes back exactly', () => {
    const row = fc.array(fc.double({ noNaN: true, noDefaultInfinity: true }), { minLength: 6, maxLength: 6 });
    const property = fc.property(fc.array(row, { minLength: 1, maxLength: 4 }), (rows) => {
      const body = rows.map((values, frame) => `${frame},${frame / 30},0,${values.join(',')}`);
      const last = rows[rows.length - 1].map((value) => value + 0);
      expect(read(['frame,time,id,x,y,z,vx,vy,vz', ...body].join('\n'), -1)).toMatchObject({
        ...{ positions: last.slice(0, 3), velocities: last.slice(3), frames: rows.length, warnings: [] },
      });
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });
});

test.each([
  ['', 'is empty'],
  ['ITEM: TIMESTEP\n0\n', 'is a LAMMPS dump'],
  ['3\n\nAr 0 0 0\nAr 1 1 1\n', 'line 1: counts 3 particles, and 2 follow'],
  ['1\n\nAr 0 0 0\nAr 1 1 1\n', 'line 4: "Ar 1 1 1" follows the 1 particles'],
  ['2\n\nAr 0 0 0\nAr 1 nan 1\n', 'line 4: y is "nan"'],
  ['2\n\nAr 0 0 0\nAr 1 1\n', 'line 4: has 3 columns'],
  [xyz(`${PROPERTIES}:velo:R:3`), 'line 3: has 4 columns, and Properties lists 7'],
  [xyz('Properties=species:S:1:pos:R'), 'line 2: Properties has "pos:R"'],
  [xyz('Lattice="1 0 0 0 1 0 0 0"'), 'line 2: Lattice is'],
  [xyz('Lattice="1 0 0 0 1 0 1 1 0"'), 'line 2: the edges of Lattice lie in one plane'],
  ['x,y,z\n', 'line 1: no rows follow the header'],
  ['x,y,mass\n1,2,3\n1,2,-3', 'line 3: mass is -3'],
  ['x,y,z\n1,2,3\n1,2', 'line 3: z is empty'],
  ['x,y\n1,5,2,5', 'line 2: has 4 columns'],
  ['x,y,X\n1,2,3', 'line 1: two columns are named'],
  ['a,b,c\n1,2,3', 'line 1: no columns of "a, b, c" are named x and y'],
  ['1,2,3,4', 'line 1: has 4 columns, and no header'],
  ['x;y\n0,5;3.000', 'line 2: "3.000" could be 3 or 3000'],
])('%j is refused', (text, message) => expect(() => read(text)).toThrow(message));

test('a damaged file is read or refused, and never crashes the reader', () => {
  const samples = [xyz(`Lattice="4 0 0 1 5 0 2 3 6" ${PROPERTIES} pbc="T T F"`), 'frame,x,"y",z\n0,1,2,3\n1,"4",5,6\n'];
  const damage = fc.array(fc.tuple(fc.nat(110), fc.nat(4), fc.constantFrom(...'"\n,;:# =[0x', '')), { maxLength: 4 });
  const property = fc.property(fc.constantFrom(...samples), damage, (sample, edits) => {
    const text = edits.reduce((old, [at, cut, put]) => old.slice(0, at) + put + old.slice(at + cut), sample);
    try {
      const { count, positions } = readParticles(new TextEncoder().encode(text));
      return count > 0 && positions.length === 3 * count && positions.every(Number.isFinite);
    } catch (error) {
      return error instanceof GambolError;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

describe('a file of particles given as a scene', () => {
  const source = (name: string) => ({ name, fileName: name, read: async () => new TextEncoder().encode(xyz('')) });
  const host = { ...nodeHost, source } as Host;

  test('is described by inspect', async () => {
    expect(await inspect(host, 'atoms.xyz')).toMatchObject({
      ...{ kind: 'particle-file', format: 'xyz', particles: 2, species: { Ar: 1, Kr: 1 } },
      bounds: { min: [0.5, -1.25, -6], max: [3, 4.5, 2] },
    });
  });

  test('is refused, with a scene that names it', () =>
    expect(openScene(host, 'atoms.xyz', {})).rejects.toThrow('"particles": { "file": "atoms.xyz" }'));
});
