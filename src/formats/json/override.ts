import { badInput, GambolError } from '../../core/errors.ts';
import { quote } from '../text.ts';
import { parseJson } from './parse.ts';
import { childOf, describeValue, formatPath, isRecord } from './path.ts';

type Step = string | number;

const MAX_STEPS = 64;

function parsePath(text: string): Step[] | undefined {
  const steps = text.replace(/\[(\d+)\]/g, '.$1').split('.');
  if (steps.length > MAX_STEPS || steps.some((step) => !/^[^\s[\]]+$/.test(step))) return undefined;
  return steps.map((step) => (/^\d+$/.test(step) ? Number(step) : step));
}

function parseValue(text: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    if (error instanceof GambolError) return text;
    throw error;
  }
}

function withValue(parent: unknown, path: Step[], depth: number, value: unknown): unknown {
  if (depth === path.length) return value;
  const step = path[depth];
  const refuse = (detail: string): GambolError => badInput(detail, { place: formatPath(path.slice(0, depth)) });
  const child = (): unknown => withValue(childOf(parent, step), path, depth + 1, value);

  if (typeof step === 'string') {
    if (Array.isArray(parent))
      throw refuse(`is a list, so it has no field ${quote(step)}. Pick an item by its number, from [0].`);
    if (parent !== undefined && !isRecord(parent))
      throw refuse(`is ${describeValue(parent)}, so it has no field ${quote(step)}. Set it as a whole.`);
    return { ...parent, [step]: child() };
  }
  const list = parent ?? [];
  if (!Array.isArray(list)) throw refuse(`is ${describeValue(list)}, so it has no item [${step}]. Set it as a whole.`);
  if (step > list.length)
    throw refuse(
      parent === undefined
        ? `is not in the scene, so it has no item [${step}]. Set the whole list.`
        : `is ${describeValue(list)}, so it has no item [${step}]. Items count from 0, and [${list.length}] adds one.`,
    );
  return list.toSpliced(step, 1, child());
}

/**
 * Gives the scene with one field set, and leaves the original as it was. The value is JSON, or else a string.
 *
 * @example applyOverride(scene, 'obstacles[0].mesh.scale=0.01')
 */
export function applyOverride(scene: unknown, assignment: string): unknown {
  const equals = assignment.indexOf('=');
  const path = equals < 0 ? undefined : parsePath(assignment.slice(0, equals).trim());
  if (!path)
    throw badInput(
      `${quote(assignment)} does not set a field. Write FIELD=VALUE, as in resolution=32 or obstacles[0].hollow=true.`,
    );
  return withValue(scene, path, 0, parseValue(assignment.slice(equals + 1)));
}
