import type { Frame, Impact, Material, Prop, Stage } from '../../src/core/take.ts';
import type { Pose, Vec3 } from '../../src/core/vector.ts';
import { MemoryStorage } from '../../src/formats/storage/storage.ts';
import { createWriter, type TakeWriter } from '../../src/formats/writers.ts';
import { sphereMesh } from '../../src/geometry/solids.ts';

export interface Take {
  stage: Stage;
  frames: Frame[];
}

export type Motion = (time: number) => Pose;

export const at = (position: Vec3): Pose => ({ position, rotation: [0, 0, 0, 1] });

export const ballOf = (name: string, radius: number, color: Material['color'] = [1, 0, 1, 1]): Prop => ({
  name,
  parts: [{ ...sphereMesh(radius), material: { name: 'paint', color, roughness: 1 } }],
  pose: at([0, 0, 0]),
});

/** A take in which prop k follows motion k, if it has one, with `keys` keys a frame. */
export function takeOf(
  props: Prop[],
  motions: (Motion | undefined)[],
  { impacts = [], keys = 1, ...changes }: Partial<Stage> & { impacts?: Impact[]; keys?: number } = {},
): Take {
  const stage: Stage = {
    fps: 30,
    frames: 31,
    bounds: { min: [-1, 0, -1], max: [1, 1, 1] },
    hasPoints: false,
    hasImpacts: true,
    props: props.map((prop, k) => ({ ...prop, pose: motions[k]?.(0) ?? prop.pose })),
    ...changes,
  };
  const frames = Array.from({ length: stage.frames }, (_, index) => {
    const times = Array.from({ length: index > 0 ? keys : 0 }, (_, key) => (index - 1 + (key + 1) / keys) / stage.fps);
    return {
      index,
      time: index / stage.fps,
      poses: motions.flatMap((motion, prop) => (motion ? times.map((time) => ({ prop, time, ...motion(time) })) : [])),
      impacts: impacts.filter(({ time }) => Math.ceil(time * stage.fps) === index),
    };
  });
  return { stage, frames };
}

export async function writeTakes(path: string, takes: Take[], maxBytes?: number): Promise<Uint8Array> {
  const storage = new MemoryStorage();
  const writer: TakeWriter = await createWriter(path, takes[0].stage, storage, { maxBytes, warn: () => {} });
  for (const [take, { stage, frames }] of takes.entries()) {
    if (take > 0) await writer.takes?.start(stage);
    for (const frame of frames) await writer.write(frame);
  }
  await writer.finish();
  return storage.files.get(path) as Uint8Array;
}
