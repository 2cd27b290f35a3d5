// How large a GLB may be, and how its bytes are shared between the props and the frames.
import { badInput } from '../../core/errors.ts';
import type { Prop, Stage } from '../../core/take.ts';
import type { WriterOptions } from '../take-writer.ts';
import { counted, formatBytesUp } from '../words.ts';
import { GLB_LIMIT } from './document.ts';
import { propBytes, shrinkProps } from './props.ts';

/** The default for the frames: with no surface, the most. Props come on top. Many programs cannot open a file of over 2 GiB. */
const DEFAULT_BYTES = { perFrame: 240_000, least: 8e6, most: 2e9 };
/** The least that a frame of a surface can do with: its JSON, and about a hundred triangles. */
const LEAST_FRAME_BYTES = 4000;
/** Covers the scene, the surface's material and the clip's own entries. */
const FIXED_BYTES = 3000;
/** Props that take more than this share of a budget are made smaller, beside a surface or if they cannot fit. */
const PROP_SHARE = 0.5;

export interface Budget {
  /** The size that the file never exceeds. */
  bytes: number;
  /** Whether surfaces are decimated to stay under it. If not, it is only the format's limit. */
  decimate: boolean;
  /** The stage's props, made smaller if they had to be. */
  props: Prop[];
}

/** Settles the budget, or refuses one that this take cannot meet. */
export function planBudget(path: string, stage: Stage, { maxBytes, warn }: WriterOptions): Budget {
  const site = { file: path };
  if (maxBytes !== undefined && !(maxBytes > 0))
    throw badInput(`the size budget is ${maxBytes}. Give a positive number of bytes.`, site);
  const { frames } = stage;
  const leastForFrames = FIXED_BYTES + (stage.surface ? frames * LEAST_FRAME_BYTES : 0);
  if (leastForFrames > GLB_LIMIT)
    throw badInput(
      `${frames} frames need at least ${formatBytesUp(leastForFrames)}, and a GLB ends at 4 GiB. ` +
        'Lower "duration" or "fps", or write a .ply sequence.',
      site,
    );

  const shared = !stage.surface;
  const fullProps = propBytes(stage.props, shared);
  const wanted = stage.surface ? frames * DEFAULT_BYTES.perFrame : Infinity;
  const usual = Math.max(DEFAULT_BYTES.least, Math.min(DEFAULT_BYTES.most, wanted));
  const bytes = Math.min(GLB_LIMIT, Math.floor(maxBytes ?? fullProps + Math.max(usual, leastForFrames)));
  const crowded = stage.surface || fullProps + leastForFrames > bytes;
  const share = maxBytes !== undefined && crowded ? PROP_SHARE : 1;
  const propRoom = Math.max(0, Math.min(share * bytes, bytes - leastForFrames));
  const props = fullProps > propRoom ? shrinkProps(stage.props, propRoom, shared) : stage.props;
  const keptProps = props === stage.props ? fullProps : propBytes(props, shared);

  if (leastForFrames + keptProps > bytes)
    throw badInput(
      `a size budget of ${formatBytesUp(bytes)} is too small for ${counted(frames, 'frame')}. ` +
        `Allow at least ${formatBytesUp(leastForFrames + keptProps)}, or lower "duration" or "fps".`,
      site,
    );
  if (keptProps < fullProps)
    warn(
      `${path}: the models take ${formatBytesUp(fullProps)} and the size budget is ${formatBytesUp(bytes)}, so they lose ` +
        `detail or textures. A budget of ${formatBytesUp(Math.max(fullProps / share, fullProps + leastForFrames))} keeps them whole.`,
    );
  return { bytes, decimate: maxBytes !== Infinity, props };
}
