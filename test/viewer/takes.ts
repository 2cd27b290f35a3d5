import { Document, type Material, NodeIO } from '@gltf-transform/core';
import {
  ALL_EXTENSIONS,
  KHRMaterialsIOR,
  KHRMaterialsTransmission,
  KHRMaterialsVolume,
} from '@gltf-transform/extensions';
import { BoxGeometry } from 'three';
import type { Vec3 } from '../../src/core/vector.ts';

/** A box of water, or of an opaque magenta that nothing else in a picture resembles. */
export interface Block {
  of: 'water' | 'magenta';
  min: Vec3;
  max: Vec3;
}

export interface TakeOptions {
  fps?: number;
  refractiveIndex?: number;
  tint?: Vec3;
  /** Multiplies every length. The tank is otherwise 2 × 1 × 1. */
  scale?: number;
  /** Leaves out Gambol's extras. */
  plain?: boolean;
}

function waterMaterial(document: Document, options: TakeOptions): Material {
  const { refractiveIndex = 1.333, tint = [0.3, 0.7, 0.9], scale = 1 } = options;
  const transmission = document.createExtension(KHRMaterialsTransmission).createTransmission();
  const volume = document.createExtension(KHRMaterialsVolume).createVolume().setThicknessFactor(scale);
  return document
    .createMaterial()
    .setExtension('KHR_materials_transmission', transmission.setTransmissionFactor(1))
    .setExtension('KHR_materials_ior', document.createExtension(KHRMaterialsIOR).createIOR().setIOR(refractiveIndex))
    .setExtension('KHR_materials_volume', volume.setAttenuationColor(tint).setAttenuationDistance(0.5 * scale));
}

/** A GLB that shows one list of blocks in each frame, switched by STEP scale keys. */
export function blockTake(frames: Block[][], options: TakeOptions = {}): Promise<Uint8Array> {
  const { fps = 30, scale = 1, plain = false } = options;
  const document = new Document();
  const buffer = document.createBuffer();
  const accessor = (type: 'SCALAR' | 'VEC3', array: Float32Array<ArrayBuffer> | Uint16Array<ArrayBuffer>) =>
    document.createAccessor().setType(type).setArray(array).setBuffer(buffer);
  const materials = {
    water: waterMaterial(document, options),
    magenta: document.createMaterial().setBaseColorFactor([1, 0, 1, 1]).setMetallicFactor(0),
  };
  const scene = document.createScene();
  const bounds = { min: [0, 0, 0], max: [2 * scale, scale, scale] };
  if (!plain) scene.setExtras({ gambol: { version: 1, fps, frames: frames.length, bounds } });
  const animation = frames.length > 1 ? document.createAnimation() : undefined;

  for (const [frame, blocks] of frames.entries()) {
    const node = document.createNode(`frame${frame}`);
    scene.addChild(node);
    for (const { of, min, max } of blocks) {
      const box = new BoxGeometry().translate(0.5, 0.5, 0.5).scale(max[0] - min[0], max[1] - min[1], max[2] - min[2]);
      box.translate(...min).scale(scale, scale, scale);
      const primitive = document
        .createPrimitive()
        .setAttribute('POSITION', accessor('VEC3', Float32Array.from(box.attributes.position.array)))
        .setAttribute('NORMAL', accessor('VEC3', Float32Array.from(box.attributes.normal.array)))
        .setIndices(accessor('SCALAR', Uint16Array.from(box.index?.array ?? [])))
        .setMaterial(materials[of]);
      node.addChild(document.createNode().setMesh(document.createMesh().addPrimitive(primitive)));
    }
    if (!animation) continue;
    const sampler = document
      .createAnimationSampler()
      .setInterpolation('STEP')
      .setInput(
        accessor(
          'SCALAR',
          Float32Array.from(frames.keys(), (key) => key / fps),
        ),
      )
      .setOutput(accessor('VEC3', Float32Array.from(frames.flatMap((_, key) => Array(3).fill(+(key === frame))))));
    const channel = document.createAnimationChannel().setSampler(sampler).setTargetNode(node).setTargetPath('scale');
    animation.addSampler(sampler).addChannel(channel);
  }
  return new NodeIO().registerExtensions(ALL_EXTENSIONS).writeBinary(document);
}

/** A magenta block that crosses the tank from left to right, over shallow water. */
export const crossing = (frames: number): Block[][] =>
  Array.from({ length: frames }, (_, frame) => {
    const x = (1.6 * frame) / Math.max(frames - 1, 1);
    return [
      { of: 'magenta', min: [x, 0.3, 0.3], max: [x + 0.4, 0.7, 0.7] },
      { of: 'water', min: [0, 0, 0], max: [2, 0.1, 1] },
    ];
  });
