// Reads a GLB with none of the product's code.
import { createRequire } from 'node:module';

export function jsonOf(glb: Uint8Array) {
  const length = new DataView(glb.buffer, glb.byteOffset).getUint32(12, true);
  return JSON.parse(new TextDecoder().decode(glb.subarray(20, 20 + length)));
}

export const clipNames = (glb: Uint8Array): string[] =>
  jsonOf(glb).animations.map(({ name }: { name: string }) => name);

/** The time of the last key of its animation. Throws unless the file is whole. */
export function lastKeyTime(glb: Uint8Array): number {
  if (Buffer.from(glb).readUInt32LE(8) !== glb.length) throw new Error('The GLB is not as long as its header says.');
  const { animations, accessors } = jsonOf(glb);
  return Math.max(...animations[0].samplers.map(({ input }: { input: number }) => accessors[input].max[0]));
}

/** The Khronos validator's errors and warnings. */
export async function complaintsAbout(glb: Uint8Array): Promise<unknown[]> {
  const { issues } = await createRequire(import.meta.url)('gltf-validator').validateBytes(glb, { maxIssues: 0 });
  return issues.messages.filter(({ severity }) => severity <= 1);
}
