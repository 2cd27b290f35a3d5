import type { Material } from '../../core/take.ts';
import type { GlbDocument } from './document.ts';

const toUnitRange = (value: number) => Math.max(0, Math.min(1, value));

/** Adds each material, and each image, to a document once. */
export class Materials {
  private readonly document: GlbDocument;
  private readonly materials = new Map<string, number>();
  private readonly textures = new Map<Uint8Array, number>();
  private readonly names = new Set<string>();

  constructor(document: GlbDocument) {
    this.document = document;
  }

  /**
   * @param thickness How far light travels inside a clear body, for renderers that do not trace it.
   * @param doubleSided Whether the mesh may be open, so that its back can be seen.
   */
  add(material: Material, { thickness, doubleSided }: { thickness: number; doubleSided: boolean }): number {
    const { name, color, roughness, metallic = 0, texture, refraction } = material;
    // An engine without transmission would draw clear water as milk, so the surface takes on half of the tint.
    const base = color.map((value, channel) => value * Math.sqrt(refraction?.tint[channel] ?? 1));
    const json = {
      name,
      pbrMetallicRoughness: {
        baseColorFactor: base.map(toUnitRange),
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
    if (!this.materials.has(key))
      this.materials.set(key, this.document.add('materials', { ...json, name: this.freeName(name) }));
    return this.materials.get(key) as number;
  }

  /** Godot keeps one material of each name, and would paint with it all that share the name. */
  private freeName(stem: string): string {
    let name = stem;
    for (let copy = 2; this.names.has(name); copy++) name = `${stem}_${copy}`;
    this.names.add(name);
    return name;
  }

  private addTexture({ mimeType, bytes }: NonNullable<Material['texture']>): number {
    if (!this.textures.has(bytes)) {
      const source = this.document.add('images', { mimeType, bufferView: this.document.addView(bytes) });
      this.textures.set(bytes, this.document.add('textures', { source }));
    }
    return this.textures.get(bytes) as number;
  }
}
