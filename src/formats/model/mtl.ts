import { composed } from '../../core/accents.ts';
import type { Material } from '../../core/take.ts';
import { decodeText } from '../text.ts';
import { asTexture, clampToUnit, type ReadSibling, readFirst, siblingPath } from './resources.ts';
import { parseNumber, statements } from './statements.ts';

/** The file in a `map_Kd` statement, which follows options such as `-s 1 1 1` and may have spaces in its name. */
function textureReference(words: string[]): string {
  let at = 0;
  while (at < words.length - 1 && /^-[a-z]+$/i.test(words[at])) {
    at += 2;
    while (at < words.length - 1 && !Number.isNaN(parseNumber(words[at]))) at++;
  }
  return words
    .slice(Math.min(at, words.length - 1))
    .join(' ')
    .replace(/^"|"$/g, '');
}

/** The materials in an MTL file, by name. They affect only the look, so what cannot be read is passed over. */
function parseMtl(text: string): Map<string, { material: Material; image?: string }> {
  const entries = new Map<string, { material: Material; image?: string }>();
  let entry: { material: Material; image?: string } | undefined;
  for (const { keyword, words } of statements(text)) {
    if (keyword === 'newmtl') {
      entry = { material: { name: words.join(' '), color: [0.8, 0.8, 0.8, 1], roughness: 0.6 } };
      entries.set(composed(entry.material.name), entry);
    }
    if (!entry || words.length === 0) continue;
    if (keyword === 'map_kd') entry.image = siblingPath(textureReference(words));
    const numbers = words.map(parseNumber);
    if (numbers.some(Number.isNaN)) continue;
    const { material } = entry;
    const [first, second = first, third = first] = numbers.map(clampToUnit);
    if (keyword === 'kd') material.color = [first, second, third, material.color[3]];
    // Exporters disagree on which end of `d` and `Tr` is opaque, and nobody means an invisible material.
    else if (keyword === 'd') material.color[3] = first || 1;
    else if (keyword === 'tr') material.color[3] = 1 - first || 1;
    else if (keyword === 'ns') material.roughness = 1 - Math.sqrt(clampToUnit(numbers[0] / 1000));
    else if (keyword === 'pr') material.roughness = first;
    else if (keyword === 'pm') material.metallic = first;
  }
  return entries;
}

/** Reads the materials named in `used`. Each of `libraries` holds the words of one `mtllib` statement. */
export async function readMaterials(
  libraries: string[][],
  used: ReadonlySet<string>,
  readSibling: ReadSibling,
): Promise<Map<string, Material>> {
  const materials = new Map<string, Material>();
  const textures = new Map<string, Material['texture']>();
  // The words may be several files, or one file with spaces in its name.
  const paths = libraries.flatMap((words) => [words.join(' '), ...words.filter((word) => /\.mtl"?$/i.test(word))]);
  for (const path of new Set(paths.map((reference) => siblingPath(reference.replace(/^"|"$/g, ''))))) {
    const bytes = await readFirst([path], readSibling);
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    for (const [name, { material, image }] of parseMtl(bytes ? decodeText(bytes) : '')) {
      if (!used.has(name) || materials.has(name)) continue;
      materials.set(name, material);
      if (!image) continue;
      if (!textures.has(folder + image)) {
        const places = [folder + image, siblingPath(folder + image.slice(image.lastIndexOf('/') + 1))];
        textures.set(folder + image, asTexture(await readFirst(places, readSibling)));
      }
      const texture = textures.get(folder + image);
      // The image stands in for `Kd`, which exporters leave at grey or black when there is one.
      if (texture) materials.set(name, { ...material, texture, color: [1, 1, 1, material.color[3]] });
    }
  }
  return materials;
}
