// The state file of a bake's checkpoint: a line that names the format, a parcel that says whose it is, and a parcel with
// how far the take has come.
import * as z from 'zod';
import { badInput, type GambolError } from '../../core/errors.ts';
import { type Mark, packParcel, readParcel, startsWith } from '../../formats/storage/parcel.ts';
import type { Journal } from '../../formats/storage/storage.ts';
import { AFRESH, fromLaterRelease } from '../outputs/checkpoint-file.ts';
import { type Identity, identitySchema } from './identity.ts';

const VERSION = 1;
const HEADER = `{"kind":"bake-checkpoint","version":${VERSION}}\n`;
const START: Mark = { position: HEADER.length, checksum: 0 };

const stateSchema = z.object({
  /** How many frames are spooled, what they hold, and where they end. */
  frames: z.int().min(0),
  parts: z.array(z.enum(['surface', 'points', 'skeleton', 'deformation', 'measures', 'hitErrors'])),
  spooled: z.object({ position: z.int(), checksum: z.int() }),
  warnings: z.array(z.string()),
  /** What a `Keeper` collected, in the layout of the kind's `stateVersion`. */
  world: z.array(z.unknown()),
  /** The world's report, which takes the place of its state once the take is finished. */
  facts: z.looseObject({ steps: z.number() }).optional(),
});

export type BakeState = z.output<typeof stateSchema>;

export function packState(identity: Identity, state: BakeState): Uint8Array[] {
  const first = packParcel(identity, START);
  return [new TextEncoder().encode(HEADER), ...first.chunks, ...packParcel(state, first.end).chunks];
}

/** The kind and the version that a file of a checkpoint gives in its first line. */
export async function headerOf(file: Journal): Promise<{ kind?: string; version: number }> {
  const text = new TextDecoder().decode(await file.read(0, Math.min(file.size, 100)));
  const [, kind, version] = /^\{"kind":"(bake-\w+)","version":(\d+)/.exec(text) ?? [];
  return { kind, version: Number(version) };
}

export const damaged = (file: string): GambolError =>
  badInput(`is damaged, and cannot be resumed. Name another checkpoint, ${AFRESH}`, { file });

export async function readState(journal: Journal, file: string): Promise<{ identity: Identity; state: BakeState }> {
  const { kind, version } = await headerOf(journal);
  if (kind !== 'bake-checkpoint')
    throw badInput(`is not a bake's checkpoint, or is damaged. Name another, ${AFRESH}`, { file });
  if (version > VERSION) throw fromLaterRelease({ file });
  const first = (await startsWith(journal, HEADER)) ? await readParcel(journal, START) : undefined;
  const second = first && (await readParcel(journal, first.end));
  const [identity, state] = [identitySchema.safeParse(first?.value).data, stateSchema.safeParse(second?.value).data];
  if (!identity || !state || second?.end.position !== journal.size) throw damaged(file);
  return { identity, state };
}
