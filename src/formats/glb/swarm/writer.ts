import { GambolError } from '../../../core/errors.ts';
import type { Frame, Points, Swarm } from '../../../core/take.ts';
import { longestSide } from '../../../geometry/mesh-measure.ts';
import type { OpenWriter, TakeWriter, WriterOptions } from '../../take-writer.ts';
import { GLB_LIMIT, jsonBytes } from '../document.ts';
import { Materials } from '../materials.ts';
import { OneClip } from '../one-clip.ts';
import { OpenClip } from '../open-clip.ts';
import { checkFinite, checkFits, type GlbOutput, openGlbOutput, topLevel } from '../output.ts';
import { addProps } from '../props.ts';
import { CompactForm } from './compact.ts';
import { SWARM_VERSION, type SwarmForm } from './form.ts';
import { NodeForm, nodeBytes } from './nodes.ts';

/** Engines slow down with many more nodes than this. */
const MOST_NODES = 800;
/** With room for fewer keys than this for each, particles do better without nodes. */
const FEWEST_KEYS = 8;
/** Bounds that grow by this factor are worth a camera that draws back. */
const SPREAD = 1.4;
const DEFAULT_BYTES = 250e6;
/** Upper bounds on the JSON of the scene and the clip, and of a prop that moves. */
const JSON_BYTES = { fixed: 2200, mover: 1200 };

function checkRange(path: string, { index }: Frame, { positions }: Points): void {
  for (let i = 0; i < positions.length; i++)
    if (!Number.isFinite(Math.fround(positions[i])))
      throw new GambolError(
        'failed',
        `particle ${Math.floor(i / 3)} is at ${positions[i]}, which glTF cannot hold. Use larger units, or write a .csv.`,
        { file: path, place: `frame ${index}` },
      );
}

async function createSwarmWriter(output: GlbOutput, swarm: Swarm, options: WriterOptions): Promise<TakeWriter> {
  const { path, stage, budget, document } = output;
  checkFits(path, 'a radius', swarm.radii);
  const materials = new Materials(document);
  addProps(document, materials, budget.props, { share: true });
  const props = new OpenClip(stage, stage.props);
  const limit = Math.min(GLB_LIMIT, options.maxBytes ?? document.bytes + DEFAULT_BYTES);
  const fixed = JSON_BYTES.fixed + jsonBytes(stage.name ?? '') + JSON_BYTES.mover * stage.props.length;
  const room = (): number => limit - document.bytes - fixed;
  const parts = { ...output, ...options, swarm, limit, materials, spool: await output.openSpool() };
  const hasNodes = swarm.count <= MOST_NODES && nodeBytes(swarm) + 16 * FEWEST_KEYS * swarm.count <= room();
  const form: SwarmForm = hasNodes ? new NodeForm(parts) : new CompactForm(parts, room());
  const firstSize = longestSide(stage.bounds);

  return {
    needs: ['points'],
    async write(frame) {
      const points = frame.points as Points;
      checkFinite(output, frame);
      checkRange(path, frame, points);
      props.add(frame);
      await form.add(points.positions);
    },
    finish: () =>
      output.finish(async () => {
        if (props.frames === 0) throw new GambolError('failed', 'there is no frame to write.', { file: path });
        const clip = new OneClip(document, props);
        const { facts, node } = await form.finish(clip, room());
        const { look, dimensions, cell } = swarm;
        const { fps, bounds, view, name = 'take' } = stage;
        const box = cell && { origin: cell.origin, vectors: cell.vectors, periodic: cell.periodic };
        const spreads = longestSide(bounds) > SPREAD * firstSize;
        const extras = {
          fps,
          frames: props.frames,
          bounds: { min: bounds.min, max: bounds.max },
          view,
          swarm: { version: SWARM_VERSION, node, look, dimensions, cell: box, spreads, ...facts },
        };
        return topLevel(document, extras, [clip.finish(name, node)]);
      }),
    abort: output.abort,
  };
}

/** Writes particles as a node each if they are few, and otherwise in the compact form. */
export const swarmWriter =
  (swarm: Swarm): OpenWriter =>
  (path, stage, storage, options) =>
    openGlbOutput(path, stage, storage, options, (output) => createSwarmWriter(output, swarm, options));
