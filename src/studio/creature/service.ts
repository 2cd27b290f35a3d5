import type { Character } from '../../core/character.ts';
import { locate } from '../../core/errors.ts';
import { loadEngine } from '../../engines/mujoco.ts';
import { addClips } from '../../formats/glb/edit/add-clips.ts';
import { TASKS } from '../../jobs/tasks.ts';
import { EvolveError } from '../../workflows/evolve/evolve-error.ts';
import type { Watching } from '../../workflows/evolve/learn.ts';
import type { EvolveOptions, EvolveResult, GenerationReport } from '../../workflows/evolve/types.ts';
import { openScene } from '../../workflows/open-scene.ts';
import type { Progress } from '../../workflows/types.ts';
import { describeScene } from '../../worlds/creature/describe.ts';
import { loadCreature } from '../../worlds/creature/load.ts';
import type { CreatureScene } from '../../worlds/creature/schema.ts';
import { spellOut } from '../../worlds/creature/spell-out.ts';
import type { Draft } from '../document.ts';
import { library, studioHost } from '../engine/host.ts';
import type { Call } from '../engine/messages.ts';
import { OUTPUTS } from './outputs.ts';
import { type Examined, type Physique, physiqueOf } from './physique.ts';
import { Projectionist, type Reel } from './projectionist.ts';

export { thin } from './thin.ts';

type Subject = Pick<Draft, 'scene' | 'files'>;

export type SearchEvent =
  { progress: Progress } | { generation: GenerationReport } | { physique: Physique } | { reel: Reel };

/** An action that fell short or broke says why in the report. */
export type Evolved = EvolveResult & { stopped: boolean };

let character: Character | undefined;
let projectionist: Projectionist | undefined;

/** Reads a scene's character, keeps it for `examine`, and gives it as one GLB with no clips. */
export async function open({ scene, files }: Subject, _: Call): Promise<Uint8Array> {
  const opened = await openScene(studioHost, scene, { files });
  const { character: name } = opened.scene as CreatureScene;
  const loaded: Character = await opened.context
    .loadCharacter(name)
    .catch((error) => Promise.reject(locate(error, { place: 'character' })));
  character = loaded;
  return addClips(loaded.file.bytes, loaded.file.readSibling, [], { replace: true });
}

/** Makes this scene's body for the character that is open. */
export async function examine(given: Draft['scene'], _: Call): Promise<Examined> {
  const opened = await openScene(studioHost, given, { onWarning: () => {} });
  // A genome that does not fit is no fault of the body.
  const scene = { ...(opened.scene as CreatureScene), genomes: [] };
  const context = { ...opened.context, loadCharacter: async () => character as Character };
  const cast = await loadCreature(scene, context);
  return {
    physique: physiqueOf(cast.creature),
    facts: describeScene(scene, cast, context),
    settings: spellOut(cast.creature, scene.body),
    warnings: opened.warnings,
  };
}

async function evolveInMemory({ scene, files }: Subject, options: EvolveOptions & Watching): Promise<Evolved> {
  const outputs = [OUTPUTS.clips, OUTPUTS.scene, OUTPUTS.plot, OUTPUTS.history];
  try {
    return { ...(await library.evolve(scene, { files, outputs, onWarning: () => {}, ...options })), stopped: false };
  } catch (error) {
    if (!(error instanceof EvolveError)) throw error;
    const { met, warnings } = error.partial.report;
    if (met && error.code !== 'interrupted') warnings.push(error.message);
    return { ...error.partial, stopped: error.code === 'interrupted' };
  }
}

/** The clips of a scene's genomes, with no search. */
export function recall({ draft, actions }: { draft: Subject; actions: EvolveOptions['actions'] }, _: Call) {
  return evolveInMemory(draft, { actions, generations: 0, outputs: [OUTPUTS.clips] });
}

/** Searches. After each reel it waits for `release`. `record` is the address of a studio. */
export function search(
  { draft: { scene, files }, checkpoint, record }: { draft: Subject; checkpoint?: Uint8Array; record?: string },
  { signal, emit }: Call<SearchEvent>,
): Promise<Evolved> {
  const own = new Projectionist((reel) => emit({ reel }), signal);
  let physique: Physique | undefined;
  projectionist = own;
  // What this thread needs only at the end, or if its workers are lost, is fetched now: the server may be gone by then.
  void Promise.allSettled([loadEngine(), TASKS.creature()]);
  return evolveInMemory(
    { scene, files: checkpoint ? { ...files, [OUTPUTS.checkpoint]: checkpoint } : files },
    {
      checkpoint: OUTPUTS.checkpoint,
      resume: checkpoint !== undefined,
      record,
      // One core is left for the page.
      threads: Math.max(2, studioHost.cores() - 1),
      signal,
      onProgress: (progress) => emit({ progress }),
      onGeneration(generation) {
        emit({ generation });
        own.present(generation);
      },
      watchTrials(run, lesson, { creature }) {
        if (!physique) {
          physique = physiqueOf(creature);
          emit({ physique });
        }
        return own.watch(run, lesson);
      },
    },
  );
}

export function release(_input: undefined, _: Call): void {
  projectionist?.release();
}
