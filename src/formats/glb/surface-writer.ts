import type { Frame, FramePart, Stage } from '../../core/take.ts';
import { byAxis } from '../../core/vector.ts';
import { Decimator } from '../../geometry/decimate/decimator.ts';
import { EMPTY_MESH } from '../../geometry/mesh-edit.ts';
import type { ShadedMesh } from '../../geometry/normals.ts';
import type { OpenWriter, TakeWriter, WrittenOutput } from '../take-writer.ts';
import { Clip } from './animation.ts';
import { type GlbDocument, jsonBytes } from './document.ts';
import { Materials } from './materials.ts';
import { checkFinite, type GlbOutput, openGlbOutput, outOfRoom, topLevel } from './output.ts';
import { addPrimitive, primitiveBytes } from './primitives.ts';
import { addProps } from './props.ts';

/** An upper bound on the JSON of one frame's node, mesh, accessors and views, less its two names. */
const FRAME_JSON_BYTES = 900;
/** How far light is taken to travel in the surface's body, as a share of the stage's shortest side. */
const THICKNESS = 0.25;

type Surface = NonNullable<Stage['surface']>;

interface Parts extends GlbOutput {
  surface: Surface;
  decimator: Decimator;
}

/**
 * Writes a take with a surface as plain glTF. glTF has no mesh that changes its triangles, and three.js has no
 * visibility extension, so each frame's surface is a node of its own, scaled to nothing outside its frame.
 */
class SurfaceWriter implements TakeWriter {
  readonly needs: FramePart[] = ['surface'];
  private readonly parts: Parts;
  private readonly document: GlbDocument;
  private readonly clip: Clip;
  private readonly surfaceMaterial: number;
  /** An upper bound on what `fields` adds to the file, less the clip and the list of the surface's nodes. */
  private readonly fieldBytes: number;

  constructor(parts: Parts) {
    const { surface } = parts;
    const { bounds, frames } = parts.stage;
    this.parts = parts;
    this.document = parts.document;
    this.clip = new Clip(parts.stage);
    const materials = new Materials(this.document);
    addProps(this.document, materials, parts.budget.props, { share: false, reserved: surface.name });
    const thickness = THICKNESS * Math.min(...byAxis((axis) => bounds.max[axis] - bounds.min[axis]));
    this.surfaceMaterial = materials.add(surface.material, { thickness, doubleSided: false });
    this.fieldBytes = jsonBytes(this.fields(frames, {}));
  }

  async write(frame: Frame): Promise<void> {
    const { stage, surface, budget, decimator } = this.parts;
    checkFinite(this.parts, frame);
    const name = `${surface.name}_${String(this.clip.frames).padStart(4, '0')}`;
    const overhead = this.clip.bytesFor(frame) + FRAME_JSON_BYTES + 2 * jsonBytes(name);
    const listBytes = this.clip.frames * (String(this.document.count('nodes')).length + 1);
    const left = budget.bytes - this.document.bytes - this.clip.bytes - this.fieldBytes - listBytes;
    if (overhead > left) throw outOfRoom(this.parts, frame);

    // An equal share of what is left, so whatever a calm frame saves goes to the frames after it.
    const share = left / Math.max(1, stage.frames - this.clip.frames);
    const mesh = decimator.fit(frame.surface ?? EMPTY_MESH, budget.decimate ? share - overhead : Infinity);
    if (overhead + primitiveBytes(mesh.positions.length / 3, mesh.indices.length) > left)
      throw outOfRoom(this.parts, frame);
    this.addSurfaceNode(name, mesh);
    this.clip.add(frame);
    await this.parts.flush();
  }

  finish(): Promise<WrittenOutput> {
    return this.parts.finish(async () => {
      if (this.clip.frames === 0) await this.write({ index: 0, time: 0, poses: [] });
      return this.fields(this.clip.frames, this.clip.addTo(this.document));
    });
  }

  abort(): Promise<void> {
    return this.parts.abort();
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
    const { fps, bounds, view } = this.parts.stage;
    return topLevel(this.document, { fps, frames, bounds: { min: bounds.min, max: bounds.max }, view }, [animation]);
  }
}

export const surfaceWriter =
  (surface: Surface): OpenWriter =>
  async (path, stage, storage, options) => {
    const decimator = await Decimator.create(stage.bounds, primitiveBytes);
    return openGlbOutput(
      path,
      stage,
      storage,
      options,
      (output) => new SurfaceWriter({ ...output, surface, decimator }),
    );
  };
