// What a command and its workers keep in Redis. docs/architecture.md has the whole picture.
//
// Jobs go through BullMQ, and replies through a list of the command's own. As BullMQ's return values they would stay in
// its stream of events, at megabytes each, and every command would have to read every other's.
import { Deserializer, Serializer } from 'node:v8';
import type { Fault } from '../messages.ts';

export const PREFIX = 'gambol';
/** How often each process says that it is there, and renews its keys. */
export const BEAT_MS = 1000;
/** How long a key lasts after it was last renewed. */
export const KEY_LIFE_MS = 60_000;

/** Only processes that agree on both work together, since any other code may give other bytes. */
export interface Release {
  version: string;
  /** A digest of the code that evaluates. */
  build: string;
}

export interface JobData {
  /** The key of its pool's `Setup`. */
  setup: string;
  /** The key of the list that its `JobReply` joins. */
  replies: string;
  /** Encoded, and then in base 64. */
  inputs: string;
}

export interface Setup {
  task: string;
  setup: unknown;
  /** The name of the command that wants it. */
  from: string;
}

export type JobReply = { job: string } & ({ outputs: unknown[]; milliseconds: number } | { fault: Fault });

export const describeRelease = ({ version, build }: Release): string => `Gambol ${version} (build ${build})`;

/** Each release has a BullMQ queue of its own, so no worker ever holds a job that it must not run. */
export const queueName = ({ version, build }: Release): string => `jobs-${version}-${build}`;

export const keyIn = (release: Release, name: string): string => `${PREFIX}:${queueName(release)}:${name}`;

/** The keys that BullMQ makes for a queue, and would keep for ever. */
export const queueKeys = (release: Release): string[] =>
  ['wait', 'active', 'stalled', 'marker', 'events', 'meta', 'id'].map((name) => keyIn(release, name));

/** The structured clone that a thread is sent, so a task cannot tell the two apart. JSON would lose −0 and NaN. */
export function encode(value: unknown): Buffer {
  const serializer = new Serializer();
  serializer.writeHeader();
  serializer.writeValue(value);
  return serializer.releaseBuffer();
}

export function decode<Value>(bytes: Buffer): Value {
  const deserializer = new Deserializer(bytes);
  deserializer.readHeader();
  return deserializer.readValue();
}
