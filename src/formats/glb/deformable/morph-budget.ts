// How many morph targets a deforming mesh gets, and what the user is told when that is too few.
import { badInput } from '../../../core/errors.ts';
import { clamp, sum } from '../../../core/numbers.ts';
import type { Deformable, Stage } from '../../../core/take.ts';
import type { WriterOptions } from '../../take-writer.ts';
import { formatBytesUp, toDigits } from '../../words.ts';
import { GLB_LIMIT, jsonBytes } from '../document.ts';
import type { OpenClip } from '../open-clip.ts';
import { primitiveBytes } from '../primitives.ts';
import type { Goal, Morphs } from './morphs.ts';

/** What three.js can always play. */
const MOST_TARGETS = 256;
/** With no budget given, there is room for whole targets for this share of the frames, within these limits. */
const DEFAULT = { share: 2 / 3, fewestTargets: 62, leastBytes: 1.3e6, mostBytes: 250e6 };
/** When room is short, normals are left out of all but this share of the targets, and so more of them fit. */
const LEAST_SHADED = 0.28;
/** The error that can be seen, in tolerances. It shows sooner near a prop, which may poke through. */
const NOTICEABLE = { nearProps: 3, anywhere: 20 };
/** Upper bounds on JSON: of the clip and the scene, of a part, of a part's target, and of a prop that moves. */
const JSON_BYTES = { fixed: 1600, part: 900, target: 520, mover: 1200 };

interface Parts extends WriterOptions {
  path: string;
  stage: Stage;
  deformable: Deformable;
  /** The take so far. */
  clip: OpenClip;
}

export class MorphBudget {
  private readonly parts: Parts;
  private readonly limit: number;
  /** The most that the file takes with no keys and no targets, and what a target and its normals take, beside weights. */
  private readonly bytes: { still: number; target: number; normals: number };

  /** `spent` is what the props and the materials take. A budget with no room for any motion is refused. */
  constructor(parts: Parts, spent: number) {
    const { path, stage, deformable, maxBytes = Infinity } = parts;
    this.parts = parts;
    this.limit = Math.min(GLB_LIMIT, maxBytes);
    const meshes = deformable.parts.map(
      ({ positions, indices, uvs }) =>
        JSON_BYTES.part + primitiveBytes(positions.length / 3, indices.length) + (uvs?.byteLength ?? 0),
    );
    const json = JSON_BYTES.fixed + 8 * stage.props.length + 2 * jsonBytes([deformable.name, stage.name]);
    const target = sum(deformable.parts.map(({ positions }) => JSON_BYTES.target + 2 * positions.byteLength));
    const normals = sum(deformable.parts.map(({ positions }) => positions.byteLength));
    this.bytes = { still: spent + json + sum(meshes), target, normals };
    const least = this.bytesWith(2, stage.frames);
    if (least > this.limit)
      throw badInput(
        `a size budget of ${formatBytesUp(this.limit)} is too small for this mesh and its images. ` +
          `Allow at least ${formatBytesUp(least)}.`,
        { file: path },
      );
  }

  /** Whether the keys of the props alone have outgrown it. */
  get isSpent(): boolean {
    return this.bytesWith(0) > this.limit;
  }

  goalFor(tolerance: number): Goal {
    const { clip, maxBytes } = this.parts;
    const each = this.bytesWith(1) - this.bytesWith(0);
    const { normals } = this.bytes;
    const wanted = clamp(
      each * Math.max(DEFAULT.fewestTargets, DEFAULT.share * clip.frames),
      DEFAULT.leastBytes,
      DEFAULT.mostBytes,
    );
    const room = maxBytes === undefined ? wanted : this.limit - this.bytesWith(0);
    // Targets with no normals share one array of zeros.
    const lean = (bytes: number): number => (bytes - 3 * normals) / (each - (1 - LEAST_SHADED) * normals);
    const fitting = (bytes: number): number => Math.min(MOST_TARGETS, Math.floor(Math.max(bytes / each, lean(bytes))));
    const shadedOf = (targets: number): number => {
      if (targets * each <= room) return targets;
      return Math.floor((room - targets * (each - normals)) / normals) - 1;
    };
    return {
      tolerance,
      nearProps: NOTICEABLE.nearProps * tolerance,
      noticeable: NOTICEABLE.anywhere * tolerance,
      most: fitting(room),
      shadedOf,
    };
  }

  warnIfCoarse({ targets, error, errorNearProps }: Morphs, { nearProps, noticeable }: Goal): void {
    if (error <= noticeable && errorNearProps <= nearProps) return;
    const { path, clip, warn } = this.parts;
    const whole = Math.min(MOST_TARGETS, clip.frames);
    const fix =
      targets.length < whole
        ? `A size budget of ${formatBytesUp(this.bytesWith(whole))} allows ${whole}.`
        : 'Bake a shorter take, or write a .ply sequence.';
    const millimetres = toDigits(1000 * error, 2);
    warn(
      `${path}: with ${targets.length} morph targets, vertices are up to ${millimetres} mm from where they were simulated. ${fix}`,
    );
  }

  private bytesWith(targets: number, frames = this.parts.clip.frames): number {
    const { bytes, tracks } = this.parts.clip;
    const keys = bytes + JSON_BYTES.mover * tracks.size + 4 * frames * (targets + 1);
    return this.bytes.still + keys + targets * this.bytes.target;
  }
}
