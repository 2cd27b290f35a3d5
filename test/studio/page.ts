// Drives the studio in Chromium, from a plain file host with no cross-origin isolation.
import { readFileSync } from 'node:fs';
import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { useBrowser } from '../support/browser.ts';
import { serveStudio } from './file-host.ts';

/**
 * Call it inside `describe.skipIf(lacksBrowser())`. The function that it gives opens a page at a hash, or at a whole
 * address. Any error on that page's console fails the test. A small window, and takes that start paused, keep
 * software drawing quick.
 */
export function studioPages(flags: string[] = []) {
  const browser = useBrowser(flags);
  let host: Awaited<ReturnType<typeof serveStudio>>;
  beforeAll(async () => {
    host = await serveStudio();
  });
  afterAll(() => host?.close());
  return async (place = '', viewport = { width: 780, height: 420 }): Promise<Page> => {
    const context = await browser().newContext({ viewport, reducedMotion: 'reduce' });
    const page = await context.newPage();
    page.setDefaultTimeout(90_000);
    const errors: string[] = [];
    page.on('pageerror', (error) => errors.push(String(error)));
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    onTestFinished(async () => {
      await context.close();
      expect(errors).toEqual([]);
    });
    await page.goto(place.startsWith('http') ? place : host.site + place);
    return page;
  };
}

export const button = (within: Page | Locator, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true });

export const see = (page: Page, text: string | RegExp) => page.getByText(text).first().waitFor();

/** The name and the bytes of the file that an action downloads. */
export async function downloadOf(page: Page, action: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}
