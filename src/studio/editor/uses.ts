// What becomes of a file that no scene names: it joins the open scene, or else starts one.
import { SCENE_VERSION } from '../../core/scene.ts';
import { type Bounds, subtract, type Vec3 } from '../../core/vector.ts';
import { childOf } from '../../formats/json/path.ts';
import { toDigits } from '../../formats/words.ts';
import type { Draft, FieldPath } from '../document.ts';
import { stemOf } from './file-names.ts';
import type { Find } from './service.ts';

const brief = (value: number): number => toDigits(value, 3);

/** A mesh whose longest side is `length`, with the middle of its base at `foot`. */
function fitted(file: string, { min, max }: Bounds, length: number, foot: Vec3) {
  const scale = brief(length / (Math.max(...subtract(max, min)) || 1));
  const base = [(min[0] + max[0]) / 2, min[1], (min[2] + max[2]) / 2];
  return { file, scale, position: foot.map((part, axis) => Number((part - scale * base[axis]).toFixed(4))) };
}

/** The edits that put a file to use in a scene, and the words for that. None if this kind has no use for it. */
export function useIn({ checked }: Draft, find: Find): { as: string; edits: [FieldPath, unknown][] } | undefined {
  const { kind } = checked;
  const { name } = find;
  if (find.type === 'picture' && kind === 'cloth') return { as: 'the texture', edits: [[['texture'], name]] };
  if (find.type === 'model' && find.kind === 'collision-model' && kind === 'particles')
    return { as: 'the collision model', edits: [[['collisions', 'model'], name]] };
  if (find.type === 'model' && find.kind !== 'collision-model' && kind === 'liquid') {
    const solver = find.kind === 'pressure-network' ? 'network' : 'hybrid';
    const edits = Object.entries({ solver, model: name }).map(([key, value]): [FieldPath, unknown] => [
      ['pressure', key],
      value,
    ]);
    return { as: "the pressure solver's model", edits };
  }
  if (find.type !== 'mesh') return undefined;
  if (kind === 'liquid' || kind === 'cloth') {
    const size = childOf(checked, 'size') as Vec3 | undefined;
    const mesh = size
      ? fitted(name, find.bounds, 0.6 * Math.min(...size), [size[0] / 2, 0, size[2] / 2])
      : fitted(name, find.bounds, 1, [0, 0, 0]);
    return { as: 'an obstacle', edits: [[['obstacles', -1], { mesh }]] };
  }
  if (kind !== 'rigid') return undefined;
  const bodies = childOf(checked, 'bodies') as { position: Vec3 }[];
  const reach = Math.max(0.2, ...bodies.flatMap(({ position }) => position.map(Math.abs)));
  const { position, ...mesh } = fitted(name, find.bounds, reach / 4, [0, 1.2 * reach, 0]);
  return { as: 'a body', edits: [[['bodies', -1], { name: `${stemOf(name)}-${bodies.length}`, mesh, position }]] };
}

/** A first scene for a file, if it is of a sort that can have one. */
export function sceneFor(find: Find): object | undefined {
  const version = SCENE_VERSION;
  if (find.type === 'character') return { version, kind: 'creature', character: find.name };
  if (find.type === 'particles') return { version, kind: 'particles', particles: { file: find.name } };
  if (find.type === 'picture')
    return {
      version,
      kind: 'cloth',
      duration: 3,
      sheet: { size: [1.5, 1] },
      pins: 'left',
      wind: [7, 0, 1],
      texture: find.name,
    };
  if (find.type !== 'mesh') return undefined;
  return {
    version,
    kind: 'liquid',
    resolution: 48,
    liquid: [{ sphere: { center: [0.5, 0.78, 0.5], radius: 0.18 } }],
    obstacles: [{ mesh: fitted(find.name, find.bounds, 0.55, [0.5, 0, 0.5]) }],
  };
}
