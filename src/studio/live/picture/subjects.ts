// What is simulated, as three.js objects: a liquid, a cloth or a swarm. Lengths are in the scene's units.
import { BufferAttribute, BufferGeometry, DoubleSide, type Group, Mesh, MeshStandardMaterial, Points } from 'three';
import type { Deformable, ModelPart, Stage, Swarm } from '../../../core/take.ts';
import { dressAsSprites } from '../../../player/sprites.ts';
import { geometryOf, materialOf, type Textures } from '../../../viewer/stage-objects.ts';
import { MOST_TRAILS, Particles } from '../../../viewer/swarm/particles.ts';
import { isVector, sizeAt, writeColour } from '../scale.ts';
import type { Overlay } from '../types.ts';
import type { Scenery, Snapshot } from '../worker/run.ts';
import { Trails } from './trails.ts';

/** A cell's bead, in cells. It overlaps its neighbours, so that a body of liquid looks whole. */
const BEAD_RADIUS = 0.68;

export interface Subject {
  readonly particles?: Particles;
  /** Is told of every frame, in order. */
  note?(snapshot: Snapshot): void;
  /** Gives whether the overlay has coloured it. */
  pose(snapshot: Snapshot, overlay?: Overlay): boolean;
}

function paint(
  colours: BufferAttribute,
  { readings }: Snapshot,
  { quantity, top }: Overlay,
  places?: Uint32Array,
): void {
  for (let at = 0; at < colours.count; at++)
    writeColour(sizeAt(readings, quantity, places ? places[at] : at) / top, colours.array, at);
  colours.needsUpdate = true;
}

/** Arrows are drawn over the water. For pressure and energy it gives way to a bead for each cell. */
function liquid(group: Group, { material }: NonNullable<Stage['surface']>, spacing = 0): Subject {
  const beadsAt = (positions: Float32Array): BufferGeometry =>
    new BufferGeometry()
      .setAttribute('position', new BufferAttribute(positions, 3))
      .setAttribute('color', new BufferAttribute(new Float32Array(positions.length), 3))
      .setAttribute(
        '_radius',
        new BufferAttribute(new Float32Array(positions.length / 3).fill(BEAD_RADIUS * spacing), 1),
      );
  const water = new Mesh(new BufferGeometry(), materialOf(material));
  const beads = new Points(beadsAt(new Float32Array(3)));
  dressAsSprites(beads, 'spheres');
  group.add(water, beads);
  let shown: Snapshot | undefined;
  return {
    pose(snapshot, overlay) {
      if (snapshot !== shown) {
        water.geometry = geometryOf(snapshot.surface as ModelPart);
        beads.geometry = beadsAt(snapshot.readings.positions);
        shown = snapshot;
      }
      const isBeaded = overlay !== undefined && !isVector(overlay.quantity);
      if (isBeaded) paint(beads.geometry.attributes.color as BufferAttribute, snapshot, overlay);
      water.scale.setScalar(isBeaded ? 0 : 1);
      beads.scale.setScalar(isBeaded ? 1 : 0);
      return isBeaded;
    },
  };
}

/** Each part has a twin of the same geometry, which wears the overlay's colours. */
function cloth(group: Group, { parts }: Deformable, textures: Textures, sources?: Uint32Array): Subject {
  const painted = new MeshStandardMaterial({ vertexColors: true, roughness: 1, side: DoubleSide });
  let end = 0;
  const pieces = parts.map((part) => {
    const start = end;
    end += part.positions.length;
    const colours = new BufferAttribute(new Float32Array(end - start), 3);
    const geometry = geometryOf(part).setAttribute('color', colours);
    const [own, twin] = [materialOf(part.material, textures), painted].map((material) => new Mesh(geometry, material));
    group.add(own, twin);
    return { start, end, colours, geometry, own, twin };
  });
  return {
    pose(snapshot, overlay) {
      const { positions, normals } = snapshot.deformation as NonNullable<Snapshot['deformation']>;
      for (const { start, end, colours, geometry, own, twin } of pieces) {
        for (const [name, values] of Object.entries({ position: positions, normal: normals }))
          (geometry.attributes[name] as BufferAttribute).set(values.subarray(start, end)).needsUpdate = true;
        if (overlay) paint(colours, snapshot, overlay, sources?.subarray(start / 3));
        own.scale.setScalar(overlay ? 0 : 1);
        twin.scale.setScalar(overlay ? 1 : 0);
      }
      return overlay !== undefined;
    },
  };
}

function swarm(group: Group, given: Swarm): Subject {
  const particles = Particles.loose(group, given);
  const colours = particles.sprites.geometry.attributes.color as BufferAttribute;
  const hasTrails = given.count <= MOST_TRAILS && !given.links && !given.cell?.periodic.includes(true);
  const trails = hasTrails ? new Trails(given.colors) : undefined;
  if (trails) group.add(trails.object);
  return {
    particles,
    note: ({ frame, readings }) => trails?.add(frame, readings.positions),
    pose(snapshot, overlay) {
      particles.positions.set(snapshot.readings.positions);
      trails?.pose(snapshot.frame);
      if (overlay) paint(colours, snapshot, overlay);
      else colours.set(given.colors).needsUpdate = true;
      return overlay !== undefined;
    },
  };
}

/** Adds the subject's objects to the group. */
export function subjectOf(group: Group, { stage, spacing, sources }: Scenery, textures: Textures): Subject {
  if (stage.surface) return liquid(group, stage.surface, spacing);
  return stage.deformable ? cloth(group, stage.deformable, textures, sources) : swarm(group, stage.swarm as Swarm);
}
