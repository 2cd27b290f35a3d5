// The fields of a user's glTF that editing touches. The objects are the file's own, so all other fields stay in them.
import { childOf, isRecord } from '../../json/path.ts';

interface RawRange {
  buffer: number;
  byteOffset?: number;
  byteLength: number;
}

export interface RawView extends RawRange {
  extensions?: Record<string, unknown>;
}

export interface RawBuffer {
  uri?: string;
  byteLength: number;
  extensions?: Record<string, unknown>;
}

export interface RawAccessor {
  bufferView?: number;
  byteOffset?: number;
  componentType: number;
  count: number;
  type: string;
  min?: number[];
  max?: number[];
  sparse?: { indices: { bufferView: number }; values: { bufferView: number } };
}

export interface RawAnimation {
  name?: string;
  channels: { sampler: number; target: { node?: number; path: string } }[];
  samplers: { input: number; output: number; interpolation?: string }[];
  extras?: unknown;
}

export interface RawGltf {
  extensionsRequired?: string[];
  scene?: number;
  scenes?: { nodes?: number[]; extras?: unknown }[];
  nodes?: { children?: number[]; matrix?: number[] }[];
  animations?: RawAnimation[];
  accessors?: RawAccessor[];
  bufferViews?: RawView[];
  buffers?: RawBuffer[];
  images?: { uri?: string; mimeType?: string; bufferView?: number }[];
}

/** The objects in a list that the readers pass over, and so have not checked. */
export const recordsIn = <Item>(list: Item[] | undefined): Item[] => (Array.isArray(list) ? list.filter(isRecord) : []);

/** The ranges of buffers that a view's extensions name. Meshopt keeps its packed bytes in one. */
export const extensionRanges = (view: RawView): RawRange[] =>
  Object.values(view.extensions ?? {}).filter((extension): extension is RawRange =>
    ['buffer', 'byteLength'].every((field) => Number.isInteger(childOf(extension, field))),
  );

export const rangesOf = (view: RawView): RawRange[] => [view, ...extensionRanges(view)];

export const endOf = ({ byteOffset = 0, byteLength }: RawRange): number => byteOffset + byteLength;

/** Whether Gambol made this animation. */
export const isOurs = (animation: RawAnimation): boolean => childOf(animation.extras, 'gambol') !== undefined;
