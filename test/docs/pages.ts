// Reads the Markdown pages: their code blocks, their inline code, their links and their anchors.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../support/needs.ts';

export interface Block {
  line: number;
  /** `indented` for a block with no fence, and `sh` for a hidden command. */
  language: string;
  /** The words after the language. */
  marks: string[];
  text: string;
}

export interface Page {
  /** From the root of the repository. */
  path: string;
  blocks: Block[];
  /** The page with its blocks and comments blanked, line for line. */
  prose: string;
}

const LIST_ITEM = /^ *([-*]|\d+\.) +/;

export function parsePage(path: string, markdown: string): Page {
  const lines = markdown.split(/\r?\n/);
  const prose = [...lines];
  const blocks: Block[] = [];
  /** How far the text of the present list item is indented. */
  let margin = 0;
  for (let at = 0; at < lines.length; at++) {
    const fence = /^([ >]*)(`{3,}|~{3,})([^`]*)$/.exec(lines[at]);
    const hidden = /^ *<!-- run: (.*) -->$/.exec(lines[at]);
    const indent = lines[at].search(/\S/);
    let end = at;
    if (fence) {
      end = lines.findIndex((line, other) => other > at && line.replace(/^[ >]*/, '').trim() === fence[2]);
      if (end < 0) throw new Error(`${path}:${at + 1}: the fence is never closed.`);
      const [language, ...marks] = fence[3].trim().split(/ +/);
      const body = lines.slice(at + 1, end).map((line) => line.slice(fence[1].length));
      blocks.push({ line: at + 1, language, marks, text: body.join('\n') });
    } else if (hidden) blocks.push({ line: at, language: 'sh', marks: [], text: hidden[1] });
    else if (indent >= margin + 4 && !lines[at - 1]?.trim()) {
      while (lines[end + 1]?.startsWith(' '.repeat(margin + 4))) end++;
      blocks.push({ line: at + 1, language: 'indented', marks: [], text: lines.slice(at, end + 1).join('\n') });
    } else {
      margin = LIST_ITEM.exec(lines[at])?.[0].length ?? (indent === 0 ? 0 : margin);
      continue;
    }
    prose.fill('', at, end + 1);
    at = end;
  }
  return { path, blocks, prose: prose.join('\n').replace(/<!--.*?-->/gs, (comment) => comment.replace(/./g, '')) };
}

export const readPage = (path: string): Page => parsePage(path, readFileSync(join(root, path), 'utf8'));

export function allPages(): Page[] {
  const docs = readdirSync(join(root, 'docs'), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name.replaceAll('\\', '/')}`);
  return ['README.md', ...docs.sort()].map(readPage);
}

export interface Mention {
  line: number;
  text: string;
}

/** The first group of each match. */
export const mentionsIn = (text: string, pattern: RegExp): Mention[] =>
  [...text.matchAll(pattern)].map((match) => ({
    line: text.slice(0, match.index).split('\n').length,
    text: match[1].replace(/\s+/g, ' '),
  }));

const INLINE_CODE = /`([^`]+)`/g;

export const inlineCodeOf = ({ prose }: Page): Mention[] => mentionsIn(prose, INLINE_CODE);

export function linksOf({ prose }: Page): Mention[] {
  const text = prose.replace(INLINE_CODE, (code) => code.replace(/./g, 'x'));
  return [/\]\(<?([^)\s>]+)/g, /\b(?:src|srcset|href)="([^"]+)"/g, /^\[[^\]^]+\]: +(\S+)/gm].flatMap((pattern) =>
    mentionsIn(text, pattern),
  );
}

/** As GitHub names them. */
export function anchorsOf({ prose }: Page): string[] {
  const slugs = mentionsIn(prose, /^#+ +(.*)$/gm).map(({ text }) =>
    text
      .replace(/\]\(.*?\)/g, '')
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );
  const numbered = slugs.map((slug, at) => {
    const earlier = slugs.slice(0, at).filter((other) => other === slug).length;
    return earlier > 0 ? `${slug}-${earlier}` : slug;
  });
  return [...numbered, ...mentionsIn(prose, /<a (?:id|name)="([^"]+)"/g).map(({ text }) => text)];
}
