import { GambolError } from '../../../core/errors.ts';
import type { Hand } from '../../../core/hand.ts';
import type { ParticlesSceneInput } from '../../../worlds/particles/schema.ts';
import { library, studioHost } from '../../engine/host.ts';
import type { Call } from '../../engine/messages.ts';
import type { RunFacts, Script } from '../types.ts';
import { Run, type Scenery, type Shot } from './run.ts';

const SAMPLES = 400;

let run: Run;

async function shoot(hand: Hand | undefined, { handOver }: Call<never>, isFirst?: boolean): Promise<Shot> {
  const shot = await run.shoot(hand, isFirst);
  if (shot.volume) handOver(shot.volume.image);
  return shot;
}

export async function start(
  script: Script,
  call: Call<never>,
): Promise<{ facts: RunFacts; scenery: Scenery; first: Shot }> {
  run = await Run.open(studioHost, script);
  return { facts: run.facts(), scenery: run.scenery(), first: await shoot(undefined, call, true) };
}

export const advance = (hand: Hand | undefined, call: Call<never>): Promise<Shot> => shoot(hand, call);

/** Fits a collision model to a scene's own hits or, if it has too few, to discs that obey its law. */
export async function fitModel({ scene, files }: Script, _: Call): Promise<Uint8Array> {
  const fitTo = async (source: object): Promise<Uint8Array> => {
    const recipe = { version: 1, kind: 'collision-model', samples: SAMPLES, scene: { ...source } } as const;
    const options = { files, outputs: ['model.json'], inMemory: true, onWarning() {} };
    return (await library.train(recipe, options)).files.get('model.json') as Uint8Array;
  };
  return fitTo(scene).catch((error) => {
    if (!(error instanceof GambolError && error.place === 'scene.duration')) throw error;
    const { collisions } = scene as ParticlesSceneInput;
    return fitTo({ collisions: { ...collisions, wallRestitution: 1, wallFriction: 0 } });
  });
}
