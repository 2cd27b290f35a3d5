import type { Material } from '../../core/take.ts';
import { type GltfData, remember } from './gltf-data.ts';
import type { GltfTextureUse } from './gltf-schema.ts';
import { asTexture, clampToUnit } from './resources.ts';

/** A material, and how a primitive's texture coordinates reach its texture. */
interface Look {
  material?: Material;
  uvSet: number;
  mapUvs(uvs: Float64Array): Float32Array;
}

function uvMapping(use?: GltfTextureUse): Omit<Look, 'material'> {
  const transform = use?.extensions?.KHR_texture_transform;
  const { offset, rotation, scale } = transform ?? { offset: [0, 0], rotation: 0, scale: [1, 1] };
  const [sin, cos] = [Math.sin(rotation), Math.cos(rotation)];
  return {
    uvSet: transform?.texCoord ?? use?.texCoord ?? 0,
    mapUvs: (uvs) =>
      new Float32Array(uvs.length).map((_, at) => {
        const u = scale[0] * uvs[at - (at % 2)];
        const v = scale[1] * uvs[at - (at % 2) + 1];
        return at % 2 === 0 ? offset[0] + cos * u + sin * v : offset[1] - sin * u + cos * v;
      }),
  };
}

/** Gives a function that reads the look of the material with an index. Each material and image is read once. */
export function lookReader(data: GltfData): (index?: number) => Promise<Look> {
  const { materials, textures, images } = data.gltf;
  const looks = new Map<number, Promise<Look>>();
  const pictures = new Map<number, Promise<Material['texture']>>();

  const readImage = async (index: number): Promise<Material['texture']> => {
    const { uri, bufferView } = images[index] ?? {};
    if (bufferView !== undefined) return asTexture(await data.view(bufferView).catch(() => undefined));
    return uri === undefined ? undefined : asTexture(await data.resource(uri));
  };

  const readLook = async (index: number): Promise<Look> => {
    if (!materials[index]) return uvMapping();
    const { name, alphaMode, pbrMetallicRoughness: base, extensions } = materials[index];
    const legacy = extensions?.KHR_materials_pbrSpecularGlossiness;
    const use = base?.baseColorTexture ?? legacy?.diffuseTexture;
    const image = use && textures[use.index]?.source;
    const [red, green, blue, alpha] = (base?.baseColorFactor ?? legacy?.diffuseFactor ?? [1, 1, 1, 1]).map(clampToUnit);
    const material: Material = {
      name: name ?? `material-${index}`,
      color: [red, green, blue, alphaMode === 'BLEND' ? alpha : 1],
      roughness: clampToUnit(base?.roughnessFactor ?? 1),
      // Beside a map, which is not kept, the factor is only a ceiling, and would turn the whole part to metal.
      metallic: legacy || base?.metallicRoughnessTexture ? 0 : clampToUnit(base?.metallicFactor ?? 1),
      texture: image === undefined ? undefined : await remember(pictures, image, () => readImage(image)),
    };
    return { material, ...uvMapping(use) };
  };

  return (index = -1) => remember(looks, index, () => readLook(index));
}
