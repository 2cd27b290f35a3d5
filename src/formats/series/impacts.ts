import { badInput } from '../../core/errors.ts';
import { textCell } from '../csv.ts';
import { openStreamedFile } from '../storage/streamed-file.ts';
import type { OpenWriter } from '../take-writer.ts';

const HEADER = 'take,time,body,other,x,y,z,speed,impulse\n';

/** Writes a CSV row for each impact of each take. */
export const openImpacts: OpenWriter = async (path, stage, storage) => {
  if (!stage.hasImpacts)
    throw badInput(
      'this kind of scene lists no impacts: "table" and "rigid" scenes do. For tracks, give a name that does not end in "impacts.csv".',
      { file: path },
    );
  const file = await openStreamedFile(path, storage);
  let take = textCell(stage.name ?? 'take');
  /** Those of the current take, held back since it may yet be dropped. */
  let rows = [HEADER];
  const flush = async (): Promise<void> => {
    while (rows.length > 0) await file.append(new TextEncoder().encode(rows.splice(0, 100_000).join('')));
  };

  return {
    needs: [],
    async write({ impacts = [] }) {
      for (const { time, body, other, position, speed, impulse } of impacts)
        rows.push(`${[take, time, textCell(body), textCell(other), ...position, speed, impulse].join()}\n`);
    },
    takes: {
      async start({ name = 'take' }) {
        await flush();
        take = textCell(name);
      },
      drop() {
        rows = [];
      },
    },
    finish: () => file.finish(flush),
    abort: file.abort,
  };
};
