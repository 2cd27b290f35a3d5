// The learned runs that can play beside a scene's exact one.
import type { ModelKind } from '../../core/trained.ts';
import type { Scene } from '../../worlds/kinds.ts';
import type { Draft } from '../document.ts';

/** The name under which a model that was fitted on the spot is given to its scene. */
export const FITTED = 'fitted.model.json';

export interface Rival {
  /** Unique among a scene's rivals. */
  title: string;
  solver?: 'network' | 'hybrid';
  model?: string;
  isFitted?: boolean;
}

/** A model file says what it is in its first lines. */
function kindOfModel(bytes: Uint8Array): ModelKind | undefined {
  const head = new TextDecoder().decode(bytes.subarray(0, 400));
  return head.includes('"gambol-model"') ? (/"kind"\s*:\s*"([\w-]+)"/.exec(head)?.[1] as ModelKind) : undefined;
}

/** The scene's own choice, if it has made one, comes first. */
export function rivalsOf({ scene, files }: Draft): Rival[] {
  const models = (...kinds: (ModelKind | undefined)[]): string[] =>
    Object.keys(files).filter((name) => kinds.includes(kindOfModel(files[name])));
  const first = (rivals: Rival[], isOwn: (rival: Rival) => boolean): Rival[] =>
    rivals.sort((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
  if (scene.kind === 'liquid')
    return first(
      [
        { title: 'Pressure network', solver: 'network' },
        { title: 'Hybrid', solver: 'hybrid' },
        ...models('pressure-network').map((model): Rival => ({ title: `Network: ${model}`, solver: 'network', model })),
        ...models('pressure-network', 'multigrid-tuner').map(
          (model): Rival => ({ title: `Hybrid: ${model}`, solver: 'hybrid', model }),
        ),
      ],
      ({ solver, model }) => solver === scene.pressure?.solver && model === scene.pressure?.model,
    );
  if (scene.kind !== 'particles' || !scene.collisions) return [];
  return first(
    [
      { title: 'Fitted to this scene', model: FITTED, isFitted: true },
      ...models('collision-model').map((model) => ({ title: model, model })),
    ],
    ({ model }) => model === scene.collisions?.model,
  );
}

/** The scene under a rival, or without one under its exact solver or law. */
export function withRival(scene: Scene, { solver, model }: Partial<Rival> = {}): Scene {
  if (scene.kind === 'liquid') return { ...scene, pressure: { ...scene.pressure, solver, model } };
  return scene.kind === 'particles' ? { ...scene, collisions: { ...scene.collisions, model } } : scene;
}
