import { badInput } from '../../core/errors.ts';
import type { Frame, TriangleMesh } from '../../core/take.ts';
import { EMPTY_MESH } from '../../geometry/mesh-edit.ts';
import { joinParts } from '../deformed-mesh.ts';
import { partialMark } from '../storage/sparing-storage.ts';
import type { PendingFile } from '../storage/storage.ts';
import type { OpenWriter } from '../take-writer.ts';
import { numbering } from './numbering.ts';

/** Yields one file in chunks, each of which is good until the next is asked for. */
type MeshEncoder = (mesh: TriangleMesh & { uvs?: Float32Array }, name: string) => Iterable<Uint8Array>;

/** Makes a writer that gives each frame's surface, or its cloth, a file of its own, at full detail. */
export function meshSequence(encode: MeshEncoder): OpenWriter {
  return async (path, { surface, deformable, frames }, storage, { warn }) => {
    const name = (surface ?? deformable)?.name;
    if (name === undefined)
      throw badInput('this take has no surface to write as meshes. Write a .glb instead.', { file: path });
    const rest = deformable && joinParts(deformable.parts);
    const meshOf = (frame: Frame): TriangleMesh =>
      frame.surface ?? (rest && frame.deformation ? { ...rest, positions: frame.deformation.positions } : EMPTY_MESH);
    const { before, digits, after } = numbering(path, frames);
    const nameOf = (index: number | '#', mark = ''): string =>
      before.replace(/[_.-]?$/, `${mark}$&`) + String(index).padStart(digits, index === '#' ? '#' : '0') + after;
    const written = { path: nameOf('#'), bytes: 0, files: 0 };
    /** Where there is an earlier take the frames wait for the last, so that no failure leaves a mix of the two. */
    const parked: PendingFile[] | undefined = (await storage.has(nameOf(0))) ? [] : undefined;
    // The first file is opened now, so that a path that cannot be written is found before the simulation runs.
    let file: PendingFile = await storage.create(nameOf(0));

    return {
      needs: [surface ? 'surface' : 'deformation'],
      async write(frame) {
        if (written.files > 0) file = await storage.create(nameOf(written.files));
        let bytes = 0;
        for (const chunk of encode(meshOf(frame), name)) {
          await file.write(chunk);
          bytes += chunk.length;
        }
        await (parked ? file.park() : file.commit());
        parked?.push(file);
        written.bytes += bytes;
        written.files++;
      },
      async finish(cutShort) {
        if (written.files === 0) await file.discard();
        const mark = parked && cutShort ? await partialMark(storage, (mark) => nameOf(0, mark)) : '';
        for (const [index, each] of parked?.entries() ?? []) await each.commit(mark ? nameOf(index, mark) : undefined);
        if (mark) return { ...written, path: nameOf('#', mark) };
        // What is left of an earlier, longer take would play as the end of this one.
        let stale = 0;
        while (written.files > 0 && (await storage.remove(nameOf(written.files + stale)))) stale++;
        if (stale > 0)
          warn(`${written.path}: removed frames ${written.files} to ${written.files + stale - 1} of an earlier take.`);
        return written;
      },
      async abort() {
        for (const each of [file, ...(parked ?? [])]) await each.discard();
      },
    };
  };
}
