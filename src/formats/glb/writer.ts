import { badInput, GambolError } from '../../core/errors.ts';
import type { Frame, FramePart, Stage } from '../../core/take.ts';
import { byAxis } from '../../core/vector.ts';
import { Decimator } from '../../geometry/decimate/decimator.ts';
import { EMPTY_MESH } from '../../geometry/mesh-edit.ts';
import type { ShadedMesh } from '../../geometry/normals.ts';
import type { PendingFile, ScratchFile } from '../storage.ts';
import type { OpenWriter, TakeWriter, WrittenOutput } from '../take-writer.ts';
import { Clip } from './animation.ts';
import { type Budget, formatBytes, planBudget } from './budget.ts';
import { GLB_LIMIT, GlbDocument, jsonBytes } from './document.ts';
import { Materials } from './materials.ts';
import { addPrimitive, primitiveBytes } from './primitives.ts';
import { addProps } from './props.ts';

/** An upper bound on the JSON of one frame's node, mesh, accessors and views, less its two names. */
const FRAME_JSON_BYTES = 900;
/** How far light is taken to travel in the surface's body, as a share of the stage's shortest side. */
const THICKNESS = 0.25;

interface Parts {
  path: string;
  stage: Stage;
  budget: Budget;
  decimator: Decimator;
  file: PendingFile;
  scratch: ScratchFile;
}

/**
 * Writes a take as plain glTF. glTF has no mesh that changes its triangles, and three.js has no visibility extension,
 * so each frame's surface is a node of its own, scaled to nothing outside its frame.
 */
class GlbWriter implements TakeWriter {
  readonly needs: FramePart[];
  private readonly parts: Parts;
  private readonly document = new GlbDocument();
  private readonly clip: Clip;
  private readonly surfaceMaterial: number = 0;
  /** An upper bound on what `fields` adds to the file, less the clip and the list of the surface's nodes. */
  private readonly fieldBytes: number;

  constructor(parts: Parts) {
    const { surface, bounds, frames } = parts.stage;
    this.parts = parts;
    this.needs = surface ? ['surface'] : [];
    this.clip = new Clip(parts.stage);
    const materials = new Materials(this.document);
    addProps(this.document, materials, parts.budget.props, surface?.name);
    const thickness = THICKNESS * Math.min(...byAxis((axis) => bounds.max[axis] - bounds.min[axis]));
    if (surface) this.surfaceMaterial = materials.add(surface.material, { thickness, doubleSided: false });
    this.fieldBytes = jsonBytes(this.fields(frames, {}));
  }

  async write(frame: Frame): Promise<void> {
    const { stage, budget, decimator, scratch } = this.parts;
    this.checkFinite(frame);
    const name = stage.surface && `${stage.surface.name}_${String(this.clip.frames).padStart(4, '0')}`;
    const overhead = this.clip.bytesFor(frame) + (name ? FRAME_JSON_BYTES + 2 * jsonBytes(name) : 0);
    const listBytes = this.clip.frames * (String(this.document.count('nodes')).length + 1);
    const left = budget.bytes - this.document.bytes - this.clip.bytes - this.fieldBytes - listBytes;
    if (overhead > left) throw this.outOfRoom(frame);

    if (name) {
      // An equal share of what is left, so whatever a calm frame saves goes to the frames after it.
      const share = left / Math.max(1, stage.frames - this.clip.frames);
      const mesh = decimator.fit(frame.surface ?? EMPTY_MESH, budget.decimate ? share - overhead : Infinity);
      if (overhead + primitiveBytes(mesh.positions.length / 3, mesh.indices.length) > left) throw this.outOfRoom(frame);
      this.addSurfaceNode(name, mesh);
    }
    this.clip.add(frame);
    await this.document.spool(scratch);
  }

  async finish(): Promise<WrittenOutput> {
    const { path, file, scratch } = this.parts;
    try {
      if (this.clip.frames === 0) await this.write({ index: 0, time: 0, poses: [] });
      const fields = this.fields(this.clip.frames, this.clip.addTo(this.document));
      const bytes = await this.document.writeTo(file, scratch, fields);
      await file.commit();
      return { path, bytes };
    } finally {
      await this.abort();
    }
  }

  async abort(): Promise<void> {
    await this.parts.file.discard();
    await this.parts.scratch.discard();
  }

  /** Only frame 0 has a size at rest, so that is what a viewer without animation shows. */
  private addSurfaceNode(name: string, surface: ShadedMesh): void {
    const { document } = this;
    const primitives = surface.indices.length > 0 && [addPrimitive(document, surface, this.surfaceMaterial)];
    const mesh = primitives ? document.add('meshes', { name, primitives }) : undefined;
    document.add('nodes', { name, mesh, scale: this.clip.frames > 0 ? [0, 0, 0] : undefined });
  }

  /** The top level of the JSON, apart from the document's lists. */
  private fields(frames: number, animation: object): object {
    const { fps, bounds } = this.parts.stage;
    const nodes = Array.from({ length: this.document.count('nodes') }, (_, node) => node);
    const gambol = { version: 1, fps, frames, bounds: { min: bounds.min, max: bounds.max } };
    return {
      asset: { version: '2.0', generator: 'Gambol' },
      scene: 0,
      scenes: [{ nodes, extras: { gambol } }],
      animations: [animation],
    };
  }

  private checkFinite({ index, surface, poses }: Frame): void {
    const arrays = [surface?.positions ?? [], ...poses.flatMap((key) => [[key.time], key.position, key.rotation])];
    for (const values of arrays)
      for (let i = 0; i < values.length; i++)
        if (!Number.isFinite(values[i]))
          throw new GambolError('failed', `a coordinate is ${values[i]}, which glTF cannot hold. Try shorter steps.`, {
            file: this.parts.path,
            place: `frame ${index}`,
          });
  }

  private outOfRoom({ index }: Frame): GambolError {
    const { path, budget } = this.parts;
    const detail =
      budget.bytes === GLB_LIMIT
        ? 'a GLB ends at 4 GiB, and this frame would pass that. Set a size budget, or write a .ply sequence.'
        : `the size budget of ${formatBytes(budget.bytes)} has no room left for the animation's keys. Raise it.`;
    return new GambolError('failed', detail, { file: path, place: `frame ${index}` });
  }
}

export const openGlb: OpenWriter = async (path, stage, storage, options) => {
  if (!stage.surface && stage.props.length === 0)
    throw badInput('this take has no surface and no models to put in a GLB. Write a .csv instead.', { file: path });
  const decimator = await Decimator.create(stage.bounds, primitiveBytes);
  const budget = planBudget(path, stage, options);
  const file = await storage.create(path);
  let scratch: ScratchFile | undefined;
  try {
    scratch = await storage.scratch(path);
    return new GlbWriter({ path, stage, budget, decimator, file, scratch });
  } catch (error) {
    await file.discard();
    await scratch?.discard();
    throw error;
  }
};
