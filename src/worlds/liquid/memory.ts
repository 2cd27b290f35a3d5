import { describeBytes, HEAP_CEILING } from '../../compute/heap.ts';
import { badInput } from '../../core/errors.ts';
import type { Setting } from './setting.ts';

/** Refuses a scene that needs more than WebAssembly can address, or than the machine has. */
export function checkMemory({ scene, tank }: Setting, bytes: number, machineLimit = Infinity): void {
  const limit = Math.min(HEAP_CEILING, machineLimit);
  if (bytes <= limit) return;
  const fits = Math.floor(0.97 * scene.resolution * Math.cbrt(limit / bytes));
  const whose = limit < HEAP_CEILING ? 'this machine can give' : 'the most that a simulation can have is';
  throw badInput(
    `${tank.counts.join(' × ')} cells and their liquid need ${describeBytes(bytes)} of memory, and ${whose} ` +
      `${describeBytes(limit)}. Try "resolution": ${fits}.`,
    { place: 'resolution' },
  );
}
