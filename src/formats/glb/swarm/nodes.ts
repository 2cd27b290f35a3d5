import type { ModelPart, Points, Swarm } from '../../../core/take.ts';
import { longestSide } from '../../../geometry/mesh-measure.ts';
import type { ShadedMesh } from '../../../geometry/normals.ts';
import { sphereMesh } from '../../../geometry/solids.ts';
import { formatBytesUp, toDigits } from '../../words.ts';
import { jsonBytes } from '../document.ts';
import { frameTimes, type OneClip } from '../one-clip.ts';
import { addPrimitive, primitiveBytes } from '../primitives.ts';
import type { SwarmForm, SwarmOutput } from './form.ts';
import { thinTrack } from './track.ts';

/** Frames wait on disk in blocks of this many, particle by particle, so that one particle's path takes few reads. */
const BLOCK = 256;
/** How far a path may be from its keys, as shares of the particle's radius and of the stage, whichever is less. */
const TOLERANCE = { radius: 1e-3, stage: 1e-6 };
/** Upper bounds on a key, on the JSON of a node with its channel, and on that of a colour's mesh and material. */
const BYTES = { key: 16, node: 800, color: 450, sphere: 900 };

const SPHERE = sphereMesh(1) as ModelPart & ShadedMesh;

const colorOf = ({ colors }: Swarm, id: number): number[] =>
  [...colors.subarray(3 * id, 3 * id + 3)].map((part) => Number(part.toFixed(4)));

/** The most that the nodes take beside their keys. */
export function nodeBytes(swarm: Swarm): number {
  const colors = new Set(Array.from({ length: swarm.count }, (_, id) => colorOf(swarm, id).join())).size;
  const sphere = BYTES.sphere + primitiveBytes(SPHERE.positions.length / 3, SPHERE.indices.length);
  const names = jsonBytes([...(swarm.names?.values() ?? [])]);
  return sphere + BYTES.node * swarm.count + BYTES.color * colors + names + (swarm.links?.byteLength ?? 0);
}

/** A node for each particle, which any engine plays. */
export class NodeForm implements SwarmForm {
  private readonly parts: SwarmOutput;
  private readonly block: Float64Array;
  private frames = 0;

  constructor(parts: SwarmOutput) {
    this.parts = parts;
    this.block = new Float64Array(3 * BLOCK * parts.swarm.count);
  }

  async add(positions: Points['positions']): Promise<void> {
    const slot = this.frames++ % BLOCK;
    for (let id = 0; id < this.parts.swarm.count; id++)
      for (let axis = 0; axis < 3; axis++) this.block[3 * (BLOCK * id + slot) + axis] = positions[3 * id + axis];
    if (slot === BLOCK - 1) await this.parts.spool.write(new Uint8Array(this.block.buffer));
  }

  async finish(clip: OneClip, room: number): Promise<{ facts: object; node: number }> {
    const { stage, swarm, document, flush } = this.parts;
    const floor = await this.toleranceFor(room - nodeBytes(swarm));
    const everyFrame = frameTimes(this.frames, stage.fps);
    const meshOf = this.meshStore();
    const node = document.count('nodes');
    for (let id = 0; id < swarm.count; id++) {
      const { times, values } = await this.keysOf(id, floor);
      const radius = toDigits(swarm.radii[id], 7);
      document.add('nodes', {
        name: swarm.names?.get(id) ?? `particle-${id}`,
        mesh: meshOf(id),
        translation: [...values.subarray(0, 3)],
        scale: [radius, radius, radius],
      });
      const isFull = times.length === everyFrame.length && times.every((time, key) => time === everyFrame[key]);
      clip.add(node + id, 'translation', isFull ? everyFrame : times, values);
      await flush();
    }
    const links = swarm.links?.length ? document.addAccessor(swarm.links, 'SCALAR') : undefined;
    return { facts: { count: swarm.count, links }, node };
  }

  /** How far paths must be allowed to stray for their keys to fit: 0, if the budget has room for them all. */
  private async toleranceFor(room: number): Promise<number> {
    const { path, stage, swarm, limit, warn } = this.parts;
    const bytesAt = async (tolerance: number): Promise<number> => {
      let keys = 0;
      for (let id = 0; id < swarm.count; id++) keys += (await this.keysOf(id, tolerance)).times.length;
      return BYTES.key * keys;
    };
    // A frame brings three keys at most.
    if (3 * BYTES.key * swarm.count * this.frames <= room) return 0;
    const whole = await bytesAt(0);
    if (whole <= room) return 0;
    let tolerance = 100 * TOLERANCE.stage * (longestSide(stage.bounds) || swarm.radii[0]);
    while (Number.isFinite(tolerance) && (await bytesAt(tolerance)) > room) tolerance *= 3;
    warn(
      `${path}: to fit the size budget, paths stray by up to ${toDigits(tolerance, 2)} along each axis. ` +
        `A budget of ${formatBytesUp(limit + whole - room)} keeps them exact.`,
    );
    return tolerance;
  }

  private async keysOf(id: number, floor: number): Promise<{ times: Float32Array; values: Float32Array }> {
    const { stage, swarm, spool } = this.parts;
    const stretch = 3 * BLOCK * Float64Array.BYTES_PER_ELEMENT;
    const blocks = Math.floor(this.frames / BLOCK);
    const path = new Float64Array(3 * BLOCK * (blocks + 1));
    for (let block = 0; block < blocks; block++)
      new Uint8Array(path.buffer).set(await spool.read(stretch * (block * swarm.count + id), stretch), stretch * block);
    path.set(this.block.subarray(3 * BLOCK * id, 3 * BLOCK * (id + 1)), 3 * BLOCK * blocks);
    const usual = Math.min(TOLERANCE.radius * swarm.radii[id], TOLERANCE.stage * longestSide(stage.bounds));
    return thinTrack(path.subarray(0, 3 * this.frames), stage.fps, Math.max(usual, floor), swarm.cell);
  }

  /** Makes a function that gives a particle's mesh. There is one for each colour, and they share their arrays. */
  private meshStore(): (id: number) => number {
    const { swarm, document, materials } = this.parts;
    const sphere = addPrimitive(document, { ...SPHERE, uvs: undefined }, 0);
    const meshes = new Map<number, number>();
    return (id) => {
      const [red, green, blue] = colorOf(swarm, id);
      const material = materials.add(
        { name: 'particle', color: [red, green, blue, 1], roughness: 0.4 },
        { thickness: 0, doubleSided: false },
      );
      if (!meshes.has(material))
        meshes.set(material, document.add('meshes', { name: 'sphere', primitives: [{ ...sphere, material }] }));
      return meshes.get(material) as number;
    };
  }
}
