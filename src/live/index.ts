// The "gambol/live" export, for a page.
import { loadTextures } from '../viewer/stage-objects.ts';
import type { SceneOptions, SceneSource } from '../workflows/types.ts';
import { Link } from './link.ts';
import { LiveLiquid } from './live-liquid.ts';

export type { LiveLiquid };

/**
 * How a live liquid's scene is read.
 *
 * @example
 * await createLiquid('dam-break', { overrides: { resolution: 96 }, onCpu: { resolution: 24 } });
 */
export interface LiveLiquidOptions extends Pick<SceneOptions, 'overrides' | 'files' | 'seed' | 'onWarning'> {
  /** More overrides, for when it runs on the CPU. One core keeps up with a `resolution` of about 24. */
  onCpu?: SceneOptions['overrides'];
}

/**
 * Makes a three.js object that simulates a liquid scene as it is shown. It runs on the scene's `device` or, if the scene
 * names none, on the GPU where there is one and else on the CPU. Rejects with a `GambolError`.
 *
 * @example
 * const liquid = await createLiquid('dam-break', { onCpu: { resolution: 24 } });
 * scene.add(liquid);
 * // Before each render:
 * liquid.update(secondsSinceTheLast);
 */
export async function createLiquid(
  scene: SceneSource,
  { onWarning = console.warn, overrides, files, seed, onCpu }: LiveLiquidOptions = {},
): Promise<LiveLiquid> {
  const link = new Link(onWarning);
  try {
    const base = globalThis.document?.baseURI ?? location.href;
    const open = { scene: scene instanceof URL ? scene.href : scene, base, overrides, files, seed, onCpu };
    const { facts, glimpse } = (await link.ask({ open })) as Required<NonNullable<Awaited<ReturnType<Link['ask']>>>>;
    return new LiveLiquid(link, facts, glimpse, await loadTextures(facts.stage));
  } catch (error) {
    link.close();
    throw error;
  }
}
