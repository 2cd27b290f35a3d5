import { badInput } from '../../core/errors.ts';
import type { Points } from '../../core/take.ts';
import { openStreamedFile } from '../storage/streamed-file.ts';
import type { OpenWriter } from '../take-writer.ts';
import { TextBuffer } from '../text-buffer.ts';

const HEADER = 'frame,time,id,x,y,z,vx,vy,vz\n';

function printVector(text: TextBuffer, vectors: Points['positions'], point: number): void {
  if (vectors instanceof Float32Array) for (let i = 3 * point; i < 3 * point + 3; i++) text.text(',').float(vectors[i]);
  else for (let i = 3 * point; i < 3 * point + 3; i++) text.text(',').double(vectors[i]);
}

/** Writes a CSV row for each point in each frame. */
export const openTracks: OpenWriter = async (path, stage, storage) => {
  if (!stage.hasPoints)
    throw badInput(
      'this take has no particles, so it has no tracks. Write a .glb instead, or use a method with particles.',
      { file: path },
    );
  const file = await openStreamedFile(path, storage);
  const text = new TextBuffer().text(HEADER);
  const flush = (): Promise<void> => file.append(text.take());

  return {
    needs: ['points'],
    async write({ index, time, points }) {
      if (!points) return;
      const lead = `${index},${time},`;
      for (let point = 0; point < points.ids.length; point++) {
        text.text(lead).integer(points.ids[point]);
        printVector(text, points.positions, point);
        printVector(text, points.velocities, point);
        if (text.text('\n').full) await flush();
      }
    },
    finish: () => file.finish(flush),
    abort: file.abort,
  };
};
