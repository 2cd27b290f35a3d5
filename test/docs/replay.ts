// Several pages start with the same command. It is run once, and the others get what it wrote.
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import type { Outcome } from './session.ts';
import { THOROUGH } from './shrink.ts';

const earlier = new Map<string, { outcome: Outcome; files: [string, Buffer][] }>();

/** Only a command that names no file that exists, no other folder and no server can be replayed. */
export async function runOnce(words: string[], run: () => Promise<Outcome>): Promise<Outcome> {
  const isOwn = (word: string): boolean => word.includes('/') || existsSync(word.replace(/.*=/, ''));
  if (THOROUGH || words.some(isOwn) || (words[0] === 'evolve' && existsSync('gambol.db'))) return run();
  const key = JSON.stringify(words);
  const known = earlier.get(key);
  for (const [name, bytes] of known?.files ?? []) writeFileSync(name, bytes);
  if (known) return known.outcome;

  const stamps = (): string[] => readdirSync('.').map((name) => `${name}/${statSync(name).mtimeMs}`);
  const before = stamps();
  const outcome = await run();
  const written = stamps().flatMap((stamp) => (before.includes(stamp) ? [] : stamp.split('/')[0]));
  earlier.set(key, { outcome, files: written.map((name) => [name, readFileSync(name)]) });
  return outcome;
}
