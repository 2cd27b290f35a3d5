import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../scripts/project.ts';
import { times } from '../src/core/numbers.ts';
import { formatBytes } from '../src/formats/words.ts';
import { nodeHost } from '../src/workflows/node-host.ts';
import { type Bench, bake, describeTimes, median, run, secondsOf, show } from './measure.ts';

const MELT = join(root, 'bench', 'lj-melt.json');

const simulate = (threads: number, ...flags: string[]): ReturnType<typeof bake> =>
  bake(MELT, '--no-output', '--threads', String(threads), ...flags);

function lammps(): { seconds: number; energy: number } {
  process.env.OMP_NUM_THREADS = '1';
  const { seconds, stdout } = run('lmp', ['-in', join(root, 'bench', 'in.lj_melt'), '-log', 'none', '-sf', 'opt']);
  return { seconds, energy: Number(/^energy per atom: (\S+)/m.exec(stdout)?.[1]) };
}

export function againstLammps({ runs }: Bench): void {
  const hasLammps = spawnSync('lmp', ['-h']).status === 0;
  // Taking turns spreads any change in the machine's load over both.
  const rounds = times(runs, () => ({ ours: simulate(1), theirs: hasLammps ? [lammps()] : [] }));
  const ours = rounds.map((round) => round.ours);
  const theirs = rounds.flatMap((round) => round.theirs);
  const { kinetic, potential } = (ours[0].report.energy as { end: { kinetic: number; potential: number } }).end;
  const energy = (kinetic + potential) / Number(ours[0].report.particles);
  show('Gambol, whole process, one thread', describeTimes(ours));
  show('  energy per atom at the end', energy.toFixed(5));
  if (!hasLammps) {
    show('LAMMPS', 'skipped: lmp is not on the PATH');
    return;
  }
  show('LAMMPS -sf opt, whole process, one thread', describeTimes(theirs));
  show('  energy per atom at the end', theirs[0].energy.toFixed(5));
  const [ratio, gap] = [secondsOf(theirs) / secondsOf(ours), Math.abs(energy - theirs[0].energy)];
  show('Speed against LAMMPS', `${ratio.toFixed(2)}×`, { text: '≥ 1.2×', met: ratio >= 1.2 });
  show('Difference in energy per atom', gap.toFixed(5), { text: '≤ 0.003', met: gap <= 0.003 });
}

function twoThreads({ runs, scratch }: Bench, one: ReturnType<typeof bake>[]): void {
  if (nodeHost.cores() < 2) {
    show('Two threads', 'skipped: this machine has one core');
    return;
  }
  const two = times(runs, () => simulate(2));
  const ratio = secondsOf(one) / secondsOf(two);
  show('Two threads', describeTimes(two));
  show('Speed-up', `${ratio.toFixed(2)}×`, { text: '≥ 1.5×', met: ratio >= 1.5 });
  const [first, second] = ['1', '2'].map((threads) => {
    const path = join(scratch, `melt-${threads}.csv`);
    bake(MELT, '--threads', threads, '--set', 'duration=0.5', '-o', path);
    return readFileSync(path);
  });
  const same = first.equals(second);
  show('Bytes of the tracks', same ? 'the same' : 'different', { text: 'the same', met: same });
}

export function meltScaling(bench: Bench): void {
  const small = times(bench.runs, () => simulate(1));
  show('32,000 atoms, one thread', describeTimes(small));
  twoThreads(bench, small);
  const large = times(bench.runs, () => simulate(1, '--set', 'particles.cells=[40,40,50]'));
  const [smallBytes, largeBytes] = [small, large].map((takes) => median(takes.map((take) => take.peakBytes)));
  const [time, memory] = [secondsOf(large) / secondsOf(small), largeBytes / smallBytes];
  show('320,000 atoms, one thread', describeTimes(large));
  show('Time, against 32,000', `${time.toFixed(1)}×`, { text: '≤ 13×', met: time <= 13 });
  show('Peak resident memory', `${formatBytes(smallBytes)}, ${formatBytes(largeBytes)}`);
  show('Memory, against 32,000', `${memory.toFixed(1)}×`, { text: '≤ 12×', met: memory <= 12 });
}
