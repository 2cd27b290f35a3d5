import { badInput } from '../../core/errors.ts';
import type { Frame } from '../../core/take.ts';
import type { OpenWriter, TakeWriter } from '../take-writer.ts';
import { jsonBytes } from './document.ts';
import { Materials } from './materials.ts';
import { checkFinite, type GlbOutput, openGlbOutput, outOfRoom, topLevel } from './output.ts';
import { PropClips } from './prop-clips.ts';
import { addProps } from './props.ts';

/** Room for the digits of bounds that grow. */
const BOUNDS_BYTES = 150;

function createPropWriter(output: GlbOutput): TakeWriter {
  const { stage, budget, document } = output;
  addProps(document, new Materials(document), budget.props, { share: true });
  const clips = new PropClips(document, stage);
  const fields = (animations: object[]): object => {
    const { min, max } = clips.bounds ?? stage.bounds;
    const frames = clips.firstFrames ?? stage.frames;
    return topLevel(document, { fps: stage.fps, frames, bounds: { min, max }, view: stage.view }, animations);
  };
  const fieldBytes = jsonBytes(fields([])) + BOUNDS_BYTES;

  const write = async (frame: Frame): Promise<void> => {
    checkFinite(output, frame);
    if (document.bytes + fieldBytes + clips.bytesWith(frame) > budget.bytes) throw outOfRoom(output, frame);
    clips.add(frame);
  };
  return {
    needs: [],
    write,
    takes: {
      async start(next) {
        clips.start(next);
        await output.flush();
      },
      drop: () => clips.drop(),
    },
    finish: () =>
      output.finish(async () => {
        if (clips.frames === 0 && !clips.firstFrames) await write({ index: 0, time: 0, poses: [] });
        return fields(clips.finish());
      }),
    abort: output.abort,
  };
}

/** Writes takes that are made of props as plain glTF, with a node for each prop and a clip for each take. */
export const openPropGlb: OpenWriter = async (path, stage, storage, options) => {
  if (stage.props.length === 0)
    throw badInput('this take has no surface and no models to put in a GLB. Write a .csv instead.', { file: path });
  return openGlbOutput(path, stage, storage, options, createPropWriter);
};
