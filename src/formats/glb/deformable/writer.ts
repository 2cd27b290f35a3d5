import type { Deformable, Deformation, Frame, FramePart, Material, TriangleMesh } from '../../../core/take.ts';
import { type Bounds, transformBounds, union } from '../../../core/vector.ts';
import { longestSide, pointBounds, squaredDistance } from '../../../geometry/mesh-measure.ts';
import { unitNormals } from '../../../geometry/normals.ts';
import { joinParts } from '../../deformed-mesh.ts';
import type { ScratchFile } from '../../storage/storage.ts';
import type { OpenWriter, TakeWriter, WriterOptions, WrittenOutput } from '../../take-writer.ts';
import type { GlbDocument } from '../document.ts';
import { Materials } from '../materials.ts';
import { frameTimes, OneClip } from '../one-clip.ts';
import { OpenClip } from '../open-clip.ts';
import { checkFinite, type GlbOutput, openGlbOutput, outOfRoom, topLevel } from '../output.ts';
import { addPrimitive } from '../primitives.ts';
import { addProps } from '../props.ts';
import { MorphBudget } from './morph-budget.ts';
import { type Goal, MorphFitter, type Target } from './morphs.ts';

const PLAIN: Material = { name: 'cloth', color: [0.6, 0.6, 0.6, 1], roughness: 0.9 };
/** How far a vertex may be from its place, as shares of a mean edge and of the whole mesh, whichever is less. */
const TOLERANCE = { edge: 0.03, whole: 1e-3 };
/** The room under cloth that has no floor, as a share of the take's height. */
const CLEARANCE = 0.3;

function meanEdge({ positions, indices }: TriangleMesh): number {
  let total = 0;
  for (let corner = 0; corner < indices.length; corner++)
    total += Math.sqrt(squaredDistance(positions, indices[corner], indices[corner + (corner % 3 < 2 ? 1 : -2)]));
  return total / indices.length || 1;
}

interface Parts extends GlbOutput {
  deformable: Deformable;
  options: WriterOptions;
  /** Holds the frames until the take is over. */
  spool: ScratchFile;
}

/** Writes a deforming mesh as plain glTF: frame 0, with the principal components of its motion as morph targets. */
class DeformableWriter implements TakeWriter {
  readonly needs: FramePart[] = ['deformation'];
  private readonly parts: Parts;
  private readonly document: GlbDocument;
  private readonly clip: OpenClip;
  private readonly budget: MorphBudget;
  private readonly materials: number[];
  private readonly rest: TriangleMesh;
  private readonly firstBottom: number;
  /** Round each prop, in its own frame and where it is now. */
  private readonly ownBoxes: Bounds[];
  private propBoxes: Bounds[];
  private start?: { first: Deformation; fitter: MorphFitter; tolerance: number };
  private reached?: Bounds;

  constructor(parts: Parts) {
    const { stage, deformable, budget } = parts;
    this.parts = parts;
    this.document = parts.document;
    this.clip = new OpenClip(stage, stage.props);
    this.firstBottom = stage.bounds.min[1];
    this.ownBoxes = stage.props.map((prop) => pointBounds(joinParts(prop.parts).positions));
    this.propBoxes = stage.props.map(({ pose }, prop) => transformBounds(pose, this.ownBoxes[prop]));
    this.rest = joinParts(deformable.parts);
    const materials = new Materials(this.document);
    addProps(this.document, materials, budget.props, { share: true, reserved: deformable.name });
    this.materials = deformable.parts.map(({ material = PLAIN, uvs }) =>
      materials.add({ ...material, texture: uvs && material.texture }, { thickness: 0, doubleSided: true }),
    );
    this.budget = new MorphBudget({ ...parts, ...parts.options, clip: this.clip }, this.document.bytes);
  }

  async write(frame: Frame): Promise<void> {
    checkFinite(this.parts, frame);
    const { positions, normals } = frame.deformation as Deformation;
    const bounds = pointBounds(positions);
    if (!this.start) {
      const first = { positions, normals: unitNormals(normals) };
      const edge = meanEdge({ positions, indices: this.rest.indices });
      const tolerance = Math.min(TOLERANCE.edge * edge, TOLERANCE.whole * longestSide(bounds));
      this.start = { first, fitter: new MorphFitter(this.parts.spool, first, edge), tolerance };
    }
    this.clip.add(frame);
    if (frame.poses.length > 0) this.propBoxes = [...this.propBoxes];
    for (const key of frame.poses) this.propBoxes[key.prop] = transformBounds(key, this.ownBoxes[key.prop]);
    if (this.budget.isSpent) throw outOfRoom(this.parts, frame);
    this.reached = union(this.reached ?? bounds, bounds);
    await this.start.fitter.add({ positions, normals: unitNormals(normals) }, this.propBoxes);
  }

  finish(): Promise<WrittenOutput> {
    return this.parts.finish(() => this.complete());
  }

  abort(): Promise<void> {
    return this.parts.abort();
  }

  /** Fits the morph targets, adds the mesh and its clip, and gives the top level of the JSON. */
  private async complete(): Promise<object> {
    const { stage, deformable, document } = this.parts;
    const { positions } = this.rest;
    const deformation = { positions, normals: new Float32Array(positions.length) };
    if (!this.start) await this.write({ index: 0, time: 0, poses: [], deformation });
    const { first, fitter, tolerance } = this.start as NonNullable<typeof this.start>;
    const { frames } = this.clip;
    const goal = this.budget.goalFor(tolerance);
    const morphs = await fitter.fit(goal);
    this.budget.warnIfCoarse(morphs, goal);

    const loops = deformable.loops && frames === stage.frames;
    const { targets, weights } = morphs;
    if (loops) weights.copyWithin(weights.length - targets.length, 0, targets.length);
    const node = this.addNode(first, targets);
    const clip = new OneClip(document, this.clip);
    if (targets.length > 0) clip.add(node, 'weights', frameTimes(frames, stage.fps), weights);
    const animation = clip.finish(`${stage.name ?? 'take'}${loops ? '-loop' : ''}`, node);
    const facts = {
      fps: stage.fps,
      frames,
      bounds: this.boundsFor(goal),
      view: stage.view,
      deformable: { node, loops },
    };
    return topLevel(document, facts, [animation]);
  }

  /** A viewer puts its floor under the bounds. Cloth that sank below where they began has none, and so gets room to hang. */
  private boundsFor({ noticeable }: Goal): Bounds {
    const { min, max } = union(this.parts.stage.bounds, this.reached as Bounds);
    const clearance = min[1] < this.firstBottom - noticeable ? CLEARANCE * (max[1] - min[1]) : 0;
    return { min: [min[0], min[1] - clearance, min[2]], max };
  }

  private addNode(first: Deformation, targets: Target[]): number {
    const { document } = this;
    const { name, parts } = this.parts.deformable;
    let end = 0;
    const primitives = parts.flatMap(({ positions, indices, uvs }, part) => {
      const start = end;
      end += positions.length;
      if (indices.length === 0) return [];
      const own = (whole: Float32Array): Float32Array => whole.subarray(start, end);
      const mesh = { positions: own(first.positions), normals: own(first.normals), indices, uvs };
      const primitive = addPrimitive(document, mesh, this.materials[part]);
      const addNormals = (normals: Float32Array): number =>
        document.addAccessor(normals, 'VEC3', { target: 'vertices' });
      // three.js gives a target with no normals those of the mesh, if any other target has some.
      const zeros = targets.some(({ normals }) => !normals) ? addNormals(new Float32Array(end - start)) : undefined;
      const stored = targets.map((target) => ({
        POSITION: document.addAccessor(own(target.positions), 'VEC3', { target: 'vertices', ranged: true }),
        NORMAL: target.normals ? addNormals(own(target.normals)) : zeros,
      }));
      return { ...primitive, targets: stored.length > 0 ? stored : undefined };
    });
    const weights = targets.length > 0 ? targets.map(() => 0) : undefined;
    return document.add('nodes', { name, mesh: document.add('meshes', { name, primitives, weights }) });
  }
}

export const deformableWriter =
  (deformable: Deformable): OpenWriter =>
  (path, stage, storage, options) =>
    openGlbOutput(
      path,
      stage,
      storage,
      options,
      async (output) => new DeformableWriter({ ...output, deformable, options, spool: await output.openSpool() }),
    );
