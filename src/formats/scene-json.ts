// A scene's way in: text to data, overrides on the data, then the check against its schema.
export { checkScene } from './json/check.ts';
export { applyOverride } from './json/override.ts';
export { parseJson } from './json/parse.ts';
