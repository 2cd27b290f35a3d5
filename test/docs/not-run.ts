// Every sample that is not run, and why. An entry that matches nothing is a failure.

export interface Excuse {
  page: string;
  /** A block's language, or how a line of an `sh` block starts. */
  sample: string;
  reason: string;
}

export const NOT_RUN: Excuse[] = [
  { page: 'docs/engines.md', sample: 'gdscript', reason: "It runs only in Godot's editor, which CI does not have." },
];
