// One page's run: its folder, and what its blocks leave for the later ones.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { format } from 'node:util';
import { vi } from 'vitest';
import { lacks } from '../support/needs.ts';
import type { Install } from './install.ts';

export interface Outcome {
  status: number | null;
  stdout: string;
  stderr: string;
  /** It missed its goal, as a search that is cut short may. */
  excused?: boolean;
}

export interface Session {
  install: Install;
  variables: Record<string, string>;
  /** What the last command or script printed. */
  printed: string;
  /** The last scene that a block held. */
  scene?: Record<string, unknown>;
  /** The last GLB that a block named, and that exists. */
  glb?: string;
  /** The statement by which an earlier script imported each name. */
  imports: Map<string, string>;
  /** The addresses of the servers that are running. */
  servers: { studio?: string; redis?: string; worker?: string };
  /** Run in reverse at the end of the page. */
  cleanUps: (() => unknown)[];
}

/** Makes an empty folder the current one, until the session is closed. */
export function openSession(install: Install): Session {
  const before = process.cwd();
  process.chdir(mkdtempSync(join(install.project, 'page-')));
  const cleanUps = [() => process.chdir(before)];
  return { install, variables: {}, printed: '', imports: new Map(), servers: {}, cleanUps };
}

export async function closeSession({ cleanUps }: Session): Promise<void> {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}

/** Skips the rest of a page. */
export class Lacking extends Error {}

export function need(what: string, present: boolean): void {
  if (lacks(what, present)) throw new Lacking(what);
}

/** Runs a module in this process as `node FILE ARGS` would. */
export async function runInProcess({ install }: Session, file: string, args: string[] = []): Promise<Outcome> {
  const seen = { stdout: '', stderr: '' };
  const streams = ['stdout', 'stderr'] as const;
  const listeners = streams.map((stream) => process[stream].listeners('error'));
  const spies = [
    ...streams.map((stream) =>
      vi.spyOn(process[stream], 'write').mockImplementation((text) => {
        seen[stream] += text;
        return true;
      }),
    ),
    ...(['log', 'warn', 'error'] as const).map((method) =>
      vi.spyOn(console, method).mockImplementation((...parts) => {
        seen[method === 'log' ? 'stdout' : 'stderr'] += `${format(...parts)}\n`;
      }),
    ),
  ];
  const { argv } = process;
  process.argv = [process.execPath, file, ...args];
  try {
    await install.run(file);
    return { status: Number(process.exitCode ?? 0), ...seen };
  } finally {
    [process.argv, process.exitCode] = [argv, undefined];
    for (const spy of spies) spy.mockRestore();
    for (const [at, stream] of streams.entries())
      for (const listener of process[stream].listeners('error'))
        if (!listeners[at].includes(listener)) process[stream].off('error', listener as () => void);
  }
}
