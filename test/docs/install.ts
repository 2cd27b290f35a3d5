// A project that has the built package installed. Each page gets a folder inside it.
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import manifest from '../../package.json' with { type: 'json' };
import { root } from '../support/needs.ts';
import { PROOF_SECONDS, THOROUGH } from './shrink.ts';

const JOBS = ['bake', 'direct', 'evolve', 'train', 'study', 'createWorld'];

/** Puts a module in front of an entry, whose jobs add what the global `shrinkOptions` gives to their options. */
function wrapJobs(entry: string, jobs: string[]): void {
  const real = entry.replace(/\.js$/, '.real.js');
  renameSync(entry, real);
  writeFileSync(
    entry,
    `import * as real from './${basename(real)}';
    export * from './${basename(real)}';
    const listOf = (overrides = []) => Array.isArray(overrides) ? overrides
      : Object.entries(overrides).map(([path, value]) => path + '=' + JSON.stringify(value));
    const shrunk = (job, run) => async (given, options = {}) => {
      const { generations, each, takes } = options;
      const { mayMiss, ...more } = await globalThis.shrinkOptions(job, given, { generations, each, takes });
      return run(given, { ...options, ...more, overrides: [...listOf(options.overrides), ...more.overrides] })
        .catch((error) => (mayMiss && error.code === 'goal-not-met' ? error.partial : Promise.reject(error)));
    };
    ${jobs.map((job) => `export const ${job} = shrunk('${job}', real.${job});`).join('\n')}`,
  );
}

function shortenProof(chunks: string): void {
  const setting = /\bPROOF_SECONDS = \d+/;
  const holders = readdirSync(chunks).filter((name) => setting.test(readFileSync(join(chunks, name), 'latin1')));
  if (holders.length === 0) throw new Error('The build has no PROOF_SECONDS to shorten.');
  for (const path of holders.map((name) => join(chunks, name)))
    writeFileSync(path, readFileSync(path, 'utf8').replace(setting, `PROOF_SECONDS = ${PROOF_SECONDS}`));
}

export function installPackage() {
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'gambol-docs-')));
  const project = join(scratch, 'project');
  const installed = join(project, 'node_modules', 'gambol');
  mkdirSync(installed, { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(scratch, 'node_modules'), 'junction');
  for (const name of ['package.json', ...manifest.files])
    cpSync(join(root, name), join(installed, name), { recursive: true });
  writeFileSync(join(project, 'package.json'), '{ "type": "module" }');
  if (!THOROUGH) {
    shortenProof(join(installed, 'dist', 'chunks'));
    for (const entry of ['index.js', 'index.node.js']) wrapJobs(join(installed, 'dist', entry), JOBS);
    wrapJobs(join(installed, 'dist', 'live', 'index.js'), ['createLiquid']);
  }

  // An import() in this file would go through Vitest's loader, and not Node's.
  writeFileSync(join(scratch, 'load.cjs'), 'module.exports = (url) => import(url);');
  const load = createRequire(import.meta.url)(join(scratch, 'load.cjs'));
  let runs = 0;
  return {
    project,
    installed,
    bin: join(installed, manifest.bin.gambol),
    /** What the `bin` imports. Only this can be run afresh. */
    command: join(installed, 'dist', 'cli', 'main.js'),
    /** Runs a module in this process, afresh each time. What it imports is loaded only once. */
    run: (path: string): Promise<unknown> => load(`${pathToFileURL(path)}?run=${runs++}`),
    remove: (): void => rmSync(scratch, { recursive: true, force: true }),
  };
}

export type Install = ReturnType<typeof installPackage>;
