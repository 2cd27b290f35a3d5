// The snapshot of all that is public, and how it is checked and brought up to date.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../project.ts';
import { describeCommands } from './commands.ts';
import { advise, compare } from './compare.ts';
import { describeFields } from './fields.ts';
import { describeLibrary } from './library.ts';
import { describeReports } from './reports.ts';
import { describeRoutes } from './routes.ts';

type Parts = Record<string, () => string[] | Promise<string[]>>;

export const SNAPSHOT = join(root, 'test/api/snapshot');

export const PARTS: Parts = {
  'library.txt': describeLibrary,
  'commands.txt': describeCommands,
  'routes.txt': describeRoutes,
  'fields.txt': describeFields,
  'reports.txt': describeReports,
};

/** One file of the snapshot as it should now be, and what to do if it is not. */
export async function review(file: string, parts = PARTS, folder = SNAPSHOT) {
  const path = join(folder, file);
  const text = `${(await parts[file]()).join('\n').trimEnd()}\n`;
  const changes = compare(existsSync(path) ? readFileSync(path, 'utf8') : '', text);
  return { path, text, breaks: changes.broken.length > 0, advice: advise(file, changes) };
}

/** Writes every file or, if a promise would be broken and that is not forced, none. Gives the reasons for refusing. */
export async function update(force: boolean, parts = PARTS, folder = SNAPSHOT): Promise<string[]> {
  const reviews = [];
  for (const file of Object.keys(parts)) reviews.push(await review(file, parts, folder));
  const refusals = force ? [] : reviews.filter(({ breaks }) => breaks).map(({ advice }) => advice);
  if (refusals.length === 0) for (const { path, text } of reviews) writeFileSync(path, text);
  return refusals;
}
