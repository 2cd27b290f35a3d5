import { checkMemory } from '../../compute/memory.ts';
import type { Setting } from './setting.ts';

export function checkTankFits({ scene, tank }: Setting, bytes: number, machineLimit?: number): void {
  const what = `${tank.counts.join(' × ')} cells and their liquid`;
  const fix = (share: number): string => `Try "resolution": ${Math.floor(0.97 * scene.resolution * Math.cbrt(share))}.`;
  checkMemory({ bytes, what, place: 'resolution', fix }, machineLimit);
}
