import type { TriangleMesh } from '../../core/take.ts';
import { meshSequence } from './sequence.ts';

/** A count of corners in one byte, then three 32-bit indices. */
const FACE_BYTES = 13;

function* encodePly({ positions, indices }: TriangleMesh): Iterable<Uint8Array> {
  const triangles = indices.length / 3;
  const header = [
    'ply',
    'format binary_little_endian 1.0',
    'comment Gambol: metres, Y up',
    `element vertex ${positions.length / 3}`,
    'property float x',
    'property float y',
    'property float z',
    `element face ${triangles}`,
    'property list uchar int vertex_indices',
    'end_header',
  ];
  yield new TextEncoder().encode(`${header.join('\n')}\n`);
  yield new Uint8Array(positions.buffer, positions.byteOffset, positions.byteLength);

  const faces = new DataView(new ArrayBuffer(FACE_BYTES * triangles));
  for (let triangle = 0; triangle < triangles; triangle++) {
    faces.setUint8(FACE_BYTES * triangle, 3);
    for (let corner = 0; corner < 3; corner++)
      faces.setInt32(FACE_BYTES * triangle + 1 + 4 * corner, indices[3 * triangle + corner], true);
  }
  yield new Uint8Array(faces.buffer);
}

export const openPlySequence = meshSequence(encodePly);
