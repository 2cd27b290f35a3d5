import type { Frame, FramePart } from '../../core/take.ts';
import type { Storage } from '../storage/storage.ts';
import { openStreamedFile } from '../storage/streamed-file.ts';
import type { TakeWriter } from '../take-writer.ts';

/** Characters that gather before they are written. */
const CHUNK = 1 << 18;

interface TextFormat {
  needs: FramePart[];
  opening?: string;
  linesOf(frame: Frame): Iterable<string>;
  closing?(): string;
}

/** A writer that streams a text to one file. */
export async function openText(path: string, storage: Storage, format: TextFormat): Promise<TakeWriter> {
  const file = await openStreamedFile(path, storage);
  let text = format.opening ?? '';
  const flush = (): Promise<void> => {
    const chunk = new TextEncoder().encode(text);
    text = '';
    return file.append(chunk);
  };
  return {
    needs: format.needs,
    async write(frame) {
      for (const line of format.linesOf(frame)) {
        text += `${line}\n`;
        if (text.length >= CHUNK) await flush();
      }
    },
    finish: () =>
      file.finish(() => {
        text += format.closing?.() ?? '';
        return flush();
      }),
    abort: file.abort,
  };
}
