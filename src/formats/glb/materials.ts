import type { Material } from '../../core/take.ts';
import type { GlbDocument } from './document.ts';

const toUnitRange = (value: number) => Math.max(0, Math.min(1, value));

/** Adds each material, and each image, to a document once. */
export class Materials {
  private readonly document: GlbDocument;
  private readonly materials = new Map<string, number>();
  private readonly textures = new Map<Uint8Array, number>();

  constructor(document: GlbDocument) {
    this.document = document;
  }

  /**
   * @param thickness How far light travels inside a clear body, for renderers that do not trace it.
   * @param doubleSided Whether the mesh may be open, so that its back can be seen.
   */
  add(material: Material, { thickness, doubleSided }: { thickness: number; doubleSided: boolean }): number {
    const { name, color, roughness, metallic = 0, texture, refraction } = material;
    const json = {
      name,
      pbrMetallicRoughness: {
        baseColorFactor: color.map(toUnitRange),
        baseColorTexture: texture && { index: this.addTexture(texture) },
        metallicFactor: toUnitRange(metallic),
        roughnessFactor: toUnitRange(roughness),
      },
      alphaMode: color[3] < 1 ? 'BLEND' : undefined,
      doubleSided: (doubleSided && !refraction) || undefined,
      // Never listed as required: an engine without these draws a glossy body in the base colour.
      extensions: refraction && {
        KHR_materials_transmission: { transmissionFactor: 1 },
        KHR_materials_ior: { ior: refraction.index },
        KHR_materials_volume: {
          thicknessFactor: thickness,
          attenuationColor: refraction.tint.map(toUnitRange),
          attenuationDistance: refraction.tintDistance,
        },
      },
    };
    this.document.useExtensions(Object.keys(json.extensions ?? {}));
    const key = JSON.stringify(json);
    if (!this.materials.has(key)) this.materials.set(key, this.document.add('materials', json));
    return this.materials.get(key) as number;
  }

  private addTexture({ mimeType, bytes }: NonNullable<Material['texture']>): number {
    if (!this.textures.has(bytes)) {
      const source = this.document.add('images', { mimeType, bufferView: this.document.addView(bytes) });
      this.textures.set(bytes, this.document.add('textures', { source }));
    }
    return this.textures.get(bytes) as number;
  }
}
