import {
  BufferAttribute,
  type Camera,
  DoubleSide,
  InstancedBufferAttribute,
  InstancedBufferGeometry,
  type Matrix4,
  Mesh,
  ShaderMaterial,
  Uniform,
  Vector3,
  type WebGLRenderer,
} from 'three';
import type { Readings } from '../../../core/probe.ts';
import { scramble } from '../../../core/random.ts';
import { isVector, sizeAt, writeColour } from '../scale.ts';
import type { Overlay } from '../types.ts';

/** About so many are drawn. More would hide each other. */
const MOST = { coloured: 700, white: 250 };
const ROOM = 2 * MOST.coloured;
/** The length of an arrow at the top of the scale, where the scene's diagonal is 2. */
const LONGEST = { many: 0.13, few: 0.3 };
const FEW = 50;
/** Half the width of a shaft, in the page's pixels. */
const HALF_WIDTH = 0.8;

/** Along the arrow as a share, back from there in widths, and across in widths: a shaft, and then a head. */
const SHAPE = [0, 0, -1, 1, 6, -1, 1, 6, 1, 0, 0, -1, 1, 6, 1, 0, 0, 1, 1, 7, -3.4, 1, 0, 0, 1, 7, 3.4];

const VERTEX_GLSL = /* glsl */ `
uniform float slope;
attribute vec3 start;
attribute vec3 reach;
attribute vec3 colour;
varying vec3 tint;
void main() {
  vec4 tail = viewMatrix * vec4(start, 1.0);
  vec3 span = mat3(viewMatrix) * reach;
  float seen = length(span.xy) + 1e-9;
  vec2 along = span.xy / seen;
  float width = min(-tail.z * slope, seen / 10.0);
  vec2 aside = width * (position.z * vec2(-along.y, along.x) - position.y * along);
  gl_Position = projectionMatrix * (tail + vec4(position.x * span + vec3(aside, 0.0), 0.0));
  tint = colour;
}`;

const FRAGMENT_GLSL = /* glsl */ `
varying vec3 tint;
void main() {
  gl_FragColor = vec4(tint, 1.0);
  #include <colorspace_fragment>
}`;

/** Flat arrows that face the camera, over everything else. */
export class Arrows {
  private readonly mesh: Mesh<InstancedBufferGeometry, ShaderMaterial>;

  constructor() {
    const geometry = new InstancedBufferGeometry();
    geometry.setAttribute('position', new BufferAttribute(new Float32Array(SHAPE), 3));
    for (const name of ['start', 'reach', 'colour'])
      geometry.setAttribute(name, new InstancedBufferAttribute(new Float32Array(3 * ROOM), 3));
    const shaders = { vertexShader: VERTEX_GLSL, fragmentShader: FRAGMENT_GLSL, uniforms: { slope: new Uniform(0) } };
    this.mesh = new Mesh(geometry, new ShaderMaterial({ ...shaders, depthTest: false, side: DoubleSide }));
    this.mesh.frustumCulled = false;
    this.mesh.layers.enableAll();
  }

  /** `toView` is from the scene's space. Over a subject that has the scale's colours, they are white. */
  pose(readings: Readings, overlay: Overlay | undefined, toView: Matrix4, look: keyof typeof MOST): void {
    const { geometry } = this.mesh;
    geometry.instanceCount = 0;
    if (!overlay || !isVector(overlay.quantity)) return;
    const { quantity, top } = overlay;
    const { start, reach, colour } = geometry.attributes;
    const count = readings.energy.length;
    const vector = new Vector3();
    for (let place = 0; place < count && geometry.instanceCount < ROOM; place++) {
      // The choice goes by id, so that the arrows do not flicker as cells fill and empty.
      if (scramble(readings.ids?.[place] ?? place) / 2 ** 32 > MOST[look] / count) continue;
      const size = sizeAt(readings, quantity, place);
      const at = geometry.instanceCount++;
      vector.fromArray(readings.positions, 3 * place).applyMatrix4(toView);
      vector.toArray(start.array, 3 * at);
      vector
        .fromArray(readings[quantity], 3 * place)
        .multiplyScalar(LONGEST[count > FEW ? 'many' : 'few'] / Math.max(size, top));
      vector.toArray(reach.array, 3 * at);
      if (look === 'white') colour.setXYZ(at, 1, 1, 1);
      else writeColour(size / top, colour.array, at);
    }
    for (const attribute of [start, reach, colour]) attribute.needsUpdate = true;
  }

  draw(renderer: WebGLRenderer, camera: Camera): void {
    const pixelsToSlope = 2 / (camera.projectionMatrix.elements[5] * renderer.domElement.clientHeight);
    this.mesh.material.uniforms.slope.value = HALF_WIDTH * pixelsToSlope;
    if (this.mesh.geometry.instanceCount > 0) renderer.render(this.mesh, camera);
  }

  dispose(): void {
    this.mesh.geometry.dispose();
    this.mesh.material.dispose();
  }
}
