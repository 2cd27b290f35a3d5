import { stat } from 'node:fs/promises';
import type { Browser } from 'playwright-core';
import { badInput, GambolError } from '../../core/errors.ts';
import type { BodySketch } from '../../core/rig.ts';
import { findBrowser } from './find-browser.ts';
import type { Job, PageGlobals, PictureFormat } from './job.ts';
import { launchBrowser } from './launch-browser.ts';
import { type PageServer, servePage } from './page-server.ts';

const SMALLEST_SIDE = 16;
const LARGEST_SIDE = 4096;
/** A page holds the take in one `ArrayBuffer`, and those end just short of 2 GiB. */
const LARGEST_TAKE = 2e9;

interface PictureOutput {
  format: PictureFormat;
  /** Stores bytes at an offset in the file. Calls never overlap, and a later one may overwrite an earlier one. */
  write(bytes: Uint8Array, position: number): Promise<void>;
}

interface RenderOptions {
  /** The size of a frame in pixels. A sheet is two frames wide. Default: 960 × 540. */
  size?: [width: number, height: number];
  /** Makes a `.png` show this body inside the character at rest. It is in the file's coordinates. */
  sketch?: BodySketch;
  signal?: AbortSignal;
  /** Counts the frames that have to be drawn, which for a contact sheet alone is a few. */
  onProgress?(done: number, total: number): void;
  /** Hears what an output, given by its index, leaves out of a long take or of many. */
  onOmission?(output: number, message: string): void;
}

/** The first line only, without Playwright's name for the call: its errors go on with pages of log. */
function summary(error: unknown): string {
  const message = error instanceof Error ? error.message : String(error);
  return message.split('\n')[0].replace(/^\w+\.\w+: |\.$/g, '');
}

async function checkInput(glbPath: string, size: number[]): Promise<void> {
  if (!size.every((side) => Number.isInteger(side) && side >= SMALLEST_SIDE && side <= LARGEST_SIDE))
    throw badInput(
      `A picture cannot be ${size.join(' × ')}. Give whole numbers of pixels from ${SMALLEST_SIDE} to ${LARGEST_SIDE}.`,
    );
  const file = await stat(glbPath).catch(() => undefined);
  if (!file?.isFile()) throw badInput('there is no such file to draw.', { file: glbPath });
  if (file.size > LARGEST_TAKE)
    throw new GambolError(
      'failed',
      `The take is ${(file.size / 1e9).toFixed(1)} GB, and a browser can draw at most 2 GB. Make it shorter or smaller.`,
    );
}

async function runPage(
  browser: Browser,
  url: string,
  job: Job,
  { onProgress, onOmission }: RenderOptions,
): Promise<void> {
  const page = await browser.newPage();
  await page.exposeFunction('reportProgress', (done: number, total: number) => onProgress?.(done, total));
  await page.exposeFunction('reportOmission', (output: number, message: string) => onOmission?.(output, message));
  await page.goto(url, { timeout: 0 });
  const fault = await page.evaluate((job) => (window as unknown as PageGlobals).runJob(job), job);
  if (fault !== undefined) throw new GambolError('failed', `The take could not be drawn: ${fault}`);
}

/**
 * Draws a GLB with the viewer, in one headless browser, and streams it to every output. Each frame is drawn once.
 *
 * ```ts
 * const file = await open('splash.webm', 'w');
 * await renderTake('splash.glb', [
 *   { format: 'webm', write: async (bytes, position) => void (await file.write(bytes, 0, bytes.length, position)) },
 * ]);
 * await file.close();
 * ```
 */
export async function renderTake(
  glbPath: string,
  outputs: PictureOutput[],
  options: RenderOptions = {},
): Promise<void> {
  if (outputs.length === 0) return;
  const { size = [960, 540], sketch, signal } = options;
  await checkInput(glbPath, size);
  const executable = findBrowser();

  let writeFault: GambolError | undefined;
  async function write(index: number, bytes: Uint8Array, position: number): Promise<void> {
    const output = outputs[index];
    try {
      await output.write(bytes, position);
    } catch (error) {
      writeFault ??=
        error instanceof GambolError
          ? error
          : new GambolError('failed', `The .${output.format} file could not be written: ${summary(error)}.`);
      throw error;
    }
  }

  let server: PageServer | undefined;
  let browser: Browser | undefined;
  let closing: Promise<void> | undefined;
  // Closing the browser is also how an abort ends whatever call is waiting on it.
  const closeBrowser = (): void => {
    closing ??= browser?.close().catch(() => {});
  };
  signal?.addEventListener('abort', closeBrowser);
  try {
    signal?.throwIfAborted();
    server = await servePage(glbPath, write);
    browser = await launchBrowser(executable);
    signal?.throwIfAborted();
    await runPage(browser, server.url, { formats: outputs.map((output) => output.format), size, sketch }, options);
  } catch (error) {
    if (signal?.aborted) throw new GambolError('interrupted', 'Interrupted while drawing the take.');
    if (writeFault || error instanceof GambolError) throw writeFault ?? error;
    throw new GambolError(
      'failed',
      `The browser stopped while drawing the take (${summary(error)}). If memory ran out, try a smaller take or picture.`,
    );
  } finally {
    signal?.removeEventListener('abort', closeBrowser);
    closeBrowser();
    await closing;
    await server?.close();
  }
}
