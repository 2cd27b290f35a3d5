// What the docs mention outside their blocks must exist: pages, anchors, pictures, commands and flags.
import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { describe, expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { EXAMPLE_NAMES } from '../../src/workflows/examples.ts';
import { root } from '../support/needs.ts';
import { checkNpm } from './npm.ts';
import {
  allPages,
  anchorsOf,
  inlineCodeOf,
  linksOf,
  type Mention,
  mentionsIn,
  type Page,
  parsePage,
  readPage,
} from './pages.ts';

const pages = allPages();

/** Gives the message of each mention for which the check throws. */
const faultsOf = (path: string, mentions: Mention[], check: (text: string) => void): string[] =>
  mentions.flatMap(({ line, text }) => {
    try {
      check(text);
      return [];
    } catch (error) {
      return `${path}:${line}: ${text}: ${(error as Error).message}`;
    }
  });

function checkLink(from: Page, link: string): void {
  if (/^(https?|mailto):/.test(link)) return;
  const [file, anchor] = decodeURI(link).split('#');
  const path = file ? posix.join(posix.dirname(from.path), file) : from.path;
  if (file && (path.startsWith('..') || !existsSync(join(root, path)))) throw new Error('There is no such file.');
  if (anchor && !anchorsOf(file ? readPage(path) : from).includes(anchor)) throw new Error('There is no such heading.');
}

const brokenLinks = (page: Page): string[] => faultsOf(page.path, linksOf(page), (link) => checkLink(page, link));

const helps = new Map<string, string>();

function helpOf(...command: string[]): string {
  const args = [join(root, manifest.bin.gambol), ...command, '--help'];
  const env = { ...process.env, NODE_EXTRA_CA_CERTS: undefined };
  if (!helps.has(`${command}`))
    helps.set(`${command}`, execFileSync(process.execPath, args, { encoding: 'utf8', env }));
  return helps.get(`${command}`) as string;
}

/** Words in capitals, and `…`, stand for anything. */
function checkGambol(words: string[]): void {
  const isName = (word = ''): boolean => /^[a-z][a-z-]*$/.test(word);
  const command = isName(words[0]) ? [words[0]] : [];
  if (command.length > 0 && !RegExp(`^  ${command} `, 'm').test(helpOf())) throw new Error('There is no such command.');
  const help = helpOf(...command);
  for (const flag of words.filter((word) => /^--?[a-z]/.test(word)))
    if (!RegExp(`^  (-\\w, )?${flag}[ ,]`, 'm').test(help)) throw new Error(`There is no flag ${flag}.`);
  const subject = words[1];
  if (isName(subject) && !EXAMPLE_NAMES.includes(subject) && !RegExp(` ${subject}\\b`).test(help + helpOf()))
    throw new Error(`There is nothing called ${subject}.`);
}

function checkInline(code: string): void {
  const [program, ...words] = code.replace(/^(\w+=\S+ |npx )+/, '').split(' ');
  if (program === 'gambol' && words.length > 0) checkGambol(words);
  if (program === 'npm' && words.length > 0) checkNpm(words);
}

const wrongCommands = (page: Page): string[] => faultsOf(page.path, inlineCodeOf(page), checkInline);

test('every link, anchor and picture resolves', () => {
  expect([...pages, readPage('test/docs/README.md')].flatMap(brokenLinks)).toEqual([]);
});

test('commands in inline code are real', () => {
  expect(pages.flatMap(wrongCommands)).toEqual([]);
});

test('every page that the source names is there', () => {
  const top = parsePage('README.md', '');
  const faults = ['src', 'scripts', 'bench'].flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' })
      .filter((name) => /(?<!\.generated)\.tsx?$/.test(name))
      .flatMap((name) => {
        const source = readFileSync(join(root, folder, name), 'utf8');
        const links = mentionsIn(source, /\b(docs\/[\w/-]+\.md(#[\w-]+)?)/g);
        return faultsOf(`${folder}/${name}`, links, (link) => checkLink(top, link));
      }),
  );
  expect(faults).toEqual([]);
});

describe('the checks find', () => {
  const pageOf = (text: string): Page => parsePage('docs/a.md', `# A \`title\`\n\n[Here](#a-title), ${text}`);

  test.each(['[a](gone.md)', '[a](#gone)', '[a](../README.md#gone)', '![a](gone.png)', '<img src="gone.png">'])(
    'the broken link in %s',
    (text) => expect(brokenLinks(pageOf(text))).toEqual([expect.stringMatching(/^docs\/a\.md:3: \S*gone/)]),
  );

  test.each(['gambol cook', 'npx gambol bake --each', 'gambol bake dam-brake', 'npm run gone', 'npm install gone'])(
    'the mistake in %s',
    (code) => expect(wrongCommands(pageOf(`\`gambol bake drop -o FILE\`, \`${code}\``))).toHaveLength(1),
  );
});
