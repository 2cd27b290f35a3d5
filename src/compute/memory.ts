import { badInput } from '../core/errors.ts';
import { describeBytes, HEAP_CEILING } from './heap.ts';

/** What a scene asks of the memory, and how to ask for less. */
interface Need {
  bytes: number;
  /** What needs it, in the plural, such as `9000000 particles`. */
  what: string;
  /** The field to change. */
  place: string;
  /** The sentence that says how, given the share of the bytes that would fit. */
  fix(share: number): string;
}

/** Refuses a scene that needs more than WebAssembly can address, or than the machine has. */
export function checkMemory({ bytes, what, place, fix }: Need, machineLimit = Infinity): void {
  const limit = Math.min(HEAP_CEILING, machineLimit);
  if (bytes <= limit) return;
  const whose = limit < HEAP_CEILING ? 'this machine can give' : 'the most that a simulation can have is';
  const cause = `${what} need ${describeBytes(bytes)} of memory, and ${whose} ${describeBytes(limit)}.`;
  throw badInput(`${cause} ${fix(limit / bytes)}`, { place });
}
