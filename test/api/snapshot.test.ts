import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { compare } from '../../scripts/api/compare.ts';
import { PARTS, review, SNAPSHOT, update } from '../../scripts/api/snapshot.ts';
import { Flag } from '../../src/cli/flags.ts';
import { createProgram } from '../../src/cli/program.ts';
import { STUDIES } from '../../src/workflows/study/study.ts';
import { ACTIONS, CONTROLLERS, OPTIMIZERS } from '../../src/worlds/creature/schema.ts';
import { workspace } from '../cli/run.ts';
import { root } from '../support/needs.ts';

const read = (file: string): string => readFileSync(join(SNAPSHOT, file), 'utf8').replaceAll('\r', '');

test.each(Object.keys(PARTS))('the public API is as snapshot/%s promises', async (file) => {
  const { advice } = await review(file);
  expect(advice === '', advice).toBe(true);
});

test.each(['node', 'browser'])(
  'the built package has the values that its types have, under the %s condition',
  (condition) => {
    const [main] = read('library.txt').split('\n\n');
    const promised = main.match(/(?<=^ {2}(?:class|const) )\w+/gm);
    const script = `console.log(Object.keys(await import('gambol')).join())`;
    const args = [`--conditions=${condition}`, '--input-type=module', '-e', script];
    expect(execFileSync(process.execPath, args, { cwd: root, encoding: 'utf8' }).trim().split(',')).toEqual(promised);
  },
);

test('the help lists the choices that the library takes', () => {
  const commands = new Map(createProgram().commands.map((command) => [command.name(), command]));
  const choices = commands.get('evolve')?.options.map((flag) => flag instanceof Flag && flag.settings.choices);
  expect(choices?.filter(Boolean)).toEqual([ACTIONS, CONTROLLERS, OPTIMIZERS]);
  expect(commands.get('study')?.registeredArguments[0].description.split(/, | or /)).toEqual([...STUDIES.keys()]);
});

describe('a snapshot', () => {
  const PROMISED = 'liquid: { kind }\n  method?: "flip" | "grid" = "flip"\n  fps?: number = 30\ncloth: {}\n';

  test.each([
    ['a new field', '  fps', '  cfl?: number\n  fps', 1, 0],
    ['a new choice', '"grid"', '"apic" | "grid"', 1, 0],
    ['a new order', '"flip" | "grid"', '"grid" | "flip"', 0, 0],
    ['other line ends', /\n/g, '\r\n', 0, 0],
    ['a lost field', '  fps?: number = 30\n', '', 0, 1],
    ['a lost choice', ' | "grid"', '', 0, 1],
    ['another default', '= "flip"', '= "grid"', 1, 1],
    ['another type', 'number', 'integer', 1, 1],
    ['a field that moves', '  fps?: number = 30\ncloth: {}\n', 'cloth: {}\n  fps?: number = 30\n', 1, 1],
    ['a new required field', 'cloth: {}', 'cloth: { pins }\n  pins: string', 2, 1],
  ])('sees %s for what it is', (_, from, to, added, broken) => {
    const changes = compare(PROMISED, PROMISED.replace(from, to));
    expect([changes.added.length, changes.broken.length]).toEqual([added, broken]);
  });

  test('takes an addition, and a break only by force', async () => {
    const space = workspace();
    const folder = space.path('.');
    const partsOf = (...flags: string[]) => ({ 'a.txt': () => ['bake', ...flags.map((flag) => `  ${flag}`)] });
    await update(false, partsOf('--seed'), folder);

    const grown = partsOf('--seed', '--json');
    expect((await review('a.txt', grown, folder)).advice).toMatch(/^\+ bake › --json\n.*run "npm run api",/m);
    expect(await update(false, grown, folder)).toEqual([]);
    expect((await review('a.txt', grown, folder)).advice).toBe('');

    const shrunk = partsOf('--json');
    expect(await update(false, shrunk, folder)).toEqual([expect.stringMatching(/^- bake › --seed\n.*--force/ms)]);
    expect(`${space.read('a.txt')}`).toContain('--seed');
    expect(await update(true, shrunk, folder)).toEqual([]);
    expect(`${space.read('a.txt')}`).toBe('bake\n  --json\n');
  });
});
