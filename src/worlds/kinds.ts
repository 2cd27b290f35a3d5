import type { WorldKind } from '../core/world.ts';

/** Loads a kind on first use, so that a page downloads only the world it runs. `Input` is its scene as written. */
type Loader<Input> = (() => Promise<WorldKind>) & { input?: Input };

const lazy = <Input>(load: () => Promise<WorldKind>): Loader<Input> => load;

/** Every kind of world, under the name that a scene gives as its `kind`. */
export const KINDS = {
  liquid: lazy<import('./liquid/schema.ts').LiquidSceneInput>(async () => (await import('./liquid/kind.ts')).liquid),
  particles: lazy<import('./particles/schema.ts').ParticlesSceneInput>(
    async () => (await import('./particles/kind.ts')).particles,
  ),
  creature: lazy<import('./creature/schema.ts').CreatureSceneInput>(
    async () => (await import('./creature/kind.ts')).creature,
  ),
  cloth: lazy<import('./cloth/schema.ts').ClothSceneInput>(async () => (await import('./cloth/kind.ts')).cloth),
  table: lazy<import('./table/schema.ts').TableSceneInput>(async () => (await import('./table/kind.ts')).table),
  rigid: lazy<import('./rigid/schema.ts').RigidSceneInput>(async () => (await import('./rigid/kind.ts')).rigid),
};

export type KindName = keyof typeof KINDS;

export const KIND_NAMES = Object.keys(KINDS) as KindName[];

/**
 * A scene as a user writes it, of any kind or of one.
 *
 * @example
 * const scene: Scene<'liquid'> = { version: 1, kind: 'liquid', liquid: [{ box: { min: [0, 0, 0], max: [1, 0.2, 1] } }] };
 */
export type Scene<Kind extends KindName = KindName> = NonNullable<(typeof KINDS)[Kind]['input']>;
