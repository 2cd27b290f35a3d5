// A creature's take as a GLB: the character's own file, with the take as its only animation.
import { badInput } from '../../core/errors.ts';
import type { Track } from '../../core/rig.ts';
import type { Performer } from '../../core/take.ts';
import { distance, length, type Vec3 } from '../../core/vector.ts';
import type { OpenWriter } from '../take-writer.ts';
import { addClips } from './edit/add-clips.ts';

/** A frame's numbers for one node: a translation, then a rotation. */
const KEY_WIDTH = 7;
/** The file is put together in one array. */
const LARGEST_FILE = 2e9;
/** More than the JSON of one node's channels, samplers and accessors, and of the clip's own. */
const JSON_BYTES = { node: 600, clip: 1000 };

function tracksOf({ nodes }: Performer, keys: Float32Array[]): Track[] {
  const gather = (start: number, width: number): Float32Array => {
    const values = new Float32Array(width * keys.length);
    for (const [frame, key] of keys.entries()) values.set(key.subarray(start, start + width), width * frame);
    return values;
  };
  return nodes.flatMap(({ node, rest }, at): Track[] => {
    const start = KEY_WIDTH * at;
    const placeIn = (key: Float32Array): Vec3 => [key[start], key[start + 1], key[start + 2]];
    const shifts = keys.some((key) => distance(placeIn(key), rest) > 1e-5 * length(rest) + 1e-9);
    const rotation: Track = { node, path: 'rotation', values: gather(start + 3, 4) };
    return shifts ? [{ node, path: 'translation', values: gather(start, 3) }, rotation] : [rotation];
  });
}

/** Nothing of a character is made smaller, so a take that might not fit is refused before it starts. */
async function checkRoom({ file, nodes }: Performer, frames: number, maxBytes: number, path: string): Promise<void> {
  const bare =
    maxBytes < LARGEST_FILE ? await addClips(file.bytes, file.readSibling, [], { replace: true }) : file.bytes;
  const clip = JSON_BYTES.clip + nodes.length * JSON_BYTES.node + 4 * frames * (1 + KEY_WIDTH * nodes.length);
  const needed = bare.length + clip;
  if (needed <= Math.min(maxBytes, LARGEST_FILE)) return;
  const fix = needed > LARGEST_FILE ? 'Lower' : 'Raise the size budget, or lower';
  throw badInput(
    `the character and ${frames} frames may take ${Math.ceil(needed / 1e4) / 100} MB, and there is room for ${Math.min(maxBytes, LARGEST_FILE) / 1e6} MB. ${fix} "duration" or "fps".`,
    { file: path },
  );
}

export const performerWriter =
  (performer: Performer): OpenWriter =>
  async (path, { fps, frames }, storage, { maxBytes = Infinity, warn }) => {
    await checkRoom(performer, frames, maxBytes, path);
    const output = await storage.create(path);
    const times: number[] = [];
    const keys: Float32Array[] = [];
    return {
      needs: ['skeleton'],
      async write({ time, skeleton = [] }) {
        times.push(time);
        keys.push(Float32Array.from(skeleton.flatMap(({ translation, rotation }) => [...translation, ...rotation])));
      },
      async finish() {
        try {
          const clip = { ...performer.clip, times: Float32Array.from(times), tracks: tracksOf(performer, keys) };
          const bytes = await addClips(performer.file.bytes, performer.file.readSibling, [clip], {
            replace: true,
            sceneExtras: { fps },
            warn: (message) => warn(`${path}: ${message}`),
          });
          await output.write(bytes);
          await output.commit();
          return { path, bytes: bytes.length };
        } finally {
          await output.discard();
        }
      },
      abort: () => output.discard(),
    };
  };
