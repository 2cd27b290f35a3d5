import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/project.ts';
import { mean, times } from '../src/core/numbers.ts';
import { withFirstGuess } from '../src/worlds/liquid/pressure/first-guess.ts';
import { shippedTuner, tunedKit } from '../src/worlds/liquid/pressure/hybrid.ts';
import { networkKit, shippedNetwork } from '../src/worlds/liquid/pressure/network/kit.ts';
import { MULTIGRID } from '../src/worlds/liquid/pressure/solvers.ts';
import { liquidSchema } from '../src/worlds/liquid/schema.ts';
import { type Bench, bake, describeTimes, secondsOf, show } from './measure.ts';
import { type Entry, type Result, race, timeAt } from './pressure-race.ts';

const NETWORK_FILE = join(root, 'src', 'worlds', 'liquid', 'pressure', 'network', 'shipped.model.json');
const TOLERANCES = [1e-2, 1e-3, 1e-4, 1e-5];
const RESIDUAL = 1e-4;
const TARGET = 1.2;

/** Neither model was trained on any of these. */
const SCENES = [
  { file: 'examples/drop.json', solves: 12, fields: { resolution: 48, duration: 1.5 } },
  { file: 'bench/dam-break-64.json', solves: 10, fields: { resolution: 64, duration: 1 } },
  { file: 'examples/dam-break.json', solves: 8, fields: { resolution: 80, duration: 1, method: 'grid' } },
  { file: 'examples/dam-break.json', solves: 6, fields: { resolution: 128, duration: 0.7 } },
];

const describeResult = ({ milliseconds, residual }: Result): string =>
  `${residual.toExponential(0)} in ${milliseconds.toPrecision(3)} ms`.padEnd(20);

/** Gives the speed of each hybrid against the multigrid, at equal residual. */
async function raceOn({ file, solves, fields }: (typeof SCENES)[number], runs: number): Promise<number[]> {
  const scene = liquidSchema.parse({ ...JSON.parse(readFileSync(join(root, file), 'utf8')), ...fields });
  const network = await networkKit(await shippedNetwork(), 1);
  const rows = [
    { name: 'multigrid', kit: MULTIGRID, tolerances: TOLERANCES, runs },
    { name: 'hybrid', kit: tunedKit(await shippedTuner()), tolerances: TOLERANCES, runs },
    { name: 'hybrid, network first', kit: withFirstGuess(network, MULTIGRID), tolerances: TOLERANCES, runs: 1 },
    { name: 'network', kit: network, tolerances: [RESIDUAL], runs: 1 },
  ];
  const entries: Entry[] = rows.flatMap((row) => row.tolerances.map((tolerance) => ({ ...row, tolerance })));
  const results = await race(scene, solves, entries).finally(() => network.dispose?.());
  const curves = rows.map(({ kit }) => results.filter((_, index) => entries[index].kit === kit));

  console.log(`  ${file} at ${scene.resolution} cells, ${scene.method}: residual and time, over ${solves} solves`);
  for (const [index, { name }] of rows.entries())
    console.log(`    ${name.padEnd(24)}${curves[index].map(describeResult).join('')}`.trimEnd());
  const [plain, ...hybrids] = curves.slice(0, 3).map((curve) => timeAt(curve, RESIDUAL));
  show('  Hybrid against multigrid', `${(plain / hybrids[0]).toFixed(2)}×`);
  return hybrids.map((time) => plain / time);
}

function wholeBakes(runs: number): void {
  const simulate = (...settings: string[]): ReturnType<typeof bake> =>
    bake(
      'dam-break',
      '--no-output',
      '--threads',
      '1',
      ...['duration=1', ...settings].flatMap((each) => ['--set', each]),
    );
  const rounds = times(runs, () => ['multigrid', 'hybrid'].map((solver) => simulate(`pressure.solver=${solver}`)));
  const [multigrid, hybrid] = [0, 1].map((index) => rounds.map((round) => round[index]));
  console.log('  1 s of the dam-break example, whole process');
  show('  multigrid', describeTimes(multigrid));
  show('  hybrid', describeTimes(hybrid));
  show(
    '  hybrid, network first',
    describeTimes([simulate('pressure.solver=hybrid', `pressure.model=${NETWORK_FILE}`)]),
  );
  show('  network', describeTimes([simulate('pressure.solver=network')]));
  show('  Hybrid against multigrid', `${(secondsOf(multigrid) / secondsOf(hybrid)).toFixed(2)}×`);
}

export async function pressureSolvers({ runs }: Bench): Promise<void> {
  const speeds: number[][] = [];
  for (const scene of SCENES) speeds.push(await raceOn(scene, runs));
  const [tuned, guessed] = [0, 1].map((index) => Math.exp(mean(speeds.map((each) => Math.log(each[index])))));
  const target = { text: `≥ ${TARGET}×`, met: tuned >= TARGET };
  show(`Hybrid against multigrid, residual ${RESIDUAL.toExponential()}`, `${tuned.toFixed(2)}×`, target);
  show('The network as a first guess, likewise', `${guessed.toPrecision(2)}×`);
  wholeBakes(runs);
}
