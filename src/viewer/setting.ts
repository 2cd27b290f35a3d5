// The floor and the sky are a function of a ray, not geometry. The backdrop asks it along the view, and water asks it
// along reflected and refracted rays, which may point anywhere. With no depth, the floor cannot z-fight with what
// lies on it.
import {
  type Box3,
  BufferAttribute,
  BufferGeometry,
  MathUtils,
  Matrix3,
  Matrix4,
  Mesh,
  ShaderMaterial,
  type Texture,
  Uniform,
  Vector3,
} from 'three';
import { bearing, homeView } from './framing.ts';
import type { Model } from './model.ts';
import { SKY_GLSL } from './sky.ts';

/** The uniforms that every shader of the viewer shares. */
export function createSetting() {
  return {
    toSun: new Uniform(new Vector3(0, 1, 0)),
    /** Turns a direction so that the home view looks along −z, which keeps the sky's lights where they flatter. */
    toSkyFrame: new Uniform(new Matrix3()),
    /** The box is centred on the y axis, and stands on y = 0. */
    boxSize: new Uniform(new Vector3(1, 1, 1)),
    /** 1 if the box is a tank, else 0. */
    tank: new Uniform(0),
    tileSize: new Uniform(0.1),
    /** Projects a point along the sun's rays into `sunlight`. */
    toSunlight: new Uniform(new Matrix4()),
    sunlight: new Uniform<Texture | null>(null),
    refractiveIndex: new Uniform(1.333),
    absorption: new Uniform(new Vector3()),
  };
}

export type Setting = ReturnType<typeof createSetting>;

/** A whole number of tiles spans the box's long side. */
function tileSizeFor(box: Box3): number {
  const { x, z } = box.getSize(new Vector3());
  const side = Math.max(x, z, 0.1);
  return side / Math.max(2, 2 * Math.round(side / 0.2));
}

export function fitSetting(setting: Setting, model: Model): void {
  const { azimuth, sunAzimuth } = homeView(model.box);
  setting.toSun.value.copy(bearing(sunAzimuth, 56));
  setting.toSkyFrame.value.setFromMatrix4(new Matrix4().makeRotationY(-MathUtils.degToRad(azimuth)));
  model.box.getSize(setting.boxSize.value);
  setting.tank.value = model.bounded && model.water.length > 0 ? 1 : 0;
  setting.tileSize.value = tileSizeFor(model.box);
  setting.refractiveIndex.value = model.optics.index;
  setting.absorption.value.copy(model.optics.absorption);
}

export const SETTING_GLSL = /* glsl */ `
${SKY_GLSL}
uniform vec3 toSun;
uniform vec3 boxSize;
uniform float tank;
uniform float tileSize;
uniform mat4 toSunlight;
uniform sampler2D sunlight;
uniform float refractiveIndex;
uniform vec3 absorption;

const vec3 SUN_ON_FLOOR = vec3(0.70, 0.62, 0.50);
const vec3 SKY_ON_FLOOR = vec3(0.32, 0.38, 0.48);

// 'blur' is the pixel's footprint on the floor. Each pattern is averaged over it, so that none shimmers.
vec3 floorAt(vec2 point, vec2 blur) {
  vec2 cell = point / tileSize;
  vec2 width = blur / tileSize + 1e-4;
  vec2 stripes = 2.0 * (abs(fract(0.5 * cell - 0.25 * width) - 0.5) - abs(fract(0.5 * cell + 0.25 * width) - 0.5)) / width;
  vec2 joints = clamp((0.018 - abs(fract(cell + 0.5) - 0.5)) / width + 0.5, 0.0, 1.0) * min(0.036 / width, 1.0);
  vec2 within = clamp((0.5 * boxSize.xz - abs(point)) / (blur + 1e-5) + 0.5, 0.0, 1.0);
  float inTank = tank * within.x * within.y;
  float far = dot(point, point);
  float pattern = 0.09 * stripes.x * stripes.y - 0.22 * max(joints.x, joints.y);
  vec3 albedo = mix(vec3(0.46, 0.48, 0.50), vec3(0.74, 0.74, 0.72), inTank) * (1.0 + pattern * mix(0.6, 1.4, inTank));

  vec2 place = (toSunlight * vec4(point.x, 0.0, point.y, 1.0)).xy;
  vec3 sun = 2.0 * textureLod(sunlight, 0.5 + 0.5 * place, 0.0).rgb;
  if (max(abs(place.x), abs(place.y)) > 0.99) sun = vec3(1.0);
  return mix(albedo * (SKY_ON_FLOOR + SUN_ON_FLOOR * sun), HAZE, 1.0 - exp(-0.42 * far));
}

// Where a downward ray meets the floor. A level or rising ray meets it far out in the haze.
vec2 floorHit(vec3 origin, vec3 direction) {
  return origin.xz + direction.xz * (max(origin.y, 0.0) / max(-direction.y, 1e-3));
}
`;

/** One triangle that covers the picture. */
export function screenTriangle(material: ShaderMaterial): Mesh<BufferGeometry, ShaderMaterial> {
  const corners = new BufferAttribute(new Float32Array([-1, -1, 0, 3, -1, 0, -1, 3, 0]), 3);
  const mesh = new Mesh(new BufferGeometry().setAttribute('position', corners), material);
  mesh.frustumCulled = false;
  return mesh;
}

/** Fills what nothing else covers. The sky shows only in reflections: here the floor fades into haze. */
export function createBackdrop(setting: Setting): Mesh<BufferGeometry, ShaderMaterial> {
  const material = new ShaderMaterial({
    uniforms: setting,
    depthWrite: false,
    vertexShader: /* glsl */ `
      varying vec3 ray;
      void main() {
        ray = vec3(position.xy / vec2(projectionMatrix[0][0], projectionMatrix[1][1]), -1.0) * mat3(viewMatrix);
        gl_Position = vec4(position.xy, 1.0, 1.0);
      }`,
    fragmentShader: /* glsl */ `
      ${SETTING_GLSL}
      varying vec3 ray;
      void main() {
        vec2 hit = floorHit(cameraPosition, ray);
        vec3 ground = floorAt(hit, fwidth(hit));
        gl_FragColor = vec4(ray.y < 0.0 ? ground : HAZE, 1.0);
        #include <tonemapping_fragment>
        #include <colorspace_fragment>
      }`,
  });
  return screenTriangle(material);
}
