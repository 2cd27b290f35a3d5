// Arrays of floats in JSON, exactly.
import { fromBase64, toBase64 } from '../core/base64.ts';
import type { Weights } from '../core/trained.ts';

export interface Packed {
  type: 'float32' | 'float64';
  /** Little-endian. */
  base64: string;
}

export function pack(values: Weights): Packed {
  const bytes = new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  return { type: values instanceof Float32Array ? 'float32' : 'float64', base64: toBase64(bytes) };
}

/** Gives undefined for anything that `pack` could not have made. */
export function unpack(packed: unknown): Weights | undefined {
  const { type, base64 } = (packed ?? {}) as Partial<Packed>;
  if (typeof base64 !== 'string' || (type !== 'float32' && type !== 'float64')) return undefined;
  try {
    const bytes = fromBase64(base64);
    return type === 'float32' ? new Float32Array(bytes.buffer) : new Float64Array(bytes.buffer);
  } catch {
    return undefined;
  }
}
