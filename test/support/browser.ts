import type { Browser } from 'playwright-core';
import { afterAll, beforeAll } from 'vitest';
import { findBrowser } from '../../src/workflows/render/find-browser.ts';
import { launchBrowser } from '../../src/workflows/render/launch-browser.ts';
import { lacks } from './needs.ts';

export function lacksBrowser(): boolean {
  let present = true;
  try {
    findBrowser();
  } catch {
    present = false;
  }
  return lacks('Chrome, Edge or Chromium', present);
}

/** Keeps a browser open for a suite's tests, which get it from the result. Call it in `describe.skipIf(lacksBrowser())`. */
export function useBrowser(flags: string[] = []): () => Browser {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser(findBrowser(), flags);
  });
  afterAll(() => browser?.close());
  return () => browser;
}
