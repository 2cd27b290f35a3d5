// Decides what a command will write, and refuses what it cannot before any time is spent.
import { badInput } from '../../core/errors.ts';
import { framesLike } from '../../formats/sequence/numbering.ts';
import { TAKE_FORMATS } from '../../formats/writers.ts';
import type { Disk, Source } from '../host.ts';
import { extensionOf } from '../sources.ts';
import type { BakeOptions } from '../types.ts';

export const PICTURE_FORMATS = ['png', 'gif', 'webm', 'mp4'];
const PICTURE_SIDE = { min: 16, max: 4096 };

export const isPicture = (path: string): boolean => PICTURE_FORMATS.includes(extensionOf(path));

/** Checks the options that concern outputs, as far as that needs no world. `formats` are those beside pictures. */
export function checkOutputOptions({ outputs = [], maxSize, pictureSize }: BakeOptions, formats = TAKE_FORMATS): void {
  if (maxSize !== undefined && !(maxSize > 0))
    throw badInput(`${maxSize} is not a size. Give a number of bytes, or Infinity.`, { place: 'maxSize' });
  const { min, max } = PICTURE_SIDE;
  const fits = (side: number): boolean => Number.isInteger(side) && side >= min && side <= max;
  if (pictureSize && !(pictureSize.length === 2 && pictureSize.every(fits)))
    throw badInput(`pictures cannot be ${pictureSize.join('x')}. Give a width and a height from ${min} to ${max}.`);
  if (!Array.isArray(outputs))
    throw badInput('is not a list. Give the file names in an array, as ["take.glb"].', { place: 'outputs' });
  const known: string[] = [...formats, ...PICTURE_FORMATS];
  for (const file of outputs) {
    const extension = extensionOf(file);
    if (known.includes(extension)) continue;
    const cause = extension ? `".${extension}" is not an output format` : 'has no extension to give its format';
    throw badInput(`${cause}. Use one of ${known.map((format) => `.${format}`).join(', ')}.`, { file });
  }
}

/** `checkOutputOptions`, for a job whose files are not takes. `advice` says what each of its `formats` holds. */
export function checkFormats(
  { outputs = [], pictureSize }: Pick<BakeOptions, 'outputs' | 'pictureSize'>,
  job: string,
  formats: readonly string[],
  advice: string,
): void {
  checkOutputOptions({ outputs: Array.isArray(outputs) ? [] : outputs, pictureSize });
  const file = outputs.find((path) => !formats.includes(extensionOf(path)));
  if (file !== undefined) throw badInput(`is not a file that ${job} writes. ${advice}`, { file });
}

/**
 * The paths to write: those asked for, if none is an input or a repeat, or else a GLB named after the scene.
 * `disk` is left out when the outputs stay in memory. `suffix` is added to the default name if that is an input's.
 */
export async function choosePaths(
  asked: readonly string[] | undefined,
  { stem, inputs }: { stem: string; inputs: Source[] },
  disk?: Disk,
  suffix = 'take',
): Promise<readonly string[]> {
  const identify = disk?.identify ?? (async (path: string) => path);
  const onDisk = disk ? inputs.flatMap(({ path }) => path ?? []) : [];
  const read = new Set(await Promise.all(onDisk.map((path) => identify(path))));
  const paths = asked ?? [read.has(await identify(`${stem}.glb`)) ? `${stem}-${suffix}.glb` : `${stem}.glb`];
  const written = new Set<string>();
  for (const file of paths) {
    const identity = await identify(file);
    if (read.has(identity))
      throw badInput('is an input of this scene, and would be overwritten. Choose another name.', { file });
    for (const frame of onDisk.flatMap((input) => framesLike(file, input)))
      if (read.has(await identify(frame)))
        throw badInput(`is an input of this scene, and would be taken for a frame of ${file}. Choose another name.`, {
          file: frame,
        });
    if (written.has(identity)) throw badInput('is named as an output twice. Give each output once.', { file });
    written.add(identity);
  }
  return paths;
}

/** File systems limit a name to 255 bytes, and a letter may take four. */
const LONGEST_TAKE_NAME = 40;

/**
 * Makes the function that turns `tracks.csv` into a `tracks-NAME.csv` for each take. A name that would be an input's, an
 * output's or another take's, even where case or accents are folded, gets `-2`, `-3`… added.
 */
export async function namePerTake(
  names: string[],
  { paths, inputs }: { paths: readonly string[]; inputs: Source[] },
  disk?: Disk,
): Promise<(path: string) => Promise<string[]>> {
  const fold = (path: string): string => path.normalize('NFC').toLowerCase();
  const marksOf = async (path: string): Promise<string[]> => [fold(path), fold((await disk?.identify(path)) ?? path)];
  const others = [...paths, ...(disk ? inputs.flatMap(({ path }) => path ?? []) : [])];
  const taken = new Set((await Promise.all(others.map(marksOf))).flat());
  return async (path) => {
    const dot = path.lastIndexOf('.');
    const files: string[] = [];
    for (const name of names) {
      const letters = [...name.normalize('NFC').replace(/[^\p{L}\p{N}_-]+/gu, '_')];
      const stem = `${path.slice(0, dot)}-${letters.slice(0, LONGEST_TAKE_NAME).join('')}`;
      for (let copy = 1; ; copy++) {
        const file = `${stem}${copy > 1 ? `-${copy}` : ''}${path.slice(dot)}`;
        const marks = await marksOf(file);
        if (marks.some((mark) => taken.has(mark))) continue;
        for (const mark of marks) taken.add(mark);
        files.push(file);
        break;
      }
    }
    return files;
  };
}
