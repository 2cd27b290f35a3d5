import { BakeError } from '../../workflows/bake/bake-error.ts';
import type { BakeResult, Progress } from '../../workflows/types.ts';
import type { Draft } from '../document.ts';
import { library } from '../engine/host.ts';
import type { Call } from '../engine/messages.ts';
import { paced } from './paced.ts';

/** Bakes to memory. A bake that is cut short gives its frames so far, and says why in `shortfall`. */
export async function bake(
  { draft: { scene, files }, outputs }: { draft: Pick<Draft, 'scene' | 'files'>; outputs: string[] },
  { signal, emit }: Call<Progress>,
): Promise<BakeResult & { shortfall?: string }> {
  try {
    return await library.bake(scene, { files, outputs, signal, onProgress: paced(emit), onWarning: () => {} });
  } catch (error) {
    if (error instanceof BakeError && error.partial.files.size > 0)
      return { ...error.partial, shortfall: error.message };
    throw error;
  }
}
