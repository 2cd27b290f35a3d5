import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** A path in the reference material that sits beside the checkout. */
export const shared = (...parts) => join(root, '..', 'shared', ...parts);

/** For `describe.skipIf`: a missing requirement skips with a notice, and fails in CI. */
export function lacks(what, present) {
  if (present) return false;
  if (process.env.CI) throw new Error(`${what} is missing, and CI must run the tests that need it.`);
  process.stderr.write(`Skipping the tests that need ${what}.\n`);
  return true;
}

export const lacksShared = () => lacks('../shared', existsSync(shared('scenes')));

export const lacksBlender = () => lacks('Blender', spawnSync('blender', ['--version']).status === 0);

/** Further cases of something that is tested anyway. They run with THOROUGH=1, since CI has no time for them. */
export const ifThorough = (...cases) => (process.env.THOROUGH ? cases : []);
