// Draws a take into every output of a job. It runs in the headless page, and in a worker of the studio.

import { toDigits } from '../../../formats/words.ts';
import { loadModel } from '../../../viewer/load.ts';
import type { Job, PageGlobals, PictureFormat } from '../job.ts';
import { bodySheet } from './body-sheet.ts';
import { recordContactSheet } from './contact-sheet.ts';
import { Easel } from './easel.ts';
import { gaitSheet } from './gait-sheet.ts';
import { recordGif } from './gif.ts';
import { actionsOf, programmeOf } from './programme.ts';
import { propFilm } from './prop-film.ts';
import { propSheet } from './prop-sheet.ts';
import { createSurface, type Film, type Recorder, type Reel, type Write } from './recorder.ts';
import { letter, type Sheet, writePng } from './sheet.ts';
import { swarmCamera } from './swarm-camera.ts';
import { recordVideo } from './video.ts';

interface Client extends Omit<PageGlobals, 'runJob'> {
  writerFor(output: number): Write;
}

function shortNumber(value: number): string {
  const rounded = toDigits(value, 4);
  return rounded === 0 || (rounded >= 1e-3 && rounded < 1e6)
    ? String(rounded)
    : rounded.toExponential().replace('+', '');
}

/** A creature's actions with their names in the corner, or else the one clip, from the viewer's own view. */
function plainFilm(easel: Easel, width: number, height: number): Film {
  const programme = programmeOf(easel.model.clips, easel.model.fps);
  const shotAt = swarmCamera(easel.model, width / height);
  const surface = createSurface(width, height);
  const size = Math.max(10, Math.min(width / 36, height / 20));
  return {
    cutFor(format) {
      // A loop's last frame is its first, which a video that repeats would show twice.
      const repeats = easel.model.cloth?.loops && format !== 'png' && programme.length > 1;
      return {
        frames: [...programme.keys()].slice(0, repeats ? -1 : undefined),
        fps: easel.model.fps * easel.model.pace,
      };
    },
    draw(frame) {
      const { clip, elapsed } = programme[frame];
      easel.select(clip);
      if (shotAt) easel.aimAt(width, height, shotAt(elapsed));
      else easel.aimHome(width, height);
      easel.draw(elapsed, surface, 0, 0);
      if (clip?.facts) letter(surface, clip.facts.action, 0.8 * size, 1.2 * size, { size, bold: true });
      return surface.canvas;
    },
  };
}

async function createRecorder(format: PictureFormat, reel: Reel, write: Write, draw: Film['draw']): Promise<Recorder> {
  if (format === 'png') return recordContactSheet(reel, write);
  return format === 'gif' ? recordGif(reel, write, draw) : recordVideo(format, reel, write);
}

export const filmOf = (easel: Easel, width: number, height: number, formats: PictureFormat[]): Film =>
  easel.model.ofProps ? propFilm(easel, width, height, formats) : plainFilm(easel, width, height);

export async function record(take: string | Uint8Array, job: Job, client: Client): Promise<void> {
  const { formats, sketch } = job;
  const [width, height] = job.size;
  const model = await loadModel(take);
  const easel = new Easel(model);
  const actions = actionsOf(model.clips);
  const film = filmOf(easel, width, height, formats);

  const sheets = new Map<Write, Sheet>();
  /** Each recorder, with its own number for each frame of the film that it needs. */
  const recorders = new Map<Recorder, Map<number, number>>();
  for (const [output, format] of formats.entries()) {
    const write = client.writerFor(output);
    // The body picture changes its model, so it has one of its own.
    if (format === 'png' && sketch) sheets.set(write, bodySheet(new Easel(await loadModel(take)), sketch, 2 * width));
    else if (format === 'png' && actions.length > 0) sheets.set(write, gaitSheet(easel, actions, 2 * width));
    else if (format === 'png' && model.ofProps) sheets.set(write, propSheet(easel, width, height));
    else {
      const { frames, fps, omission } = film.cutFor(format);
      if (omission) await client.reportOmission(output, omission);
      // Particles have no fixed unit of time.
      const stamp = model.particles && ((frame: number) => `t = ${shortNumber(frames[frame] / model.fps)}`);
      const reel: Reel = { width, height, fps, frames: frames.length, stamp };
      const recorder = await createRecorder(format, reel, write, (frame) => film.draw(frames[frame]));
      recorders.set(recorder, new Map([...recorder.frames].map((own) => [frames[own], own])));
    }
  }

  const frames = [...new Set([...recorders.values()].flatMap((needed) => [...needed.keys()]))].sort((a, b) => a - b);
  const total = [...sheets.values()].reduce((sum, sheet) => sum + sheet.views, frames.length);
  let done = 0;
  const advance = () => client.reportProgress(++done, total);
  await client.reportProgress(0, total);
  for (const [write, sheet] of sheets) await writePng(await sheet.draw(advance), write);
  for (const frame of frames) {
    const picture = film.draw(frame);
    for (const [recorder, needed] of recorders) {
      const own = needed.get(frame);
      if (own !== undefined) await recorder.add(picture, own);
    }
    await advance();
  }
  for (const recorder of recorders.keys()) await recorder.finish();
}
