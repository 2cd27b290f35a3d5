import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BROWSER_ENTRIES } from './import-rule.ts';
import { listFiles, root } from './project.ts';
import { findUnused } from './unused-rule.ts';

const OTHER_ENTRIES = ['index.node.ts', 'cli/main.ts', 'workflows/node-worker.ts', 'workflows/render/page/main.ts'];

const files = ['src', 'scripts', 'bench', 'test']
  .flatMap((folder) => listFiles(folder).map((path) => `${folder}/${path}`))
  .filter((path) => /\.tsx?$/.test(path) && !/\.generated\.ts$|\/node_modules\//.test(path));
const unused = findUnused(
  new Map(files.map((file) => [file, readFileSync(join(root, file), 'utf8')])),
  [...BROWSER_ENTRIES, ...OTHER_ENTRIES].map((entry) => `src/${entry}`),
);
for (const sentence of unused) console.error(sentence);
if (unused.length > 0) process.exitCode = 1;
else console.log('Every file is reached, and every export is imported.');
