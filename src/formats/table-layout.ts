// The text layout of a round table: a count and the bumpers, a count and the balls, and then any settings.

import { closest } from '../core/closest.ts';
import { COLOR_HELP, isColor } from '../core/color.ts';
import { badInput, GambolError, locate } from '../core/errors.ts';
import { SCENE_VERSION } from '../core/scene.ts';
import { NumberReader } from './particles/numbers.ts';
import { plainMinus, quote } from './text.ts';
import { counted, inFull } from './words.ts';

interface Line {
  number: number;
  text: string;
  words: string[];
}

type Fields = Record<string, unknown>;

/** A scene, and the line on which each part of it was given, by its place: `balls[2]`, `goals[0]`, `duration`. */
export interface Layout {
  scene: Fields;
  lines: Map<string, number>;
}

const SETTINGS = ['maxCollisions', 'vary', 'duration', 'linger', 'fps', 'drag', 'restitution'];
/** The σ of a layout that has goals and no `vary`. */
const USUAL_DEGREES = 3;
const NUMBER = /^[-+]?(\d+(\.\d*|,\d+)?|\.\d+)(e[-+]?\d+)?$/i;
/** Two numbers, or a setting and its value, with only spaces or a semicolon between. A comma there is decimal. */
const NOT_PARTED_BY_COMMAS = /(\d|^[\s"]*[a-z]+)[\s;"]+[-+]?\d/i;
const WORDS = {
  usual: /(?<=")[-+]?\d+,\d+(?=")|[^\s,;"\u200B]+/g,
  decimalCommas: /(?:[^\s,;"\u200B]|(?<=\d),(?=\d))+/g,
};
const MOST_LINES = 100_000;
const LONGEST_LINE = 10_000;
const MOST_TITLE_LINES = 10;

const faultAt = ({ number }: Line, detail: string): GambolError => badInput(detail, { place: `line ${number}` });

function linesOf(text: string, most: number): Line[] {
  const lines: Line[] = [];
  for (const [index, whole] of text.split(/[\n\u0085\u2028\u2029]/, most).entries()) {
    const text = plainMinus(whole.replace(/\/\/.*|#+(\s.*|$)/, ''));
    const start = text.slice(0, LONGEST_LINE);
    const words = start.match(NOT_PARTED_BY_COMMAS.test(start) ? WORDS.decimalCommas : WORDS.usual);
    if (words && words[0] !== '\x1a') lines.push({ number: index + 1, text, words });
  }
  return lines;
}

const isCount = ({ words }: Line): boolean => words.length === 1 && NUMBER.test(words[0]);

/** Whether a text is meant as a layout: it has no JSON in it, and one of its first lines is a lone count. */
export function isTableLayout(text: string): boolean {
  const head = linesOf(text.slice(0, 100_000), 200).slice(0, MOST_TITLE_LINES + 1);
  if (head.length < 2 || head.some(({ text }) => /[{]|^\s*\[[\s\d["-]*($|,)/.test(text))) return false;
  return NUMBER.test(head[0].words[0]) || head.some(isCount);
}

function numberOf(line: Line, word: string | undefined, meaning: string): number {
  if (word === undefined) throw faultAt(line, `${meaning} is missing. Add it.`);
  const value = Number(word.replace(',', '.'));
  if (NUMBER.test(word) && Number.isFinite(value)) return value;
  throw faultAt(line, `${meaning} is ${quote(word)}, which is not a number. Write numbers as 2, -0.5 or 1e-3.`);
}

/** The numbers that a line starts with, which must be just those that `form` names. */
function numbersOf(line: Line, form: string[], subject: string): number[] {
  const { words } = line;
  const numbers = words.slice(0, form.length).map((word, k) => numberOf(line, word, `the ${form[k]} of ${subject}`));
  if (numbers.length === form.length && !NUMBER.test(words[form.length] ?? '')) return numbers;
  const found = counted(words.filter((word) => NUMBER.test(word)).length, 'number');
  throw faultAt(
    line,
    `${subject} should be here, as "${form.join(' ')}", but the line has ${found}. Check it, and the count above it.`,
  );
}

function refuseExtra(line: Line, used: number): void {
  if (line.words.length > used)
    throw faultAt(line, `${quote(line.words[used])} is one word too many. Remove it, or put // before it.`);
}

/** Takes any title off the front of `lines`. A line that may be a row of numbers or a setting is not one. */
function dropTitle(lines: Line[]): void {
  const isTitle = ({ words }: Line): boolean =>
    !words.slice(0, 2).every((word) => NUMBER.test(word)) &&
    !(NUMBER.test(words[1] ?? '') && words.length === 2 && closest(words[0], SETTINGS));
  const end = lines.findIndex((line) => !isTitle(line));
  if (end > 0 && isCount(lines[end])) lines.splice(0, end);
}

/** Refuses such as 1,250, unless other numbers show what its comma is. */
function checkDecimalMarks(lines: Line[]): void {
  const numbers = new NumberReader();
  for (const { number, words } of lines)
    for (const word of words) if (NUMBER.test(word)) numbers.read(word, number, 'a number');
  numbers.check(false);
}

/** Takes a count and that many lines off the front of `lines`. */
function takeList(lines: Line[], thing: string, before: Line | undefined): Line[] {
  const head = lines.shift();
  if (!head)
    throw faultAt(before as Line, `the number of ${thing}s should follow this line. Add it, and the ${thing}s.`);
  const count = Number(head.words[0]);
  if (head.words.length > 1 || !NUMBER.test(head.words[0]) || !Number.isInteger(count) || count < 0)
    throw faultAt(
      head,
      `the number of ${thing}s should be here, alone, but the line is ${quote(head.text.trim())}. ` +
        (before ? 'Check the count of bumpers.' : 'Settings go below the balls, and notes after //.'),
    );
  const end = lines.findIndex(({ words }) => SETTINGS.some((name) => name.toLowerCase() === words[0].toLowerCase()));
  const room = end < 0 ? lines.length : end;
  if (count > room)
    throw faultAt(
      head,
      `this says ${counted(count, thing)}, but only ${counted(room, 'line')} can be one. Correct it.`,
    );
  return [head, ...lines.splice(0, count)];
}

/** What follows a ball's numbers: a colour, and `pocket N`, `pocket any` or `stays`. */
function readBallWords(line: Line): { color?: string; pocket?: number | 'any' | null } {
  const found: ReturnType<typeof readBallWords> = {};
  const words = line.words.slice(4).map((word) => word.toLowerCase());
  for (let word = words.shift(); word !== undefined; word = words.shift()) {
    const field = isColor(word) ? 'color' : word === 'pocket' || word === 'stays' ? 'pocket' : undefined;
    if (!field)
      throw faultAt(line, `${quote(word)} is neither a goal nor a colour. Give "pocket N", "stays", ${COLOR_HELP}.`);
    if (field in found)
      throw faultAt(line, `this ball has two ${field === 'color' ? 'colours' : 'goals'}. Remove one.`);
    if (field === 'color') found.color = word;
    else {
      const which = word === 'stays' ? 'none' : words.shift();
      found.pocket = which === 'none' ? null : which === 'any' ? 'any' : numberOf(line, which, "the pocket's number");
    }
  }
  return found;
}

function readSetting(line: Line, balls: number): [name: string, value: number] {
  const [word, value] = line.words;
  const name = SETTINGS.find((setting) => setting.toLowerCase() === word.toLowerCase());
  if (NUMBER.test(word))
    throw faultAt(
      line,
      `this follows the ${counted(balls, 'ball')} that the count gives. Raise the count, or remove it.`,
    );
  if (!name) {
    const near = closest(word, SETTINGS);
    const fix = near ? `Did you mean "${near}"?` : `Give one of ${SETTINGS.join(', ')}, or put // before a note.`;
    throw faultAt(line, `${quote(word)} is not a setting. ${fix}`);
  }
  refuseExtra(line, 2);
  return [name, numberOf(line, value, `the value of ${name}`)];
}

/** Reads a text that `isTableLayout` as a `table` scene, which has yet to be checked. */
export function readTableLayout(text: string): Layout {
  const rest = linesOf(text, MOST_LINES + 1);
  if (text.split('\n', MOST_LINES + 1).length > MOST_LINES)
    throw badInput(`has over ${inFull(MOST_LINES)} lines, too many for a table. Is this the right file?`);
  const long = rest.find(({ text }) => text.trimEnd().length > LONGEST_LINE);
  if (long) throw faultAt(long, `has over ${LONGEST_LINE} characters, too many for a table. Is this the right file?`);
  dropTitle(rest);
  checkDecimalMarks(rest);
  const lines = new Map<string, number>();
  const goals: Fields[] = [];
  const addGoal = (goal: Fields, line: Line): void => void lines.set(`goals[${goals.push(goal) - 1}]`, line.number);

  const bumperLines = takeList(rest, 'bumper', undefined);
  const bumpers = bumperLines.slice(1).map((line, index) => {
    const [x, y, radius] = numbersOf(line, ['x', 'y', 'radius'], `bumper ${index}`);
    refuseExtra(line, 3);
    lines.set(`bumpers[${index}]`, line.number);
    return { position: [x, y], radius };
  });
  const [ballCount, ...ballLines] = takeList(rest, 'ball', bumperLines.at(-1));
  lines.set('balls', ballCount.number);
  const balls = ballLines.map((line, ball) => {
    const [x, y, vx, vy] = numbersOf(line, ['x', 'y', 'vx', 'vy'], `ball ${ball}`);
    const { color, pocket } = readBallWords(line);
    if (pocket !== undefined) addGoal({ ball, pocket }, line);
    lines.set(`balls[${ball}]`, line.number);
    return { position: [x, y], velocity: [vx, vy], ...(color && { color }) };
  });

  const settings: Record<string, number> = {};
  for (const line of rest) {
    const [name, value] = readSetting(line, balls.length);
    if (lines.has(name)) throw faultAt(line, `${name} is also given on line ${lines.get(name)}. Keep one.`);
    lines.set(name, line.number);
    if (name === 'maxCollisions') addGoal({ maxCollisions: value }, line);
    else settings[name] = value;
  }
  const { vary = USUAL_DEGREES, ...others } = settings;
  const scene: Fields = {
    version: SCENE_VERSION,
    kind: 'table',
    ...others,
    bumpers,
    balls,
    vary: { normalDegrees: vary },
  };
  if (goals.length > 0) scene.goals = goals;
  return { scene, lines };
}

/** Adds the line to an error that names a field of a layout's scene, such as `balls[2].position`. */
export function locateLine(error: unknown, lines: Layout['lines']): unknown {
  const line = error instanceof GambolError && !error.file && lines.get(error.place?.split('.')[0] ?? '');
  return line ? locate(error, { place: `line ${line}` }) : error;
}
