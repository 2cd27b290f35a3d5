// Finds the file that a path means, when the two were written on different systems.
import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { sameName } from '../core/accents.ts';
import { slipFor } from '../core/closest.ts';

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

function respelt(path: string): string {
  if (dirname(path) === path || existsSync(path)) return path;
  const [folder, wanted] = [respelt(dirname(path)), basename(path)];
  return join(folder, namesIn(folder).find((name) => sameName(name, wanted)) ?? wanted);
}

/** The path itself, unless only a file with its accents encoded otherwise, or with `/` for its `\`, is there. */
export function pathOnDisk(path: string): string {
  if (!/[^ -~]|\\/.test(path) || path.length > 4096 || existsSync(path)) return path;
  const found = respelt(path.replaceAll('\\', '/'));
  return existsSync(found) ? found : path;
}

/** Why nothing could be read at a path that leads nowhere, with the name that was probably meant. */
export function explainMissing(path: string): string {
  const wanted = basename(path);
  const names = namesIn(dirname(path)).slice(0, 10_000);
  const near =
    names.find((name) => name.toLowerCase() === wanted.toLowerCase()) ??
    slipFor(
      wanted,
      names.filter((name) => extname(name) === extname(wanted)),
    );
  return `there is no file at ${resolve(path)}. ${near ? `Did you mean ${JSON.stringify(near)}?` : 'Check the path.'}`;
}
