import type { Camera, Material, Scene, WebGLRenderer } from 'three';

/** The three.js layers by which each pass picks what it draws. */
export const Layer = { opaque: 1, clear: 2, water: 3, dressing: 4 } as const;
export type Layer = (typeof Layer)[keyof typeof Layer];

/** Draws some layers into the current target, with their own materials or all with one. */
export function drawLayers(
  renderer: WebGLRenderer,
  scene: Scene,
  camera: Camera,
  layers: Layer[],
  material: Material | null = null,
): void {
  camera.layers.disableAll();
  for (const layer of layers) camera.layers.enable(layer);
  scene.overrideMaterial = material;
  renderer.render(scene, camera);
  scene.overrideMaterial = null;
}
