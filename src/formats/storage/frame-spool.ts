import * as z from 'zod';
import { vec3 } from '../../core/scene.ts';
import type { Frame } from '../../core/take.ts';
import type { Bounds } from '../../core/vector.ts';
import { type Mark, packParcel, readParcel, startsWith } from './parcel.ts';
import type { Journal } from './storage.ts';

const SPOOL_HEADER = '{"kind":"bake-frames","version":1}\n';

/** Frames gather in memory up to this size, so a small bake never touches the disk. */
const WAITING_BYTES = 8e6;
/** Below this size a copy costs less than a write. */
const BATCH_BYTES = 256e3;

/** A frame, and the stage's bounds as they then were. */
interface Spooled {
  frame: Frame;
  bounds: Bounds;
}

const floats = z.instanceof(Float32Array);
const reals = z.union([floats, z.instanceof(Float64Array)]);
const words = z.instanceof(Uint32Array);
/** Unlike `z.number`, it may be infinite or NaN. */
const number = z.custom<number>((value) => typeof value === 'number');
const rotation = z.tuple([number, number, number, number]);

/** The parts that a resumable world's frames have. A finished take is written from them by every later release. */
const spooledSchema = z.object({
  frame: z.object({
    index: z.int(),
    time: number,
    surface: z.object({ positions: floats, indices: words }).optional(),
    points: z.object({ ids: words, positions: reals, velocities: reals }).optional(),
    deformation: z.object({ positions: floats, normals: floats }).optional(),
    measures: z.array(number).optional(),
    poses: z.array(z.object({ prop: z.int(), time: number, position: vec3, rotation })),
    hitErrors: z.array(z.record(z.string(), number)).optional(),
  }),
  bounds: z.object({ min: z.array(number).length(3), max: z.array(number).length(3) }),
});

const SPOOL_START: Mark = { position: SPOOL_HEADER.length, checksum: 0 };

/** Joins runs of small chunks, since each write has a price. */
export function* batches(chunks: Uint8Array[]): Iterable<Uint8Array> {
  for (let first = 0, end = 0; first < chunks.length; first = end) {
    let bytes = chunks[end++].length;
    while (end < chunks.length && bytes + chunks[end].length <= BATCH_BYTES) bytes += chunks[end++].length;
    const batch = end - first === 1 ? chunks[first] : new Uint8Array(bytes);
    if (end - first > 1) for (let at = first, to = 0; at < end; to += chunks[at++].length) batch.set(chunks[at], to);
    yield batch;
  }
}

/** A take's frames as they were captured, one parcel each, in a file that only grows. */
export class FrameSpool {
  /** After the last frame that was added. */
  end = SPOOL_START;
  private readonly create: () => Promise<Journal>;
  private journal?: Journal;
  private waiting: Uint8Array[] = [new TextEncoder().encode(SPOOL_HEADER)];

  /** `create` makes the file, once there is something to put in it. */
  constructor(create: () => Promise<Journal>) {
    this.create = create;
  }

  /** Yields the frames of an earlier spool up to `end`, and then goes on from there. Throws `damaged` if it cannot. */
  async *adopt(journal: Journal, end: Mark, damaged: Error): AsyncIterable<Spooled> {
    this.journal = journal;
    this.waiting = [];
    if (!(await startsWith(journal, SPOOL_HEADER))) throw damaged;
    while (this.end.position < end.position) {
      const parcel = await readParcel(journal, this.end);
      if (!parcel || !spooledSchema.safeParse(parcel.value).success) throw damaged;
      this.end = parcel.end;
      yield parcel.value as Spooled;
    }
    if (this.end.position !== end.position || this.end.checksum !== end.checksum) throw damaged;
    await journal.truncate(end.position);
  }

  /** The frame's arrays must not change afterwards. */
  async add(spooled: Spooled): Promise<void> {
    const { chunks, end } = packParcel(spooled, this.end);
    this.waiting.push(...chunks);
    this.end = end;
    if (end.position - (this.journal?.size ?? 0) > WAITING_BYTES) await this.flush();
  }

  async flush(): Promise<Journal> {
    const journal = this.journal ?? (await this.create());
    this.journal = journal;
    for (const batch of batches(this.waiting.splice(0))) await journal.append(batch);
    return journal;
  }

  /** Frees the room of whatever follows `keepTo`. It never fails. */
  async close(keepTo?: Mark): Promise<void> {
    if (keepTo) await this.journal?.truncate(keepTo.position).catch(() => {});
    await this.journal?.close();
    this.journal = undefined;
    this.waiting = [];
  }
}
