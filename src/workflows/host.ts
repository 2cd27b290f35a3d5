import type { BodySketch } from '../core/rig.ts';
import type { WebGpu } from '../core/world.ts';
import type { SizeLimit } from '../formats/limits.ts';
import type { Journal, Storage } from '../formats/storage/storage.ts';
import type { StartWorker } from '../jobs/messages.ts';
import type { JobQueue, QueueSettings } from '../jobs/queue/types.ts';
import type { RecordsFile } from '../records/target.ts';

/** A place from which a scene or a model is read, with the files that it names. */
export interface Source {
  /** For messages: as the user gave it. */
  name: string;
  /** The last part of its path, with the extension. */
  fileName: string;
  /** Its path, when it is on the host's disk. */
  path?: string;
  /** Its whole address, when it is on the web or built in. */
  url?: string;
  /** Throws a `GambolError` that gives the cause; the caller adds the name. The default limit goes by that name. */
  read(limit?: SizeLimit): Promise<Uint8Array>;
  /** The file that this one means by a relative path. */
  sibling(relativePath: string): Source;
}

/** One picture or video to draw. `format` is its extension. */
export interface PictureTarget {
  format: string;
  write(bytes: Uint8Array, position: number): Promise<void>;
}

export interface DrawOptions {
  size?: [number, number];
  /** Makes a `.png` show this body inside the character at rest. */
  sketch?: BodySketch;
  signal?: AbortSignal;
  onProgress(done: number, total: number): void;
  /** Hears what a target, given by its index, leaves out of a long take or of many. */
  onOmission?(target: number, message: string): void;
}

/** Draws a take, given as the path or the bytes of its GLB. */
export type Renderer = (glb: string | Uint8Array, targets: PictureTarget[], options: DrawOptions) => Promise<void>;

export interface Disk {
  openStorage(): Storage;
  /** `create` fails if there is a file, and the others if there is none. */
  openJournal(path: string, mode: 'read' | 'extend' | 'create'): Promise<Journal>;
  /** Whether something that could be read as a file is at this path. */
  hasFile(path: string): Promise<boolean>;
  /** A string that is the same for any two paths to one file, whether or not it exists yet. */
  identify(path: string): Promise<string>;
  /** The path by which the file at `from` names the file at `to`, with forward slashes. */
  pathBetween(from: string, to: string): string;
  /** Creates the file unless `create` is false. The signal ends a wait for its lock. */
  openRecords(path: string, options?: { create?: boolean; signal?: AbortSignal }): Promise<RecordsFile>;
}

/** All that differs between Node and a browser. The workflows reach the platform only through this. */
export interface Host {
  cores(): number;
  /** Bytes that the process may use, where that is known. */
  memoryLimit(): number | undefined;
  /** Lets the event loop turn once, so that signals and messages are heard. */
  pause(): Promise<void>;
  /** For `openPool`. Only the built package has the worker's file: run from source, the calling thread does the work. */
  startWorker: StartWorker;
  source(location: string | URL): Source;
  /** Throws a `GambolError` that says why, if pictures cannot be drawn here. */
  openRenderer(): Promise<Renderer>;
  /** Throws a `GambolError` that says why, if its Redis cannot be used. */
  openQueue?(settings: QueueSettings): Promise<JobQueue>;
  /** Rejects with a `GambolError` that says what is missing, if there is no WebGPU here. */
  gpu(): Promise<WebGpu>;
  /** Names this build of Gambol, for a bake's checkpoint. */
  release?(): Promise<string>;
  disk?: Disk;
}
