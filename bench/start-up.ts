import { times } from '../src/core/numbers.ts';
import { type Bench, describeTimes, gambol, median, show } from './measure.ts';

export function startUp({ runs }: Bench): void {
  const cpu = median(times(3 * runs, () => gambol('--help').cpuSeconds));
  show('gambol --help, CPU time', `${cpu.toFixed(3)} s`, { text: '< 0.2 s', met: cpu < 0.2 });
  const tiny = ['bake', 'drop', '--no-output', '--threads', '1', '--set', 'resolution=8', '--set', 'duration=0'];
  show('A bake with nothing to do', describeTimes(times(3 * runs, () => gambol(...tiny))));
}
