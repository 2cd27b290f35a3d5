import { length } from '../../core/vector.ts';
import { toDigits } from '../../formats/words.ts';
import type { RigidSceneInput } from '../../worlds/rigid/schema.ts';
import type { TableSceneInput } from '../../worlds/table/schema.ts';

const rough = (value: number): number => toDigits(value, 2);

/** Gives a scene in which nothing may vary a little freedom. If bodies are thrown, their targets are left alone. */
export function loosen(scene: TableSceneInput | RigidSceneInput): void {
  if (scene.kind === 'table') {
    scene.vary = { ...scene.vary, normalDegrees: 3, directionDegrees: 1 };
    return;
  }
  const thrown = scene.bodies.filter(({ velocity }) => velocity?.some(Boolean));
  for (const body of thrown.length > 0 ? thrown : scene.bodies) {
    const [speed, spin] = [body.velocity, body.spin].map((vector) => length(vector ?? [0, 0, 0]));
    body.vary = { velocity: rough(0.05 * speed) || 0.05, spin: rough(Math.max(3, 0.1 * spin)) };
  }
}
