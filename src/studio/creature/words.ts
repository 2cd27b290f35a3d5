import { toDigits } from '../../formats/words.ts';
import { AFRESH } from '../../workflows/outputs/checkpoint-file.ts';
import { OUTPUTS } from './outputs.ts';

/** Where the library's messages point to a command, the studio points to its own controls. */
const REWORDINGS: [string | RegExp, string][] = [
  [AFRESH, 'or evolve without it.'],
  [`${OUTPUTS.checkpoint}: is`, 'That file is'],
  [`${OUTPUTS.checkpoint}:`, 'The checkpoint:'],
  ['check the body with "gambol inspect"', 'check the body'],
  [/ (Wrote|Did not write|The search is saved in) evolved gaits.*$/s, ''],
];

export const reworded = (message: string): string =>
  REWORDINGS.reduce((text, [words, instead]) => text.replace(words, instead), message);

/** A number with no more digits than can be felt. */
export const short = (value: number, digits = 3): number => toDigits(value, digits);
