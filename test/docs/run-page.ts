// Runs a page's blocks in order, as test/docs/README.md describes.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { BLENDER_FLAGS, runLine, runProgram } from './commands.ts';
import { checkJson, checkOutput } from './data.ts';
import { supplyFiles } from './fixtures.ts';
import type { Install } from './install.ts';
import { NOT_RUN } from './not-run.ts';
import type { Block, Page } from './pages.ts';
import { runScript } from './scripts.ts';
import { closeSession, Lacking, openSession, type Session } from './session.ts';
import { linesOf } from './shell.ts';

/** A block, or one line of an `sh` block. */
export const samplesOf = ({ blocks }: Page): Block[] =>
  blocks.flatMap((block) =>
    block.language === 'sh'
      ? linesOf(block.text).map(({ offset, text }) => ({ ...block, line: block.line + 1 + offset, text }))
      : block,
  );

export const excuseFor = ({ path }: Page, { language, text }: Block) =>
  NOT_RUN.find(
    ({ page, sample }) => page === path && (language === 'sh' ? text.startsWith(sample) : language === sample),
  );

function readMarks(marks: string[]): { name?: string; in?: string; output?: string; page?: string } {
  return Object.fromEntries(
    marks.map((mark) => {
      const [, key, value = ''] = /^(in|output|page)(?:=(.+))?$/.exec(mark) ?? [];
      if (!key && !/^[\w/.-]+\.\w+$/.test(mark)) throw new Error(`"${mark}" is not a mark.`);
      return key ? [key, value] : ['name', mark];
    }),
  );
}

function runPython(text: string): string {
  writeFileSync('.sample.py', text);
  const { status, stdout, stderr } = runProgram('blender', [...BLENDER_FLAGS, '--python', '.sample.py']);
  if (status !== 0) throw new Error(stdout + stderr);
  return stdout;
}

async function runSample(session: Session, { language, marks, text }: Block): Promise<void> {
  const { name, in: place, output, page } = readMarks(marks);
  if (output !== undefined) return checkOutput(session, text, output);
  await supplyFiles(text);
  if (name) {
    mkdirSync(dirname(name), { recursive: true });
    writeFileSync(name, `${text}\n`);
  }
  session.glb = text.match(/[\w/.-]+\.glb/g)?.findLast(existsSync) ?? session.glb;

  if (language === 'sh') await runLine(session, text);
  else if (language === 'json') await checkJson(session, text, name, place);
  else if (language === 'text' && name) await runLine(session, `gambol inspect '${name}'`);
  else if (language === 'js' || language === 'ts')
    session.printed = await runScript(session, text, page === undefined ? undefined : true);
  else if (language === 'python') session.printed = runPython(text);
  else if (language === 'indented' ? /^\p{ASCII}*$/u.test(text) : language !== 'math' && language !== 'mermaid')
    throw new Error('There is no check for this block. See test/docs/README.md.');
}

/** Rejects at the first sample that fails, with its place. */
export async function runPage(install: Install, page: Page): Promise<void> {
  const session = openSession(install);
  try {
    for (const sample of samplesOf(page).filter((sample) => !excuseFor(page, sample))) {
      await runSample(session, sample).catch((error) => {
        if (error instanceof Lacking) throw error;
        throw new Error(`${page.path}:${sample.line}: ${sample.text.split('\n')[0]}\n${error.message}`);
      });
    }
  } finally {
    await closeSession(session);
  }
}
