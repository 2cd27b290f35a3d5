// Moves a list's new item clear of the one that it is a copy of, where a world would refuse the two.
import { childOf, isRecord } from '../../formats/json/path.ts';
import { toDigits } from '../../formats/words.ts';
import type { TableScene } from '../../worlds/table/schema.ts';
import type { Draft, FieldPath } from '../document.ts';

/** Nothing is wider than this many times its longest measure. A capsule has its length and two radii. */
const CLEARANCE = 3;
/** For a point, or a mesh, whose size the scene does not give. */
const USUAL_LIFT = 0.25;

function measuresIn(value: unknown, name = ''): number[] {
  if (typeof value === 'number') return /^(radius|size|length|height)$/.test(name) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((part) => measuresIn(part, name));
  return isRecord(value) ? Object.entries(value).flatMap(([key, part]) => measuresIn(part, key)) : [];
}

async function onTable(scene: TableScene, item: Record<string, unknown>): Promise<unknown> {
  const { freePlace, layoutOf } = await import('../direct/table/layout.ts');
  const layout = layoutOf(scene);
  const radius = Number(item.radius ?? scene.ballRadius);
  const [x, y] = item.position as number[];
  // Bumpers may overlap each other, so a new one is placed as a ball would be.
  const position = freePlace(layout, { sort: 'ball', index: -1, radius }, [x, y]);
  return position ? { ...item, position } : item;
}

export async function withRoom({ checked }: Draft, path: FieldPath, item: unknown): Promise<unknown> {
  const list = path.join('.');
  if (!isRecord(item) || !Array.isArray(item.position)) return item;
  if (list === 'balls' || list === 'bumpers') return onTable(checked as TableScene, item).catch(() => item);
  if (list !== 'bodies' && list !== 'particles') return item;
  const original = [childOf(checked, list)].flat().at(-1);
  const lift = CLEARANCE * Math.max(0, ...measuresIn(original)) || USUAL_LIFT;
  return { ...item, position: item.position.with(1, toDigits(item.position[1] + lift, 6)) };
}
