import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { times } from '../../src/core/numbers.ts';
import { readRecording } from '../../src/formats/recordings/index.ts';
import type { RecordingOptions } from '../../src/formats/recordings/recording.ts';
import { bytesOf } from './support.ts';

const FRAMES = times(6, (frame) => frame);
const t = (frame: number): number => frame / 4;
const a = (frame: number): number[] => [frame - 2.5, 0.25 * frame];
const b = (frame: number): number[] => [7.5 - frame, -1.5];

const EXPECTED = [a, b].map((body) => ({
  times: FRAMES.map(t),
  positions: FRAMES.flatMap((frame) => [...body(frame), 0]),
}));

const wide = (row: (frame: number) => unknown[] = (f) => [t(f), ...a(f), ...b(f)], separator = ','): string =>
  FRAMES.map((frame) => row(frame).join(separator)).join('\n');
const long = (row: (frame: number, id: number, x: number, y: number) => unknown[]): string =>
  FRAMES.flatMap((frame) => [a, b].map((body, id) => row(frame, id, body(frame)[0], body(frame)[1]).join())).join('\n');

function read(text: string | Uint8Array, options?: RecordingOptions) {
  const warnings: string[] = [];
  const bytes = typeof text === 'string' ? bytesOf(text) : text;
  const recording = readRecording(bytes, options, (message) => warnings.push(message));
  const motion = recording.tracks.map((track) => ({ times: [...track.times], positions: [...track.positions] }));
  return { ...recording, motion, warnings };
}

describe('a recording is read the same', () => {
  test.each<[string, string, RecordingOptions?]>([
    ...[
      't,x1,y1,x2,y2',
      't (s),x1 (cm),y1 (cm),x2 (cm),y2 (cm)',
      'Time [s],Puck A X [px],Puck A Y [px],Puck B X [px],Puck B Y [px]',
      'time_s,red_x_mm,red_y_mm,blue_x_mm,blue_y_mm',
      't/s,xA/m,yA/m,xB/m,yB/m',
      't,ax,ay,bx,by',
      't,p1x,p1y,p2x,p2y',
      'seconds,ball1PosX,ball1PosY,ball2PosX,ball2PosY',
      '"Video: Time (s)","Video: X (m)","Video: Y (m)","Video: X 2 (m)","Video: Y 2 (m)"',
      ',mass A,,mass B,\nt,x,y,x,y',
      'Positions x and y of two pucks\nfps,4\n\nt,x_{1},y_{1},x_{2},y_{2}\ns,cm,cm,cm,cm',
      '# t, x1, y1, x2, y2',
    ].map((header): [string, string] => [`under ${JSON.stringify(header)}`, `${header}\n${wide()}`]),
    ['in any order of columns', `y2,x2,y1,x1,t\n${wide((f) => [t(f), ...a(f), ...b(f)].reverse())}`],
    ['with no header', wide(undefined, ';')],
    ...[';', ' '].map((mark): [string, string] => [
      `under a dated title, split by "${mark}"`,
      `Run 3, 12 March 2024\n${wide(undefined, mark)}`,
    ]),
    ['with spaces between', `t x1 y1 x2 y2\n${wide(undefined, '  ')}`],
    [
      'with decimal commas',
      `t;x1;y1;x2;y2\r\n${wide(undefined, ';').replaceAll('.', ',').replaceAll('-', '−')}\r\n;;;;`,
    ],
    [
      'with rates beside',
      `t,x,y,v_{x},v_{y},a_{x},a_{y},t,x,y\n${wide((f) => [t(f), a(f), 9, 9, '', '', t(f), b(f)])}`,
    ],
    ['in milliseconds', `Time (ms),T 1/0/X,T 1/0/Y,T 2/0/X,T 2/0/Y\n${wide((f) => [1000 * t(f), a(f), b(f)])}`],
    ['by the clock', `time,x1,y1,x2,y2\n${wide((f) => [`0:00:0${t(f)}`, a(f), b(f)])}`],
    ['in two units', `t,x1 (m),y1 (m),x2 (cm),y2 (cm)\n${wide((f) => [t(f), a(f), b(f).map((x) => 100 * x)])}`],
    ['one below another', `A\nt,x,y\n${wide((f) => [t(f), a(f)])}\n\nB\nt,x,y\n${wide((f) => [t(f), b(f)])}`],
    ['a frame a row', `x1,y1,x2,y2\n${wide((f) => [a(f), b(f)])}`, { fps: 4 }],
    [
      'from DeepLabCut',
      `bodyparts,a,a,a,b,b,b\ncoords,x,y,likelihood,x,y,likelihood\n${wide((f) => [f, a(f), 1, b(f), 1])}`,
      { fps: 4 },
    ],
    [
      'with named columns',
      `q,r,s,u,v,w\n${wide((f) => [a(f), 3, b(f), t(f)])}`,
      { columns: ['x1', 'y1', '', 'x2', 'y2', 'time'] },
    ],
    ['as our own tracks', `frame,time,id,x,y,z,vx,vy,vz\n${long((f, id, x, y) => [f, t(f), id, x, y, 0, 1, 2, 3])}`],
    ['long with no header', long((f, id, x, y) => [t(f), id, x, y])],
    [
      'from trackpy',
      `frame,y,x,mass,size,frame,particle\n${long((f, id, x, y) => [f, y, x, 90 + f, 2, f, id])}`,
      { fps: 4 },
    ],
    [
      'from TrackMate',
      'LABEL,ID,TRACK_ID,POSITION_X,POSITION_Y,POSITION_T,FRAME\nLabel,Spot ID,Track ID,X,Y,T,Frame\n,,,(micron),(micron),(sec),\n' +
        long((f, id, x, y) => [`ID${2 * f + id}`, 2 * f + id, id, x, y, t(f), f]),
    ],
  ])('%s', (_, text, options) => expect(read(text, options).motion).toEqual(EXPECTED));

  test('in UTF-16, with tabs', () => {
    const text = `\uFEFFt\tx1\ty1\tx2\ty2\n${wide(undefined, '\t')}`;
    expect(read(new Uint8Array(Buffer.from(text, 'utf16le'))).motion).toEqual(EXPECTED);
  });

  test('in any order of rows, with blank and repeated ones among them', () => {
    const rows = long((f, id, x, y) => [t(f), `ball ${9 + id}`, x, y]).split('\n');
    const all = [...rows, rows[3], '', ',,,', 't,name,x,y'];
    const shuffled = fc.shuffledSubarray(all, { minLength: all.length });
    const isSame = (lines: string[]): void => {
      expect(read(`t,name,x,y\n${lines.join('\n')}`).motion).toEqual(EXPECTED);
    };
    fc.assert(fc.property(shuffled, isSame), { seed: 1, numRuns: 30 });
  });
});

test('lost positions are left out', () => {
  const lost = [
    ['', ''],
    ['NaN', 'NaN'],
    [1, '#N/A'],
  ];
  const { motion } = read(`t,x1,y1,x2,y2\n${wide((f) => [t(f), lost[f] ?? a(f), b(f)])}`);
  expect(motion.map((track) => track.times)).toEqual([[0.75, 1, 1.25], EXPECTED[1].times]);
});

test('units come from the header, and masses only from a column that never changes', () => {
  const { lengthUnit, timeUnit, tracks } = read(
    `frame,id,x [mm],y [mm],mass,radius [cm]\n${long((f, id, x, y) => [f, id, x, y, 5 + f, 1 + id])}`,
  );
  expect([lengthUnit, timeUnit]).toEqual(['mm', 'frame']);
  expect(tracks.map(({ mass, radius }) => [mass, radius])).toEqual([
    [undefined, 10],
    [undefined, 20],
  ]);
});

test('rounded times are made even again, across lost frames', () => {
  const frames = times(90, (frame) => frame).filter((frame) => frame % 17 !== 5);
  const { motion } = read(`t,x1,x2\n${frames.map((frame) => `${(frame / 29.97).toFixed(2)},${frame},0`).join('\n')}`);
  const { times: found } = motion[0];
  for (const [index, frame] of frames.entries())
    if (index > 0) expect(found[index] - found[index - 1]).toBeCloseTo((frame - frames[index - 1]) / 29.97, 4);
});

test('a guess at the columns is told', () =>
  expect(read(wide()).warnings).toEqual([expect.stringContaining('read as time, x1, y1, x2, y2')]));

test.each<[string, RegExp, RecordingOptions?]>([
  ['', /no rows of numbers/],
  [wide((f) => [t(f), a(f), b(f), a(f)]), /^line 1: .*3 bodies in a plane or 2 in space.*tracks.columns/],
  [wide((f) => [f * f * f, a(f), b(f)]), /^line 1: has 5 columns and no header/],
  [`when,p,q,r,s\n${wide()}`, /^line 1: no columns of "when, p, q, r, s" are named x and y/],
  [wide(), /^line 1: has 5 columns, and tracks.columns names 3/, { columns: ['t', 'x', 'y'] }],
  [`x1,y1,x2,y2\n${wide((f) => [a(f), b(f)])}`, /^line 1: no column is named time or frame.*tracks.fps/],
  [`t,x,y\n${wide((f) => [t(f), a(f)])}`, /follows one body/],
  [`t,x,y\n${long((f, _, x, y) => [t(f), x, y])}`, /^line 3: .*second place at the time of line 2.*column named id/],
  [`t,x1,y1,x2,y2\n${wide().replace('7.5', '7.5cm')}`, /^line 2: x2 is "7.5cm"/],
  [`t,x1,y1,x2,y2\n${wide().replaceAll('.', ',')}`, /^line 2: .*separate the columns by semicolons/],
  [`t,x1 (px),y1 (px),x2 (m),y2 (m)\n${wide()}`, /^line 1: "x1 \(px\)" and "x2 \(m\)" differ in unit/],
])('what is unclear is refused: %#', (text, message, options) => expect(() => read(text, options)).toThrow(message));
