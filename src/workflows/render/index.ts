export { findBrowser } from './find-browser.ts';
export type { PictureFormat } from './job.ts';
export { renderTake } from './render-take.ts';
