// Runs whole processes and measures them from outside.
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { root } from '../scripts/project.ts';
import type { BakeReport, EvolveReport } from '../src/index.ts';

const cli = join(root, manifest.bin.gambol);

interface Run {
  /** Wall-clock time from start to exit. */
  seconds: number;
  stdout: string;
  stderr: string;
}

export interface CliRun extends Run {
  cpuSeconds: number;
  peakBytes: number;
}

/** What each part of the benchmark is given. */
export interface Bench {
  /** How many times to repeat each measurement. */
  runs: number;
  /** An empty folder for outputs. */
  scratch: string;
}

/** Throws unless the exit status is 0 or `tolerated`. */
export function run(command: string, args: string[], tolerated = 0): Run {
  const started = performance.now();
  const { status, error, stdout, stderr } = spawnSync(command, args, { encoding: 'utf8' });
  if (error || (status !== 0 && status !== tolerated))
    throw new Error(`${command} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  return { seconds: (performance.now() - started) / 1000, stdout, stderr };
}

/** A search that ends so has still run, and its report is a result. */
const GOAL_NOT_MET = 3;

const USAGE_PROBE = `process.on('exit', () => console.error('usage', JSON.stringify(process.resourceUsage())))`;

export function gambol(...args: string[]): CliRun {
  const probe = ['--import', `data:text/javascript,${USAGE_PROBE}`];
  const result = run(process.execPath, [...probe, cli, ...args], GOAL_NOT_MET);
  const usage: NodeJS.ResourceUsage = JSON.parse(result.stderr.slice(result.stderr.lastIndexOf('usage ') + 6));
  return { ...result, cpuSeconds: (usage.userCPUTime + usage.systemCPUTime) / 1e6, peakBytes: usage.maxRSS * 1024 };
}

export function bake(scene: string, ...flags: string[]): CliRun & { report: BakeReport } {
  const result = gambol('bake', scene, '--json', ...flags);
  return { ...result, report: JSON.parse(result.stdout) };
}

export function evolve(character: string, ...flags: string[]): CliRun & { report: EvolveReport } {
  const result = gambol('evolve', character, '--json', '--no-record', ...flags);
  return { ...result, report: JSON.parse(result.stdout) };
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[Math.floor((sorted.length - 1) / 2)] + sorted[Math.floor(sorted.length / 2)]) / 2;
}

export const secondsOf = (runs: { seconds: number }[]): number => median(runs.map(({ seconds }) => seconds));

/** The median, and the range beside it. */
export function describeTimes(runs: { seconds: number }[]): string {
  const times = runs.map(({ seconds }) => seconds);
  return `${secondsOf(runs).toFixed(2)} s (${Math.min(...times).toFixed(2)}–${Math.max(...times).toFixed(2)})`;
}

/** Prints one figure, with its target if it has one. */
export function show(label: string, value: string, target?: { text: string; met: boolean }): void {
  const verdict = target ? `target ${target.text}: ${target.met ? 'met' : 'MISSED'}` : '';
  console.log(`  ${label.padEnd(46)}${value.padEnd(26)}${verdict}`.trimEnd());
}
