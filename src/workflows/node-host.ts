import { createReadStream, readFileSync, rmSync } from 'node:fs';
import { mkdtemp, readFile, realpath, stat, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir, totalmem } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { badInput, GambolError } from '../core/errors.ts';
import { checkFileSize, gather, limitFor, type SizeLimit } from '../formats/limits.ts';
import { openJournal } from '../formats/storage/node-journal.ts';
import { attempt, DiskStorage } from '../formats/storage/node-storage.ts';
import type { Disk, Host, Renderer, Source } from './host.ts';
import { explainMissing, pathOnDisk } from './node-paths.ts';
import { nodeWorkers } from './node-start-worker.ts';
import { tracked } from './node-unfinished.ts';
import type { PictureFormat } from './render/index.ts';
import { webSource } from './web-host.ts';

function explainUnreadable(error: NodeJS.ErrnoException, path: string): string {
  if (error.code === 'ENOENT' || error.code === 'ENOTDIR') return explainMissing(path);
  if (error.code === 'EISDIR') return 'is a folder. Name a file.';
  if (error.code === 'EACCES' || error.code === 'EPERM') return 'may not be read by this user. Check its permissions.';
  return `could not be read: ${error.message}`;
}

async function readWithin(path: string, limit: SizeLimit): Promise<Uint8Array> {
  try {
    const found = await stat(path);
    checkFileSize(found.size, limit);
    return await (found.isFile() ? readFile(path) : gather(createReadStream(path), limit));
  } catch (error) {
    throw error instanceof GambolError ? error : badInput(explainUnreadable(error as NodeJS.ErrnoException, path));
  }
}

function diskSource(name: string, given: string): Source {
  const path = pathOnDisk(given);
  return {
    name,
    path,
    fileName: basename(path),
    read: (limit = limitFor(path)) => readWithin(path, limit),
    sibling: (other) => diskSource(other, isAbsolute(other) ? other : join(dirname(path), other)),
  };
}

function source(location: string | URL): Source {
  const name = String(location);
  if (/^file:\/\//i.test(name)) return diskSource(fileURLToPath(name), fileURLToPath(name));
  return location instanceof URL || /^https?:\/\//i.test(name) ? webSource(name) : diskSource(name, name);
}

const disk: Disk = {
  openStorage: () => tracked(new DiskStorage()),
  openJournal,
  hasFile: (path) =>
    stat(pathOnDisk(path)).then(
      (found) => !found.isDirectory(),
      () => false,
    ),
  async identify(path) {
    // The inode sees through links, and through letter case where the file system ignores it.
    const found = await stat(path, { bigint: true }).catch(() => undefined);
    if (found?.ino) return `${found.dev}:${found.ino}`;
    return join(await realpath(dirname(path)).catch(() => resolve(dirname(path))), basename(path));
  },
  pathBetween: (from, to) => relative(dirname(from), to).replaceAll(sep, '/'),
  openRecords: async (path, options) => (await import('../records/store/store.ts')).openStore(path, options),
};

/** The cores that a container's CPU quota amounts to, which Node 20 leaves out of `availableParallelism`. */
function coreQuota(): number {
  try {
    const [quota, period] = readFileSync('/sys/fs/cgroup/cpu.max', 'utf8').split(' ').map(Number);
    return Math.ceil(quota / period) || Infinity;
  } catch {
    return Infinity;
  }
}

async function withTemporaryGlb(bytes: Uint8Array, use: (path: string) => Promise<void>): Promise<void> {
  const folder = await attempt(tmpdir(), 'failed', () => mkdtemp(join(tmpdir(), 'gambol-')));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  process.once('exit', remove);
  try {
    const path = join(folder, 'take.glb');
    await attempt(tmpdir(), 'failed', () => writeFile(path, bytes));
    await use(path);
  } finally {
    process.off('exit', remove);
    remove();
  }
}

async function openRenderer(): Promise<Renderer> {
  const { findBrowser, renderTake } = await import('./render/index.ts');
  findBrowser();
  return async (glb, targets, options) => {
    const outputs = targets.map(({ format, write }) => ({ format: format as PictureFormat, write }));
    const draw = async (path: string): Promise<void> => void (await renderTake(path, outputs, options));
    await (typeof glb === 'string' ? draw(glb) : withTemporaryGlb(glb, draw));
  };
}

export const threadEntry = (): URL => new URL('./node-worker.js', import.meta.url);

export const nodeHost: Host = {
  cores: () => Math.min(availableParallelism(), coreQuota()),
  memoryLimit: () => Math.min(totalmem(), process.constrainedMemory() || Infinity),
  pause: () => setImmediate(),
  startWorker: nodeWorkers(threadEntry),
  source,
  openRenderer,
  gpu: async () => (await import('./node-gpu.ts')).nodeGpu(),
  async openQueue(settings) {
    const { releaseOf } = await import('./node-release.ts');
    return (await import('../jobs/queue/coordinator.ts')).openCoordinator(settings, releaseOf(threadEntry()));
  },
  async release() {
    const { version, build } = (await import('./node-release.ts')).releaseOf(threadEntry());
    return `${version} (build ${build})`;
  },
  disk,
};
