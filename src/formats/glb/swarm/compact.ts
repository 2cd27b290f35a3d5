import { badInput } from '../../../core/errors.ts';
import { clamp, fraction } from '../../../core/numbers.ts';
import type { Points } from '../../../core/take.ts';
import { gather } from '../../../geometry/mesh-edit.ts';
import { formatBytesUp } from '../../words.ts';
import { roundTime } from '../animation.ts';
import type { SwarmForm, SwarmOutput } from './form.ts';
import { keyBytes, quantise } from './quantise.ts';

const POINTS_MODE = 0;
/** Upper bounds on the mesh's JSON, on a key's JSON with its time, and on a particle's place, colour, radius and id. */
const BYTES = { mesh: 1800, key: 80, particle: 32 };
/** Short of room, frames go first, as far as this stride, and then particles, down to this many, and then frames again. */
const THINNING = { stride: 4, particles: 1000 };
/** Steps of the golden ratio pick evenly from any run of ids, and fall in with no lattice. */
const GOLDEN = 0.6180339887498949;

/** How many particles are kept, and every how many frames. */
function planThinning(
  { path, stage, swarm, limit, warn }: SwarmOutput,
  room: number,
): { count: number; stride: number } {
  const steps = stage.frames - 1;
  const bytesOf = (count: number, stride: number): number =>
    BYTES.mesh +
    BYTES.particle * count +
    (count === swarm.count ? (swarm.links?.byteLength ?? 0) : 0) +
    (Math.ceil(steps / stride) + 1) * (BYTES.key + keyBytes(count));
  const fewest = Math.min(swarm.count, THINNING.particles);
  if (bytesOf(fewest, steps || 1) > room)
    throw badInput(
      `the size budget is too small for these particles. Allow at least ${formatBytesUp(limit + bytesOf(fewest, steps || 1) - room)}.`,
      { file: path },
    );
  let [count, stride] = [swarm.count, 1];
  while (bytesOf(count, stride) > room) {
    if (stride < Math.min(steps, THINNING.stride) || count === fewest) stride++;
    else count = Math.max(fewest, Math.floor(0.98 * count));
  }
  const kept = [count < swarm.count && `${count} of ${swarm.count} particles`, stride > 1 && `1 frame in ${stride}`];
  if (kept.some(Boolean))
    warn(
      `${path}: to fit the size budget it keeps ${kept.filter(Boolean).join(' and ')}. ` +
        `A budget of ${formatBytesUp(limit + bytesOf(swarm.count, 1) - room)} keeps everything.`,
    );
  return { count, stride };
}

function chooseIds(all: number, count: number): Uint32Array {
  const ids = Uint32Array.from({ length: all }, (_, id) => id);
  if (count === all) return ids;
  const cut = Float64Array.from(ids, (id) => fraction(id * GOLDEN)).sort()[count];
  return ids.filter((id) => fraction(id * GOLDEN) < cut);
}

/** One mesh of points, which shows frame 0 anywhere, and quantised keys that `gambol/player` plays. */
export class CompactForm implements SwarmForm {
  private readonly parts: SwarmOutput;
  private readonly ids: Uint32Array;
  private readonly stride: number;
  /** Those of the last frame, which is stored whatever the stride. */
  private readonly latest: Float64Array;
  private readonly times: number[] = [];
  private readonly keys: number[] = [];
  private frames = 0;
  private node = 0;

  constructor(parts: SwarmOutput, room: number) {
    const { count, stride } = planThinning(parts, room);
    this.parts = parts;
    this.ids = chooseIds(parts.swarm.count, count);
    this.stride = stride;
    this.latest = new Float64Array(3 * this.ids.length);
  }

  async add(positions: Points['positions']): Promise<void> {
    const { ids, latest } = this;
    for (let k = 0; k < ids.length; k++)
      for (let axis = 0; axis < 3; axis++) latest[3 * k + axis] = positions[3 * ids[k] + axis];
    if (this.frames === 0) this.addNode();
    if (this.frames++ % this.stride === 0) await this.addKey();
  }

  async finish(): Promise<{ facts: object; node: number }> {
    const { stage, swarm, document } = this.parts;
    const { ids, times, keys } = this;
    if ((this.frames - 1) % this.stride !== 0) await this.addKey();
    times[times.length - 1] = roundTime((this.frames - 1) / stage.fps, 1);
    const isWhole = ids.length === swarm.count;
    const facts = {
      count: ids.length,
      links: isWhole && swarm.links?.length ? document.addAccessor(swarm.links, 'SCALAR') : undefined,
      ids: isWhole ? undefined : document.addAccessor(ids, 'SCALAR'),
      motion: { times: document.addAccessor(new Float32Array(times), 'SCALAR', { ranged: true }), keys },
    };
    return { facts, node: this.node };
  }

  private addKey(): Promise<void> {
    const { stage, document, flush } = this.parts;
    this.times.push((this.frames - 1) / stage.fps);
    this.keys.push(document.addView(quantise(this.latest)));
    return flush();
  }

  private addNode(): void {
    const { swarm, document } = this.parts;
    const target = 'vertices';
    const colors = gather(swarm.colors, 3, this.ids).map((part) => clamp(part, 0, 1));
    const attributes = {
      POSITION: document.addAccessor(new Float32Array(this.latest), 'VEC3', { target, ranged: true }),
      COLOR_0: document.addAccessor(colors, 'VEC3', { target }),
      _RADIUS: document.addAccessor(gather(swarm.radii, 1, this.ids), 'SCALAR', { target }),
    };
    const material = document.add('materials', { name: 'particle', pbrMetallicRoughness: { metallicFactor: 0 } });
    const mesh = document.add('meshes', {
      name: 'particles',
      primitives: [{ attributes, material, mode: POINTS_MODE }],
    });
    this.node = document.add('nodes', { name: 'particles', mesh });
  }
}
