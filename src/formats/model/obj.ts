import { composed } from '../../core/accents.ts';
import type { Material, ModelPart } from '../../core/take.ts';
import { decodeText, faultAt, plainMinus, quote } from '../text.ts';
import { readMaterials } from './mtl.ts';
import { triangulate } from './polygon.ts';
import { checkModelSize, checkPartCount, MAX_TRIANGLES, type ReadSibling, unitNormals } from './resources.ts';
import { parseNumber, type Statement, statements } from './statements.ts';

/** The polygons that use one material. */
interface Faces {
  /** For each corner, the indices of its position, texture coordinate and normal, from 0. An absent one is -1. */
  corners: number[];
  /** For each polygon, how many corners it has. */
  sizes: number[];
}

interface ObjFile {
  positions: number[];
  uvs: number[];
  normals: number[];
  byMaterial: Map<string, Faces>;
  libraries: string[][];
}

function readPosition({ line, words }: Statement, positions: number[]): void {
  if (words.length < 3)
    throw faultAt(
      line,
      `a vertex needs 3 numbers with spaces between, but has ${words.length}. Was the file cut short?`,
    );
  for (let axis = 0; axis < 3; axis++) {
    const value = parseNumber(words[axis]);
    if (!Number.isFinite(Math.fround(value)))
      throw faultAt(
        line,
        `${quote(words[axis])} is not a usable coordinate. Mend the vertex, or export the model again.`,
      );
    positions.push(value);
  }
}

/** Adds a polygon, and gives the highest vertex number in it. */
function readFace({ line, words }: Statement, file: ObjFile, faces: Faces): number {
  if (words.length < 3)
    throw faultAt(line, `a face needs at least 3 corners, but has ${words.length}. Was the file cut short?`);
  const counts = [file.positions.length / 3, file.uvs.length / 2, file.normals.length / 3];
  let highest = 0;
  for (const word of words) {
    const fields = word.split('/');
    for (let field = 0; field < 3; field++) {
      const text = fields[field] ?? '';
      const written = Number(text) || Number(plainMinus(text));
      if (!Number.isInteger(written))
        throw faultAt(line, `${quote(word)} is not a corner of a face. Write it as 7, 7/2, 7//3 or 7/2/3.`);
      const index = written < 0 ? counts[field] + written : written - 1;
      if (field === 0 && index < 0)
        throw faultAt(line, `there is no vertex ${written}. Vertices count from 1, or back from -1 for the latest.`);
      if (field === 0) highest = Math.max(highest, index + 1);
      faces.corners.push(Math.max(-1, index));
    }
  }
  faces.sizes.push(words.length);
  return highest;
}

/** A few zeros that end a line are padding. Any others stand where lines were lost, as in an unfinished download. */
function checkForZeros(text: string): void {
  const at = text.includes('\0') ? text.search(/\0[^\0\n]|\0{256}/) : -1;
  if (at >= 0)
    throw faultAt(text.slice(0, at).split('\n').length, 'has binary data, so the file is damaged. Export it again.');
}

/** Counts the triangles of plainly written faces, so that a model with too many is refused before any is stored. */
function checkFaceCount(text: string): void {
  if (text.length < 2 * MAX_TRIANGLES) return;
  let triangles = 0;
  for (let at = text.indexOf('\nf '); at >= 0 && triangles <= MAX_TRIANGLES; at = text.indexOf('\nf ', at)) {
    triangles -= 2;
    for (at += 3; at < text.length && text[at] !== '\n' && text[at] !== '#'; at++)
      if (text[at - 1] === ' ' && text[at] !== ' ' && text[at] !== '\\') triangles++;
  }
  checkModelSize(triangles, 0);
}

function parseObj(text: string): ObjFile {
  checkForZeros(text);
  checkFaceCount(text);
  const file: ObjFile = { positions: [], uvs: [], normals: [], byMaterial: new Map(), libraries: [] };
  let material = '';
  let triangles = 0;
  let highest = { vertex: 0, line: 0 };
  for (const statement of statements(text)) {
    const { keyword, words, line } = statement;
    if (keyword === 'v') readPosition(statement, file.positions);
    else if (keyword === 'vt') file.uvs.push(parseNumber(words[0] ?? '0'), 1 - parseNumber(words[1] ?? '0'));
    else if (keyword === 'vn') for (let axis = 0; axis < 3; axis++) file.normals.push(parseNumber(words[axis] ?? '0'));
    else if (keyword === 'usemtl') material = composed(words.join(' '));
    else if (keyword === 'mtllib') file.libraries.push(words);
    else if (keyword === 'f' || keyword === 'fo') {
      triangles += words.length - 2;
      checkModelSize(triangles, file.positions.length / 3);
      const faces = file.byMaterial.get(material) ?? { corners: [], sizes: [] };
      checkPartCount(file.byMaterial.set(material, faces).size);
      const vertex = readFace(statement, file, faces);
      if (vertex > highest.vertex) highest = { vertex, line };
    } else if (/^[vf][-\d,.]/.test(keyword))
      // Passing over a mangled vertex would shift every vertex after it.
      throw faultAt(line, `${quote(keyword)} is not an OBJ statement. Put spaces between the letter and its numbers.`);
  }
  const vertices = file.positions.length / 3;
  if (highest.vertex > vertices)
    throw faultAt(highest.line, `a face uses vertex ${highest.vertex}, but the file has ${vertices}. Export it again.`);
  return file;
}

/** Gives a vertex to each distinct corner. Texture coordinates and normals are kept only if every corner has them. */
function buildPart(file: ObjFile, { corners, sizes }: Faces, material?: Material): ModelPart {
  const allHave = (field: number, count: number): boolean =>
    corners.every((index, at) => at % 3 !== field || (index >= 0 && index < count));
  const hasUvs = allHave(1, file.uvs.length / 2);
  const hasNormals = allHave(2, file.normals.length / 3);

  // The vertices that share a position form a chain, from the latest back.
  const latest = new Map<number, number>();
  const earlier: number[] = [];
  const sources: number[] = [];
  const vertexAt = (at: number): number => {
    const head = latest.get(corners[at]) ?? -1;
    // The search is short, so that the hub of a large fan costs a few spare vertices and not quadratic time.
    for (let vertex = head, steps = 0; vertex >= 0 && steps < 16; vertex = earlier[vertex], steps++) {
      const sameUv = !hasUvs || corners[sources[vertex] + 1] === corners[at + 1];
      if (sameUv && (!hasNormals || corners[sources[vertex] + 2] === corners[at + 2])) return vertex;
    }
    latest.set(corners[at], sources.length);
    earlier.push(head);
    return sources.push(at) - 1;
  };

  const indices = new Uint32Array(corners.length - 6 * sizes.length);
  let filled = 0;
  let start = 0;
  for (const size of sizes) {
    const polygon: number[] = [];
    for (let corner = 0; corner < size; corner++) polygon.push(corners[start + 3 * corner]);
    for (const corner of triangulate(polygon, file.positions)) indices[filled++] = vertexAt(start + 3 * corner);
    start += 3 * size;
  }

  const gather = (values: number[], field: number, width: number): Float32Array =>
    new Float32Array(width * sources.length).map(
      (_, at) => values[width * corners[sources[Math.floor(at / width)] + field] + (at % width)],
    );
  const uvs = hasUvs ? gather(file.uvs, 1, 2) : undefined;
  return {
    positions: gather(file.positions, 0, 3),
    indices,
    normals: hasNormals ? unitNormals(gather(file.normals, 2, 3)) : undefined,
    uvs: uvs?.every(Number.isFinite) ? uvs : undefined,
    material,
  };
}

/** Reads a Wavefront OBJ file as one part for each material. */
export async function readObj(bytes: Uint8Array, readSibling: ReadSibling): Promise<ModelPart[]> {
  const file = parseObj(decodeText(bytes));
  const materials = await readMaterials(file.libraries, new Set(file.byMaterial.keys()), readSibling);
  return [...file.byMaterial].map(([name, faces]) => buildPart(file, faces, materials.get(name)));
}
