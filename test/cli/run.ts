// Runs the built command, as a user would, in a folder of the test's own.
import { spawn } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import type { Scene } from '../../src/index.ts';
import { root } from '../support/needs.ts';

/** Four frames of a 4 × 4 × 8 cell column, which holds 1,024 particles. */
export const SMALL_SCENE: Scene = {
  version: 1,
  kind: 'liquid',
  duration: 0.1,
  resolution: 8,
  substeps: 2,
  liquid: [{ box: { min: [0, 0, 0], max: [0.5, 0.5, 1] } }],
};

export const TETRAHEDRON = 'v 0 0 0\nv 2 0 0\nv 0 3 0\nv 0 0 4\nf 1 3 2\nf 1 2 4\nf 1 4 3\nf 2 3 4\n';

export const withMesh = (file: string): Scene => ({
  ...SMALL_SCENE,
  obstacles: [{ mesh: { file, position: [0.55, 0, 0.1], scale: 0.2 } }],
});

interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
}

/** A folder that holds `small.json`, and that goes when the test ends. */
export function workspace(env: NodeJS.ProcessEnv = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'gambol tést '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name: string): string => join(folder, name);
  const write = (name: string, contents: string | object): void =>
    writeFileSync(path(name), typeof contents === 'string' ? contents : JSON.stringify(contents));
  write('small.json', SMALL_SCENE);

  function start(...args: string[]) {
    const child = spawn(process.execPath, [join(root, manifest.bin.gambol), ...args], {
      cwd: folder,
      env: { ...process.env, ...env },
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const seen = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const)
      child[stream].setEncoding('utf8').on('data', (text) => {
        seen[stream] += text;
      });
    const ended = new Promise<Outcome>((resolve) => child.on('close', (status) => resolve({ status, ...seen })));
    return { child, ended };
  }

  const run = (...args: string[]): Promise<Outcome> => start(...args).ended;

  /** Runs a command that must succeed, and returns its report. */
  async function report(...args: string[]) {
    const { status, stdout, stderr } = await run(...args, '--json');
    if (status !== 0) throw new Error(`gambol ${args.join(' ')} ended with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  }

  const read = (name: string): Buffer => readFileSync(path(name));
  return { path, write, read, list: () => readdirSync(folder).sort(), start, run, report };
}

/** How many frames a CSV of tracks holds. */
export const framesInTracks = (csv: Buffer): number =>
  Number(csv.toString().trimEnd().split('\n').at(-1)?.split(',')[0]) + 1;
