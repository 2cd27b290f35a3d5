import { posix } from 'node:path';
import { assert, expect } from 'vitest';
import { GambolError, locate } from '../../src/core/errors.ts';
import type { ModelPart } from '../../src/core/take.ts';
import { readModel } from '../../src/formats/model/index.ts';

export type Files = Record<string, string | Uint8Array>;

export const SEEDED = { seed: 1, numRuns: 100 };

/** Reads the first of some files as a model, with the others beside it. */
export async function read(files: Files): Promise<ModelPart[]> {
  const [file] = Object.keys(files);
  const load = async (path: string) => Buffer.from(files[path] ?? assert.fail(`there is no ${path}`));
  const beside = (path: string) => load(posix.join(posix.dirname(file), path));
  return readModel(file, await load(file), beside).catch((error) => Promise.reject(locate(error, { file })));
}

/** The message with which an action refuses its input. Any other outcome fails the test. */
export async function refusal(action: () => unknown): Promise<string> {
  const error = await (async () => action())().then(
    () => 'no error',
    (thrown) => thrown,
  );
  expect(error).toBeInstanceOf(GambolError);
  expect(error.code).toBe('bad-input');
  return error.message;
}

/** For damaged files: the model must be refused by name, or else be safe to use. */
export async function expectSoundOrRefused(files: Files): Promise<void> {
  const outcome = await read(files).catch((error) => {
    if (error instanceof GambolError) return error;
    throw error;
  });
  if (outcome instanceof GambolError) {
    expect(outcome).toMatchObject({ code: 'bad-input', file: Object.keys(files)[0] });
    return;
  }
  for (const { positions, indices } of outcome) {
    expect(positions.every(Number.isFinite)).toBe(true);
    expect(indices.length % 3).toBe(0);
    expect(indices.every((vertex) => 3 * vertex < positions.length)).toBe(true);
  }
}

export const near = (values: ArrayLike<number>, digits = 5) =>
  Array.from(values, (value) => expect.closeTo(value, digits));

const utf16 = (text: string) => Buffer.from(text, 'utf16le');

/** Ways in which editors and shells save text. Each can hold the letters of Latin-1. */
export const SAVED_AS: [string, (text: string) => Uint8Array][] = [
  ['UTF-8', (text) => Buffer.from(text)],
  ['UTF-8 with a byte-order mark', (text) => Buffer.from(`\uFEFF${text}`)],
  ['UTF-8 with two byte-order marks', (text) => Buffer.from(`\uFEFF\uFEFF${text}`)],
  ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
  ['CRLF converted twice', (text) => Buffer.from(text.replaceAll('\n', '\r\r\n'))],
  ['CR', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
  ['UTF-16 LE with CRLF, as from PowerShell', (text) => utf16(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['UTF-16 BE', (text) => utf16(`\uFEFF${text}`).swap16()],
  ['UTF-16 LE with no mark', utf16],
  ['UTF-16 BE with no mark', (text) => utf16(text).swap16()],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
];

/** The readers look at no more of an image than its first bytes. */
export const PNG = Uint8Array.of(0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10);
export const JPEG = Uint8Array.of(0xff, 0xd8, 0xff, 0xe0);
