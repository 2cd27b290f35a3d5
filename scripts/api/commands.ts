// The commands with their arguments and flags, the exit statuses, and the environment variables.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Command, Option } from 'commander';
import { EXIT_STATUS } from '../../src/cli/failure.ts';
import { Flag } from '../../src/cli/flags.ts';
import { createProgram } from '../../src/cli/program.ts';
import { listExamples } from '../../src/workflows/examples.ts';
import { STUDIES } from '../../src/workflows/study/study.ts';
import { listFiles, root } from '../project.ts';
import { indent, oneOf } from './compare.ts';

function describeFlag(flag: Option): string {
  const { into, usual, choices } = flag instanceof Flag ? flag.settings : {};
  const values = choices ? `: ${oneOf(choices)}` : '';
  return `${flag.flags}${into ? ' (repeatable)' : ''}${values}${usual ? ` = ${usual}` : ''}`;
}

function describeCommand(command: Command): string[] {
  const given = command.registeredArguments.map((one) => (one.required ? `<${one.name()}>` : `[${one.name()}]`));
  const needed = command.options.filter(({ mandatory }) => mandatory).map(({ long }) => long);
  const usage = [command.parent?.name(), command.name(), ...given, ...needed].filter(Boolean).join(' ');
  return [usage, ...indent(command.options.map(describeFlag)), '', ...command.commands.flatMap(describeCommand)];
}

function variables(): string[] {
  const sources = listFiles('src').filter((path) => /(?<!\.generated)\.ts$/.test(path));
  const read = sources.flatMap(
    (path) => readFileSync(join(root, 'src', path), 'utf8').match(/(?<=env\.)GAMBOL_\w+/g) ?? [],
  );
  return [...new Set(read)].sort();
}

export function describeCommands(): string[] {
  const lists = {
    studies: [...STUDIES.keys()],
    examples: listExamples().map(({ name, kind }) => `${name}: ${kind}`),
    'exit statuses': Object.entries(EXIT_STATUS).map(([code, status]) => `${code}: ${status}`),
    environment: variables(),
  };
  const sections = Object.entries(lists).flatMap(([title, items]) => [title, ...indent(items), '']);
  return [...describeCommand(createProgram()), ...sections];
}
