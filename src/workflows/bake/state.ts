// The state file of a bake's checkpoint: a line that names the format, a parcel that says whose it is, and a parcel with
// the world's state. That is the solvers' own memory, so only the release that wrote it can go on from it.
import { digest } from '../../core/digest.ts';
import { badInput, type GambolError } from '../../core/errors.ts';
import type { FramePart } from '../../core/take.ts';
import { type Mark, packParcel, readParcel } from '../../formats/storage/parcel.ts';
import type { Journal } from '../../formats/storage/storage.ts';
import type { Host } from '../host.ts';
import type { OpenScene } from '../open-scene.ts';
import { AFRESH, changedSince, fromLaterRelease } from '../outputs/checkpoint-file.ts';

const VERSION = 1;
const HEADER = `{"kind":"bake-checkpoint","version":${VERSION}}\n`;
const START: Mark = { position: HEADER.length, checksum: 0 };

/** All that decides what a bake simulates. */
interface Identity {
  release: string;
  /** A digest of each of the scene's fields. */
  fields: Record<string, string>;
  files: OpenScene['checksums'];
}

interface BakeState {
  /** What the spooled frames hold, and where they end. */
  parts: FramePart[];
  spooled: Mark;
  warnings: string[];
  world: unknown[];
}

/** The world must have been made, and so have read its files. */
export async function identityOf(host: Host, { scene, checksums }: OpenScene): Promise<Identity> {
  const fields = Object.entries(scene)
    .filter(([name]) => name !== 'description' && name !== '$schema')
    .map(([name, value]) => [name, digest(value ?? null)]);
  return { release: (await host.release?.()) ?? '', fields: Object.fromEntries(fields), files: checksums };
}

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

function findChange(before: Identity, now: Identity): string | undefined {
  const names = Object.keys({ kind: '', ...before.fields, ...now.fields });
  const field = names.find((name) => before.fields[name] !== now.fields[name]);
  if (field) return `the scene's "${field}"`;
  return now.files.find(([name, sum]) => !before.files.some((old) => old[0] === name && old[1] === sum))?.[0];
}

/** Reads a state, and refuses it unless the release, the scene and its files are as they were. */
export async function readState(journal: Journal, file: string, now: Identity): Promise<BakeState> {
  const refuse = (cause: string): GambolError => badInput(`${cause}, ${AFRESH}`, { file });
  const { kind, version } = await headerOf(journal);
  if (kind !== 'bake-checkpoint') throw refuse("is not a bake's checkpoint, or is damaged. Name another");
  if (version > VERSION) throw fromLaterRelease({ file });
  const before = await readParcel<Identity>(journal, START);
  if (!before) throw damaged(file);
  const { release } = before.value;
  if (release !== now.release)
    throw refuse(`is from Gambol ${release}, and this is ${now.release}. Resume with that one`);
  const change = findChange(before.value, now);
  if (change) throw changedSince(`${change} has changed`, { file });
  const state = await readParcel<BakeState>(journal, before.end);
  if (state?.end.position !== journal.size) throw damaged(file);
  return state.value;
}
