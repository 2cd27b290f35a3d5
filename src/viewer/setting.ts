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
  const { azimuth } = homeView(model.box);
  setting.toSun.value.copy(bearing(azimuth - 100, 56));
  setting.toSkyFrame.value.setFromMatrix4(new Matrix4().makeRotationY(-MathUtils.degToRad(azimuth)));
  model.box.getSize(setting.boxSize.value);
  setting.tank.value = model.bounded && model.water.length > 0 ? 1 : 0;
  setting.tileSize.value = tileSizeFor(model.box);
  setting.refractiveIndex.value = model.optics.index;
  setting.absorption.value.copy(model.optics.absorption);
}

export const SETTING_GLSL = /* glsl */ `
uniform vec3 toSun;
uniform mat3 toSkyFrame;
uniform vec3 boxSize;
uniform float tank;
uniform float tileSize;
uniform mat4 toSunlight;
uniform sampler2D sunlight;
uniform float refractiveIndex;
uniform vec3 absorption;

const vec3 HAZE = vec3(0.60, 0.66, 0.73);
const vec3 SUN_ON_FLOOR = vec3(0.56, 0.50, 0.41);
const vec3 SKY_ON_FLOOR = vec3(0.44, 0.50, 0.59);

// A rectangular lamp, given by its centre and half size on the plane one unit along its axis.
float lamp(vec2 across, float along, vec2 centre, vec2 halfSize, float blur) {
  vec2 outside = abs(across / max(along, 1e-3) - centre) - halfSize;
  vec2 cover = 1.0 - smoothstep(-blur, blur, outside);
  return cover.x * cover.y;
}

// Water reflects only a few percent, so it takes lamps much brighter than the sky to show its shape.
vec3 sky(vec3 direction, float blur) {
  vec3 d = toSkyFrame * direction;
  vec3 colour = mix(HAZE * 1.25, vec3(0.30, 0.52, 0.95), smoothstep(0.0, 0.7, d.y));
  float soft = 0.07 + blur;
  float lamps = 5.0 * lamp(d.xy, -d.z, vec2(-0.55, 0.80), vec2(0.50, 0.20), soft);
  lamps += 3.0 * lamp(d.zy, d.x, vec2(-0.45, 0.55), vec2(0.22, 0.45), soft);
  lamps += 9.0 * lamp(d.zy, -d.x, vec2(0.10, 0.70), vec2(0.45, 0.35), soft);
  lamps += 9.0 * lamp(d.xz, d.y, vec2(0.10, 0.25), vec2(0.55, 0.22), soft);
  return colour + lamps * vec3(1.0, 0.98, 0.95);
}

// 'blur' is the pixel's footprint on the floor. Each pattern is averaged over it, so that none shimmers.
vec3 floorAt(vec2 point, vec2 blur) {
  vec2 cell = point / tileSize;
  vec2 width = blur / tileSize + 1e-4;
  vec2 stripes = 2.0 * (abs(fract(0.5 * cell - 0.25 * width) - 0.5) - abs(fract(0.5 * cell + 0.25 * width) - 0.5)) / width;
  vec2 joints = clamp((0.018 - abs(fract(cell + 0.5) - 0.5)) / width + 0.5, 0.0, 1.0) * min(0.036 / width, 1.0);
  vec2 within = clamp((0.5 * boxSize.xz - abs(point)) / (blur + 1e-5) + 0.5, 0.0, 1.0);
  float inTank = tank * within.x * within.y;
  float far = dot(point, point);
  float pattern = 0.07 * stripes.x * stripes.y - 0.22 * max(joints.x, joints.y);
  vec3 albedo = mix(vec3(0.70, 0.70, 0.70), vec3(0.86, 0.85, 0.82), inTank) * (1.0 + pattern * mix(0.6, 1.4, inTank));

  vec2 place = (toSunlight * vec4(point.x, 0.0, point.y, 1.0)).xy;
  vec3 sun = 2.0 * textureLod(sunlight, 0.5 + 0.5 * place, 0.0).rgb;
  if (max(abs(place.x), abs(place.y)) > 0.99) sun = vec3(1.0);
  return mix(albedo * (SKY_ON_FLOOR + SUN_ON_FLOOR * sun), HAZE, smoothstep(0.5, 9.0, far));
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

/** Fills what nothing else covers. With `lamps` it shows the sky that things reflect, and without, only haze. */
export function createBackdrop(setting: Setting, lamps: boolean): Mesh<BufferGeometry, ShaderMaterial> {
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
        gl_FragColor = vec4(ray.y < 0.0 ? ground : ${lamps ? 'sky(normalize(ray), 0.1)' : 'HAZE'}, 1.0);
        #include <tonemapping_fragment>
        #include <colorspace_fragment>
      }`,
  });
  return screenTriangle(material);
}
