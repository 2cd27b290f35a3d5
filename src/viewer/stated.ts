// What a file's extras say of its bounds, its view and its frame rate.
import { Box3, MathUtils, Vector3 } from 'three';
import { isFigure, isPoint } from './clips.ts';
import type { Subject } from './framing.ts';

export const DEFAULT_FPS = 30;
const WATCHABLE_FPS = { least: 1, most: 240 };

/** Particles may be in any units, and so at any rate. One that cannot be watched is played at the usual rate. */
export const watchableFps = (fps: number): number =>
  fps < WATCHABLE_FPS.least || fps > WATCHABLE_FPS.most ? DEFAULT_FPS : fps;

export const statedFps = (fps: unknown): number => (isFigure(fps) && fps > 0 ? fps : DEFAULT_FPS);

/** Any program may have written the extras, so bounds that make no box are ignored. */
export function statedBounds(
  bounds: { min?: unknown; max?: unknown } | undefined,
  mayBeFlat: boolean,
): Box3 | undefined {
  const [min, max] = [bounds?.min, bounds?.max].map((point) => (isPoint(point) ? new Vector3(...point) : undefined));
  const sides = min && max ? [...max.clone().sub(min)] : [0];
  const isBox = mayBeFlat ? Math.min(...sides) >= 0 && Math.max(...sides) > 0 : Math.min(...sides) > 0;
  return isBox ? new Box3(min, max) : undefined;
}

/** Straight down has no left and right, and a floor cannot be seen from below. */
export function statedView(
  view: { azimuth?: unknown; elevation?: unknown } | undefined,
  lowest: number,
): Subject['view'] {
  const { azimuth, elevation } = view ?? {};
  return isFigure(azimuth) && isFigure(elevation)
    ? { azimuth, elevation: MathUtils.clamp(elevation, lowest, 89) }
    : undefined;
}
