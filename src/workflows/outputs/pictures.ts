import { GambolError } from '../../core/errors.ts';
import type { Host, Renderer } from '../host.ts';
import type { OpenScene } from '../open-scene.ts';
import { isPicture } from './plan.ts';

/** The renderer, or why there is none. Without one the other outputs go ahead, if there are any. */
export async function findRenderer(
  host: Host,
  opened: Pick<OpenScene, 'warn'>,
  outputs: readonly string[],
): Promise<Renderer | GambolError> {
  try {
    return await host.openRenderer();
  } catch (error) {
    if (!(error instanceof GambolError)) throw error;
    const missing = new GambolError('failed', error.detail, error);
    if (outputs.every(isPicture)) throw missing;
    opened.warn(`${outputs.filter(isPicture).join(', ')} will not be written: ${error.message}`);
    return missing;
  }
}
