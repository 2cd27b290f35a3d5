// Whose a bake's checkpoint is: what the user gave, which must not change, and what Gambol made of it, which may.
import * as z from 'zod';
import { digest } from '../../core/digest.ts';
import { Keeper, outlineOf } from '../../core/keeper.ts';
import type { Stage } from '../../core/take.ts';
import type { Simulation } from '../../core/world.ts';
import type { Host } from '../host.ts';
import type { OpenScene } from '../open-scene.ts';
import { findChange, withDefaults } from '../outputs/changes.ts';

export const identitySchema = z.object({
  /** As it was given, without its defaults. */
  scene: z.record(z.string(), z.unknown()),
  files: z.array(z.tuple([z.string(), z.number()])),
  release: z.string(),
  /** The kind's. */
  stateVersion: z.int(),
  /** A digest of the names, types and lengths in the new world's state. */
  layout: z.string(),
  /** A digest of the counts that a frame must have to suit the stage. */
  cast: z.string(),
});

export type Identity = z.output<typeof identitySchema>;

function castOf({ frames, props, swarm, deformable, measures }: Stage): string {
  const vertices = deformable?.parts.map(({ positions }) => positions.length);
  return digest([frames, props.length, swarm?.count, vertices, measures?.map(({ name }) => name)]);
}

async function layoutOf(world: Simulation): Promise<string> {
  const keeper = new Keeper();
  await world.keepState?.(keeper);
  return digest(outlineOf(keeper.state));
}

/**
 * The world must have been made, and so have read its files, but must not have taken a step. The release is looked up only
 * when the result is called, since a short bake never saves.
 */
export async function identityOf(host: Host, opened: OpenScene, world: Simulation): Promise<() => Promise<Identity>> {
  // A GPU's state differs with the adapter, so no sample can hold a later build to it.
  const layout = world.remote ? undefined : await layoutOf(world);
  const cast = castOf(world.stage);
  return async () => {
    const release = (await host.release?.()) ?? '';
    return {
      scene: { ...opened.given },
      files: opened.checksums,
      release,
      stateVersion: opened.kind.stateVersion ?? 0,
      layout: layout ?? release,
      cast,
    };
  };
}

/** What the user has changed since, as a clause. A file that only one of two releases reads is no change of theirs. */
export function changeSince({ scene, files }: Identity, opened: OpenScene): string | undefined {
  const before = new Map<string, number[]>();
  for (const [name, sum] of files) before.set(name, [...(before.get(name) ?? []), sum]);
  const file = opened.checksums.find(([name, sum]) => before.get(name)?.includes(sum) === false);
  return findChange(withDefaults(opened.kind.schema, scene), opened.scene) ?? (file && `${file[0]} has changed`);
}

/** Whether a world can go on from a saved state to the bytes of an unbroken run. */
export const simulatesAlike = (before: Identity, now: Identity): boolean =>
  before.stateVersion === now.stateVersion && before.layout === now.layout && before.cast === now.cast;
