import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/project.ts';
import { times } from '../src/core/numbers.ts';
import { Random } from '../src/core/random.ts';
import { addScaled, byAxis, distance, dot, length, scale, subtract, unit, type Vec3 } from '../src/core/vector.ts';
import { formatBytes, inFull } from '../src/formats/words.ts';
import { nodeHost } from '../src/workflows/node-host.ts';
import { type Bench, bake, median, run, secondsOf, show } from './measure.ts';

const COUNT = 100_000;
const SOFTENING = 0.01;
const TIME_STEP = 0.001;
/** Force errors are measured on one body in this many. */
const STRIDE = 50;

interface Cluster {
  bodies: Vec3[];
  csv: string;
  scene: string;
}

/** The inner 99% of a Plummer sphere of unit mass and radius, at rest. */
function writeCluster(scratch: string, count: number): Cluster {
  const random = new Random(1);
  const bodies = times(count, () =>
    scale(unit(byAxis(() => random.normal())), ((0.99 * random.uniform()) ** (-2 / 3) - 1) ** -0.5),
  );
  const [csv, scene] = ['csv', 'json'].map((extension) => join(scratch, `plummer-${count}.${extension}`));
  writeFileSync(csv, `x,y,z,mass\n${bodies.map((body) => `${body},${1 / count}\n`).join('')}`);
  const forces = [{ type: 'gravity', constant: 1, softening: SOFTENING }];
  const particles = { file: `plummer-${count}.csv` };
  writeFileSync(scene, JSON.stringify({ version: 1, kind: 'particles', timeStep: TIME_STEP, particles, forces }));
  return { bodies, csv, scene };
}

/** One frame of so many steps. */
function simulate({ scene }: Cluster, steps: number, threads: number, ...flags: string[]): ReturnType<typeof bake> {
  const pace = ['--set', `duration=${steps * TIME_STEP}`, '--set', `fps=${1 / (steps * TIME_STEP)}`];
  return bake(scene, ...pace, '--threads', String(threads), ...flags);
}

/** The difference between a long run and a short one, which leaves out starting up and reading the file. */
function costOfStep(cluster: Cluster, threads: number): { seconds: number; peakBytes: number } {
  const steps = Math.max(3, (20 * COUNT) / cluster.bodies.length);
  const [short, long] = [1, 1 + steps].map((count) => simulate(cluster, count, threads, '--no-output'));
  return { seconds: (long.seconds - short.seconds) / steps, peakBytes: long.peakBytes };
}

const inMilliseconds = (seconds: number): string => `${(1000 * seconds).toFixed(0)} ms`;
const sampled = <Item>(items: Item[]): Item[] => items.filter((_, index) => index % STRIDE === 0);

function exactAcceleration(at: Vec3, bodies: Vec3[]): Vec3 {
  let sum: Vec3 = [0, 0, 0];
  for (const body of bodies) {
    const apart = subtract(body, at);
    const softened = dot(apart, apart) + SOFTENING * SOFTENING;
    sum = addScaled(sum, apart, 1 / (bodies.length * softened * Math.sqrt(softened)));
  }
  return sum;
}

/** From rest, a step of semi-implicit Euler leaves each velocity at the step times the first acceleration. */
function ourAccelerations(cluster: Cluster, scratch: string): Vec3[] {
  const tracks = join(scratch, 'first-step.csv');
  simulate(cluster, 1, 1, '--set', 'integrator=semi-implicit-euler', '-o', tracks);
  const rows = sampled(readFileSync(tracks, 'utf8').trimEnd().split('\n').slice(-COUNT));
  return rows.map((row) => byAxis((axis) => Number(row.split(',')[6 + axis]) / TIME_STEP));
}

/** The median and the 99th percentile. */
function errorsOf(found: Vec3[], exact: Vec3[]): number[] {
  const errors = exact.map((truth, body) => distance(found[body], truth) / length(truth)).sort((a, b) => a - b);
  return [0.5, 0.99].map((share) => errors[Math.floor(share * errors.length)]);
}

const describeErrors = (errors: number[]): string => errors.map((error) => error.toExponential(1)).join(', ');

function rebound(python: string, { csv }: Cluster): { version: string; seconds: number; accelerations: Vec3[] } {
  const script = join(root, 'bench', 'rebound_gravity.py');
  return JSON.parse(run(python, [script, csv, String(SOFTENING), String(STRIDE)]).stdout);
}

export function againstRebound({ runs, scratch }: Bench): void {
  const python = [process.env.REBOUND_PYTHON ?? [], 'python3', 'python']
    .flat()
    .find((command) => spawnSync(command, ['-c', 'import numpy, rebound']).status === 0);
  const cluster = writeCluster(scratch, COUNT);
  const exact = sampled(cluster.bodies).map((body) => exactAcceleration(body, cluster.bodies));
  // Taking turns spreads any change in the machine's load over both.
  const rounds = times(runs, () => ({
    ours: costOfStep(cluster, 1),
    theirs: python ? [rebound(python, cluster)] : [],
  }));
  const ours = secondsOf(rounds.map((round) => round.ours));
  const ourErrors = errorsOf(ourAccelerations(cluster, scratch), exact);
  show('Gambol, a step on one thread', inMilliseconds(ours));
  show('  force error: median, 99th percentile', describeErrors(ourErrors));
  if (!python) {
    show('REBOUND', 'skipped: no Python on the PATH has it. Name one that does in REBOUND_PYTHON');
    return;
  }
  const theirs = rounds.flatMap((round) => round.theirs);
  const theirErrors = errorsOf(theirs[0].accelerations, exact);
  show(`REBOUND ${theirs[0].version}, a step, in CPU time`, inMilliseconds(secondsOf(theirs)));
  show('  force error: median, 99th percentile', describeErrors(theirErrors));
  const ratio = secondsOf(theirs) / ours;
  show('Speed against REBOUND', `${ratio.toFixed(2)}×`, { text: '≥ 3×', met: ratio >= 3 });
  const shares = ourErrors.map((error, index) => error / theirErrors[index]);
  const target = { text: '≤ 1×', met: shares.every((share) => share <= 1) };
  show('Force error against REBOUND', shares.map((share) => `${share.toFixed(2)}×`).join(', '), target);
}

function compareThreads(cluster: Cluster, { runs, scratch }: Bench): void {
  const rounds = times(runs, () => [costOfStep(cluster, 1), costOfStep(cluster, 2)]);
  const [one, two] = [0, 1].map((index) => secondsOf(rounds.map((round) => round[index])));
  show('A step of 100,000 on two threads', inMilliseconds(two));
  show('Speed-up', `${(one / two).toFixed(2)}×`, { text: '≥ 1.5×', met: one / two >= 1.5 });
  const [first, second] = [1, 2].map((threads) => {
    const path = join(scratch, `gravity-${threads}.csv`);
    simulate(cluster, 3, threads, '-o', path);
    return readFileSync(path);
  });
  const same = first.equals(second);
  show('Bytes of the tracks', same ? 'the same' : 'different', { text: 'the same', met: same });
}

export function gravityScaling(bench: Bench): void {
  const clusters = [COUNT / 10, COUNT, COUNT * 10].map((count) => writeCluster(bench.scratch, count));
  const rounds = times(bench.runs, () => clusters.map((cluster) => costOfStep(cluster, 1)));
  const costs = clusters.map((_, index) => ({
    seconds: secondsOf(rounds.map((round) => round[index])),
    bytes: median(rounds.map((round) => round[index].peakBytes)),
  }));
  costs.forEach(({ seconds, bytes }, index) => {
    const count = inFull(clusters[index].bodies.length);
    show(`${count} bodies: a step, peak memory`, `${inMilliseconds(seconds)}, ${formatBytes(bytes)}`);
    if (index === 0) return;
    const [time, memory] = [seconds / costs[index - 1].seconds, bytes / costs[index - 1].bytes];
    show('  time against a tenth of them', `${time.toFixed(1)}×`, { text: '≤ 13×', met: time <= 13 });
    show('  memory against a tenth of them', `${memory.toFixed(1)}×`, { text: '≤ 12×', met: memory <= 12 });
  });
  if (nodeHost.cores() < 2) show('Two threads', 'skipped: this machine has one core');
  else compareThreads(clusters[1], bench);
}
