import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { root } from '../scripts/project.ts';
import type { Choices } from '../src/core/choices.ts';
import { most, times } from '../src/core/numbers.ts';
import { Random } from '../src/core/random.ts';
import { inFull } from '../src/formats/words.ts';
import type { DirectReport } from '../src/index.ts';
import { fromPrior } from '../src/search/mcmc/draw.ts';
import { aimsOf } from '../src/worlds/table/aims.ts';
import { TableRehearsal } from '../src/worlds/table/rehearsal.ts';
import { tableSchema } from '../src/worlds/table/schema.ts';
import { Shot } from '../src/worlds/table/shot.ts';
import { tableOf } from '../src/worlds/table/table.ts';
import { type Bench, type CliRun, describeTimes, gambol, median, secondsOf, show } from './measure.ts';

const SHARED = join(root, '..', 'shared');
const SEEDS = 10;
const RANDOM_TRIES = 20_000_000;
/** What "a few seconds" is taken to mean, for a whole command. */
const FEW_SECONDS = 5;

type FaultOf = (scene: unknown, report: unknown) => string | undefined;

const sharedScene = (name: string): string => join(SHARED, 'scenes', name);
const readScene = (name: string): object => JSON.parse(readFileSync(sharedScene(name), 'utf8'));
const whole = (value: number): string => inFull(Math.round(value));

function hasShared(): boolean {
  if (!existsSync(sharedScene('dice.json'))) console.log('  The reference scenes are missing.');
  return existsSync(sharedScene('dice.json'));
}

const loadReplay = async (): Promise<FaultOf> =>
  (await import(pathToFileURL(join(SHARED, 'tools', 'replay-table.mjs')).href)).faultOf;

function direct(scene: string, ...flags: string[]): CliRun & { report: DirectReport } {
  const result = gambol('direct', scene, '--json', ...flags);
  return { ...result, report: JSON.parse(result.stdout) };
}

/** Calls `batch` for a second, and gives the rate of the counts that it returns. */
function perSecond(batch: () => number): number {
  const started = performance.now();
  let count = 0;
  while (performance.now() - started < 1000) count += batch();
  return (1000 * count) / (performance.now() - started);
}

export async function collisions({ runs }: Bench): Promise<void> {
  if (!hasShared()) return;
  const name = 'table-three-in-10.json';
  const scene = readScene(name);
  const random = new Random(1);
  const turns = times(4096, () => fromPrior(random, false));
  let drawn = 0;
  const choices: Choices = { normal: () => turns[drawn++ & 4095], uniform: () => 0.5 };
  const rateWith = (normalDegrees: number): number => {
    const shot = new Shot(tableOf(tableSchema.parse({ ...scene, pockets: [], vary: { normalDegrees } })));
    return perSecond(() => {
      let count = 0;
      for (shot.launch(choices); count < 1000 && shot.advance(Infinity); ) count++;
      return count;
    });
  };
  const faultOf = await loadReplay();
  const { report } = direct(sharedScene(name), '--no-output');
  const plainRate = (): number => perSecond(() => (faultOf(scene, report) ? 0 : (report.collisions as number)));
  const rates = times(runs, () => [rateWith(0), rateWith(3), plainRate()]);
  const [straight, turned, plain] = times(3, (column) => median(rates.map((row) => row[column])));
  show('collisions a second', whole(straight), { text: '2,000,000', met: straight >= 2e6 });
  show('with every normal turned', whole(turned));
  show('replay-table.mjs, which tries all pairs', whole(plain));
  show('turned, against that', `${(turned / plain).toFixed(1)}×`);
}

/** How many of so many takes, drawn from the prior, meet the goals. */
function countRandomFinds(name: string, tries: number): number {
  const scene = tableSchema.parse(readScene(name));
  const table = tableOf(scene);
  const rehearsal = new TableRehearsal({ table, endings: [aimsOf(scene.goals, table, scene.regions)] });
  const random = new Random(1);
  const choices: Choices = { normal: () => fromPrior(random, false), uniform: () => random.uniform() };
  let finds = 0;
  for (let tried = 0; tried < tries; tried++)
    if (rehearsal.simulate(choices, 0).misses.every((miss) => miss === 0)) finds++;
  return finds;
}

function showAgainstRandom(name: string, ours: number): void {
  const finds = countRandomFinds(name, RANDOM_TRIES);
  // The upper end of a Poisson count's 95% interval, which for no finds is 3.
  const atMost = finds === 0 ? 3 : finds + 2 + 1.65 * Math.sqrt(finds + 1);
  const ratio = (Math.LN2 * RANDOM_TRIES) / atMost / ours;
  show('  random search', `${finds} in ${whole(RANDOM_TRIES)}`);
  show('  its median over ours, at 95% confidence', `at least ${whole(ratio)}×`, { text: '100×', met: ratio >= 100 });
}

export async function shots(): Promise<void> {
  if (!hasShared()) return;
  const faultOf = await loadReplay();
  for (const name of readdirSync(join(SHARED, 'scenes')).filter((file) => /^table-.*\.json$/.test(file))) {
    const found = times(SEEDS, (seed) => direct(sharedScene(name), '--no-output', '--seed', String(seed + 1)));
    const confirmed = found.filter(({ report }) => report.met && !faultOf(readScene(name), report)).length;
    const counts = found.map(({ report }) => report.simulations);
    const usual = median(counts);
    show(name, `${confirmed} of ${SEEDS} confirmed`, { text: 'all', met: confirmed === SEEDS });
    const target = name.includes('nine-balls') ? { text: 'under 20,000', met: usual < 20_000 } : undefined;
    show('  simulations, median and most', `${whole(usual)}, ${whole(most(counts))}`, target);
    show('  whole command', describeTimes(found));
    if (name.includes('three-in-5')) showAgainstRandom(name, usual);
  }
}

function showOutcomes(label: string, found: ReturnType<typeof direct>[]): void {
  const met = found.filter(({ report }) => report.met).length;
  show(label, `${met} of ${found.length} found`, { text: 'all', met: met === found.length });
  show('  simulations, median', whole(median(found.map(({ report }) => report.simulations))));
  const quick = most(found.map(({ seconds }) => seconds)) <= FEW_SECONDS;
  show('  whole command, with its GLB', describeTimes(found), { text: `${FEW_SECONDS} s each`, met: quick });
}

export function outcomes({ scratch }: Bench): void {
  const output = ['-o', join(scratch, 'take.glb')];
  const faces = (roll: number): string[] =>
    [1 + (roll % 6), 1 + Math.floor(roll / 6)].flatMap((face, die) => ['--set', `goals[${die}].faceUp=${face}`]);
  if (hasShared())
    showOutcomes(
      'dice.json',
      times(36, (roll) => direct(sharedScene('dice.json'), ...faces(roll), ...output)),
    );
  const bins = direct('plinko', '--each', '--no-output').report.takes.map(({ name }) => /bin-\d+/.exec(name)?.[0]);
  showOutcomes(
    'plinko',
    bins.map((bin) => direct('plinko', '--set', `goals[0].endsIn=${bin}`, ...output)),
  );
  for (const job of ['dice --each', 'dice-set', 'bowling', 'sorted-balls', 'pool-break']) {
    const [scene, ...flags] = job.split(' ');
    const { report, seconds } = direct(scene, ...flags, ...output);
    const size = `${whole(report.outputs[0].bytes / 1000)} kB`;
    show(`${job}, ${whole(report.simulations)} simulations`, `${seconds.toFixed(1)} s, ${size}`, {
      text: 'found',
      met: report.met,
    });
  }
}

export function searchThreads({ runs }: Bench): void {
  const jobs = {
    'pool-break': ['--takes', '20'],
    dice: ['--each'],
  };
  for (const [scene, flags] of Object.entries(jobs)) {
    const pairs = times(runs, () =>
      ['1', '2'].map((threads) => direct(scene, ...flags, '--no-output', '--threads', threads)),
    );
    const [one, two] = times(2, (column) => pairs.map((pair) => pair[column]));
    show(`${scene} on one thread`, describeTimes(one));
    show('  on two', `${(secondsOf(one) / secondsOf(two)).toFixed(2)}× as fast`);
  }
}
