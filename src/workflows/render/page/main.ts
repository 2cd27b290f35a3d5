// The script of the headless page. `scripts/build-render-page.ts` bundles it.
import { GambolError } from '../../../core/errors.ts';
import { Viewer } from '../../../viewer/index.ts';
import { type Job, type PageGlobals, TAKE_PATH, WRITE_PATH } from '../job.ts';
import { recordContactSheet } from './contact-sheet.ts';
import { recordGif } from './gif.ts';
import { createSurface, type Recorder, type Reel, type Write } from './recorder.ts';
import { recordVideo } from './video.ts';

const globals = window as unknown as PageGlobals;

function writerFor(output: number): Write {
  return async (bytes, position) => {
    const response = await fetch(`${WRITE_PATH}?output=${output}&position=${position}`, {
      method: 'POST',
      body: bytes,
    });
    if (!response.ok) throw new Error('an output could not be written.');
  };
}

async function record({ formats, size: [width, height] }: Job): Promise<void> {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  const viewer = new Viewer(canvas);
  await viewer.load(TAKE_PATH);
  const reel: Reel = { width, height, fps: viewer.fps, frames: Math.round(viewer.duration * viewer.fps) + 1 };

  const surface = createSurface(width, height);
  function draw(frame: number): OffscreenCanvas {
    viewer.seek(frame / reel.fps);
    surface.drawImage(canvas, 0, 0);
    // A lost context draws nothing and throws nothing.
    if (canvas.getContext('webgl2')?.isContextLost())
      throw new Error('the browser lost its graphics context. Try a smaller picture.');
    return surface.canvas;
  }

  const recorders: Recorder[] = [];
  for (const [output, format] of formats.entries()) {
    const write = writerFor(output);
    if (format === 'png') recorders.push(recordContactSheet(reel, write));
    else if (format === 'gif') recorders.push(recordGif(reel, write, draw));
    else recorders.push(await recordVideo(format, reel, write));
  }

  const frames = [...new Set(recorders.flatMap((recorder) => [...recorder.frames]))].sort((a, b) => a - b);
  await globals.reportProgress(0, frames.length);
  for (const [done, frame] of frames.entries()) {
    const picture = draw(frame);
    for (const recorder of recorders) if (recorder.frames.has(frame)) await recorder.add(picture, frame);
    await globals.reportProgress(done + 1, frames.length);
  }
  for (const recorder of recorders) await recorder.finish();
}

globals.runJob = async (job) => {
  try {
    await record(job);
    return undefined;
  } catch (error) {
    if (error instanceof GambolError) return error.detail;
    return error instanceof Error ? error.message : String(error);
  }
};
