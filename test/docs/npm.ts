// npm's commands are what CI itself is, or they install or take minutes. So they are checked, and not run.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { root } from '../support/needs.ts';

const RANGES: Record<string, string> = {
  ...manifest.dependencies,
  ...manifest.devDependencies,
  ...manifest.peerDependencies,
  [manifest.name]: manifest.version,
};

const isPlaceholder = (word: string): boolean => /^[A-Z_…]+$/.test(word);

function checkPackage(word: string): void {
  if (word.startsWith('-') || word.startsWith('git+') || isPlaceholder(word)) return;
  if (word.endsWith(`${manifest.name}-${manifest.version}.tgz`)) return;
  const [, name, major] = /^(@?[^@]+)(?:@(.*))?$/.exec(word) ?? [];
  if (!(name in RANGES)) throw new Error(`package.json has no package "${name}".`);
  if (major && !RANGES[name].replace('^', '').startsWith(major))
    throw new Error(`package.json asks for ${name}@${RANGES[name]}.`);
}

function checkBench(words: string[]): void {
  const source = readFileSync(join(root, 'bench', 'main.ts'), 'utf8');
  for (const word of words) {
    if (['--', '--help'].includes(word) || /^\d+$/.test(word) || isPlaceholder(word)) continue;
    const known = word.startsWith('-') ? source.includes(`'${word} `) : RegExp(`^  '?${word}'?: \\[`, 'm').test(source);
    if (!known) throw new Error(`The benchmarks have no "${word}".`);
  }
}

function checkScript([script, ...words]: string[]): void {
  if (!(script in manifest.scripts)) throw new Error(`package.json has no script "${script}".`);
  if (script === 'bench') checkBench(words);
  const missing = words.find((word) => word.startsWith('test/') && !existsSync(join(root, word)));
  if (missing) throw new Error(`There is no ${missing}.`);
}

/** Takes the words after `npm`. */
export function checkNpm([command, ...words]: string[]): void {
  if (command === 'install') words.forEach(checkPackage);
  else if (command === 'run') checkScript(words);
  else if (command === 'test') checkScript([command, ...words]);
  else if (!['ci', 'pack', 'init'].includes(command)) throw new Error(`There is no check for "npm ${command}".`);
}
