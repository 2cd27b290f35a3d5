import { AnimationMixer, LoopOnce, type Mesh } from 'three';
import { GLTFLoader } from 'three/addons/loaders/GLTFLoader.js';
import type { Frame, Material, Prop, Stage, TriangleMesh } from '../../src/core/take.ts';
import type { Vec3 } from '../../src/core/vector.ts';
import { MemoryStorage } from '../../src/formats/storage/storage.ts';
import { createWriter } from '../../src/formats/writers.ts';
import { contour } from '../support/mesh.ts';

export const SIZE: Vec3 = [1, 0.6, 0.5];
export const TANK = { min: [0, 0, 0] as Vec3, max: SIZE };
export const NOTHING: TriangleMesh = { positions: new Float32Array(0), indices: new Uint32Array(0) };

const WATER: Material = {
  name: 'water',
  color: [0.8, 0.9, 1, 1],
  roughness: 0.05,
  refraction: { index: 1.33, tint: [0.4, 0.7, 0.9], tintDistance: 1 },
};

export const pool = (depth: number, cells = 8) => contour((_, y) => y - depth, SIZE, cells);

export const waves = (cells: number, phase = 0) =>
  contour((x, y, z) => y - 0.25 - 0.08 * Math.sin(14 * x + phase) * Math.cos(17 * z), SIZE, cells);

export const ball = (cells: number) =>
  contour((x, y, z) => Math.hypot(x - 0.1, y - 0.1, z - 0.1) - 0.08, [0.2, 0.2, 0.2], cells);

export const propOf = (name: string, ...parts: Prop['parts']): Prop => ({
  name,
  parts,
  pose: { position: [0.5, 0, 0.1], rotation: [0, 0, 0, 1] },
});

export const stageOf = (changes: Partial<Stage> = {}): Stage => ({
  fps: 30,
  frames: 3,
  bounds: TANK,
  props: [],
  surface: { name: 'liquid', material: WATER },
  hasPoints: false,
  ...changes,
});

/** Writes a take to memory. `frames` may be fewer than the stage promises. */
export async function writeTake(path: string, stage: Stage, frames: Partial<Frame>[], maxBytes?: number) {
  const storage = new MemoryStorage();
  const warnings: string[] = [];
  const writer = await createWriter(path, stage, storage, { maxBytes, warn: (message) => warnings.push(message) });
  for (const [index, frame] of frames.entries())
    await writer.write({ index, time: index / stage.fps, poses: [], ...frame });
  const written = await writer.finish();
  return { written, warnings, files: storage.files, bytes: storage.files.get(path) as Uint8Array };
}

/** Loads a GLB into stock three.js. */
export async function play(glb: Uint8Array) {
  const { scene, animations } = await new GLTFLoader().parseAsync(glb.slice().buffer, '');
  const mixer = new AnimationMixer(scene);
  const showing = () =>
    scene.children.filter(
      (node): node is Mesh => node.name.startsWith('liquid') && node.scale.x > 0 && 'isMesh' in node,
    );
  /** The liquid's meshes that have a size at this time. */
  const seek = (time: number) => {
    const action = mixer.clipAction(animations[0]).reset().setLoop(LoopOnce, 1).play();
    action.clampWhenFinished = true;
    mixer.setTime(time);
    return showing();
  };
  return { scene, animations, mixer, showing, seek };
}

export const arraysOf = ({ geometry }: Mesh) => ({
  positions: geometry.attributes.position.array,
  normals: geometry.attributes.normal.array,
  indices: geometry.index?.array ?? [],
});
