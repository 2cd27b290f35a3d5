import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/project.ts';
import { times } from '../src/core/numbers.ts';
import { formatBytes } from '../src/formats/words.ts';
import { nodeHost } from '../src/workflows/node-host.ts';
import { type Bench, bake, describeTimes, median, run, secondsOf, show } from './measure.ts';

const DAM_BREAK = join(root, 'bench', 'dam-break-64.json');
const FOX_SPLASH = join(root, '..', 'shared', 'scenes', 'fox-splash.json');

const simulate = (threads: number, ...flags: string[]): ReturnType<typeof bake> =>
  bake(DAM_BREAK, '--no-output', '--threads', String(threads), ...flags);

/** `seconds` covers only its steps: Blender's start-up is not held against it. */
function mantaflow(): { steps: number; particles: number; seconds: number } {
  const script = join(root, 'bench', 'manta_dam_break.py');
  const blender = ['-b', '--factory-startup', '-t', '1', '--python-exit-code', '1', '--python', script];
  const { stdout } = run('blender', [...blender, '--', '--res', '64', '--precond', 'mic', '--rk', '2']);
  return JSON.parse(stdout.split('\n').find((line) => line.startsWith('{')) ?? '');
}

export function againstMantaflow({ runs }: Bench): void {
  const hasBlender = spawnSync('blender', ['--version']).status === 0;
  // Taking turns spreads any change in the machine's load over both.
  const rounds = times(runs, () => ({ ours: simulate(1), theirs: hasBlender ? [mantaflow()] : [] }));
  const ours = rounds.map((round) => round.ours);
  const theirs = rounds.flatMap((round) => round.theirs);
  const { steps, particles } = ours[0].report;
  show('Gambol, whole process, one thread', describeTimes(ours));
  show('  steps, particles', `${steps}, ${particles}`);
  if (!hasBlender) {
    show('mantaflow', 'skipped: Blender is not on the PATH');
    return;
  }
  if (theirs[0].steps !== steps) throw new Error(`mantaflow took ${theirs[0].steps} steps, and Gambol ${steps}.`);
  show('mantaflow, its steps alone, one thread', describeTimes(theirs));
  show('  steps, particles', `${theirs[0].steps}, ${theirs[0].particles}`);
  const ratio = secondsOf(theirs) / secondsOf(ours);
  show('Speed against mantaflow', `${ratio.toFixed(2)}×`, { text: '≥ 5×', met: ratio >= 5 });
}

export function twoThreads({ runs, scratch }: Bench): void {
  if (nodeHost.cores() < 2) {
    show('Two threads', 'skipped: this machine has one core');
    return;
  }
  const rounds = times(runs, () => [simulate(1), simulate(2)]);
  const [one, two] = [0, 1].map((index) => rounds.map((round) => round[index]));
  const ratio = secondsOf(one) / secondsOf(two);
  show('One thread', describeTimes(one));
  show('Two threads', describeTimes(two));
  show('Speed-up', `${ratio.toFixed(2)}×`, { text: '≥ 1.5×', met: ratio >= 1.5 });
  const [first, second] = ['1', '2'].map((threads) => {
    const path = join(scratch, `threads-${threads}.glb`);
    bake(DAM_BREAK, '--threads', threads, '-o', path);
    return readFileSync(path);
  });
  const same = first.equals(second);
  show('GLB bytes', same ? 'the same' : 'different', { text: 'the same', met: same });
}

/** The first 0.2 s of the dam break, at the same number of cells crossed in a step, less the time to set it up. */
function costAt(resolution: number): { nanoseconds: number; bytes: number } {
  const size = ['--set', `resolution=${resolution}`, '--set', `substeps=${resolution / 16}`];
  const setUp = simulate(1, ...size, '--set', 'duration=0');
  const { report, seconds, peakBytes } = simulate(1, ...size, '--set', 'duration=0.2');
  const particles = Number(report.particles);
  return { nanoseconds: (1e9 * (seconds - setUp.seconds)) / (particles * report.steps), bytes: peakBytes / particles };
}

export function scaling({ runs }: Bench): void {
  const rounds = times(runs, () => [costAt(64), costAt(128)]);
  const [small, large] = [0, 1].map((index) => ({
    nanoseconds: median(rounds.map((round) => round[index].nanoseconds)),
    bytes: median(rounds.map((round) => round[index].bytes)),
  }));
  const ratio = large.nanoseconds / small.nanoseconds;
  show('Time per particle and step at 64³', `${small.nanoseconds.toFixed(0)} ns`);
  show('Time per particle and step at 128³', `${large.nanoseconds.toFixed(0)} ns`);
  show('128³ against 64³', `${ratio.toFixed(2)}×`, { text: '≤ 1.5×', met: ratio <= 1.5 });
  const target = { text: '≤ 150 bytes', met: large.bytes <= 150 };
  show('Peak resident memory per particle at 128³', `${large.bytes.toFixed(0)} bytes`, target);
}

export function foxSplash({ runs, scratch }: Bench): void {
  if (!existsSync(FOX_SPLASH)) {
    show('fox-splash', 'skipped: ../shared is not there');
    return;
  }
  const takes = times(runs, () => bake(FOX_SPLASH, '-o', join(scratch, 'splash.glb')));
  const megabytes = takes[0].report.outputs[0].bytes / 1e6;
  show('Bake to a GLB, all cores', describeTimes(takes));
  show('Peak resident memory', formatBytes(takes[0].peakBytes));
  show('GLB size', `${megabytes.toFixed(1)} MB`, { text: '≤ 15 MB', met: megabytes <= 15 });
}
