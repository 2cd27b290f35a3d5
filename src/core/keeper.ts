// One method both saves a world and restores it, so the two cannot drift apart. It shows a `Keeper` all that changes as
// the world runs, in an order that does not depend on the number of threads. What it shows is a stored format: a
// change to it raises the kind's `stateVersion`.

export type NumberArray = Uint8Array | Uint16Array | Int32Array | Uint32Array | Float32Array | Float64Array;

type Fields = Record<string, unknown>;

const isArray = (value: unknown): value is NumberArray => ArrayBuffer.isView(value);

const isInstance = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && ![Object, Array, Map].some((type) => value.constructor === type);

function readFields(owner: object, seen: Set<object>): Fields {
  const fields: Fields = {};
  seen.add(owner);
  for (const [name, value] of Object.entries(owner)) {
    if (['number', 'boolean', 'string'].includes(typeof value) || isArray(value)) fields[name] = value;
    else if (value instanceof Set) fields[name] = [...value];
    else if (isInstance(value) && !seen.has(value)) fields[name] = readFields(value, seen);
  }
  return fields;
}

function writeFields(owner: Fields, fields: Fields): void {
  for (const [name, value] of Object.entries(fields)) {
    const present = owner[name];
    // Others may hold the array too, so it is replaced only if it has grown.
    if (isArray(value) && isArray(present) && present.length === value.length) present.set(value);
    else if (Array.isArray(value)) owner[name] = new Set(value);
    else if (isInstance(present) && !isArray(value)) writeFields(present, value as Fields);
    else owner[name] = value;
  }
}

const typeOf = (value: unknown): string => Object.prototype.toString.call(value).slice('[object '.length, -1);

/** A state without its contents: the names, types and lengths. Checkpoints hold its digest, so it must never change. */
export function outlineOf(value: unknown): unknown {
  if (isArray(value)) return [typeOf(value), value.length];
  if (typeof value !== 'object' || value === null) return typeOf(value);
  return Object.entries(value).map(([name, part]) => [name, outlineOf(part)]);
}

/** Whether a saved value has the types of a new world's. As a world runs, parts come and go, and arrays grow. */
function fits(saved: unknown, fresh: unknown): boolean {
  if (saved === undefined || fresh === undefined) return true;
  if (typeOf(saved) !== typeOf(fresh)) return false;
  if (isArray(fresh)) return (saved as NumberArray).length >= fresh.length;
  if (typeof fresh !== 'object' || fresh === null) return true;
  return Object.entries(fresh).every(([name, part]) => fits((saved as Fields)[name], part));
}

function demand(fit: boolean): void {
  if (!fit) throw new RangeError('The saved state does not fit this world.');
}

/**
 * Collects a world's state, or gives a saved one back to a new world of the same scene. Arrays are not copied, so what
 * was collected holds only until the next step. A saved part that does not fit is a `RangeError`, and is not written.
 *
 * @example
 * keepState(keeper: Keeper): void {
 *   this.count = keeper.value(this.count);
 *   keeper.array(this.positions);
 * }
 */
export class Keeper {
  readonly state: unknown[];
  readonly restores: boolean;
  private next = 0;

  constructor(saved?: unknown[]) {
    this.state = saved ?? [];
    this.restores = saved !== undefined;
  }

  /** Gives the value that is to stand: this one, or the saved one. It is plain data, which may hold typed arrays. */
  value<Value>(value: Value): Value {
    if (!this.restores) {
      this.state.push(value);
      return value;
    }
    demand(this.next < this.state.length && fits(this.state[this.next], value));
    return this.state[this.next++] as Value;
  }

  /** As `value`, for how many items the arrays that follow have. It is safe to make room for that many. */
  count(count: number): number {
    const kept = this.value(count);
    const isHeld = (part: unknown): boolean => isArray(part) && part.length >= kept;
    if (this.restores) demand(Number.isInteger(kept) && kept >= 0 && this.state.slice(this.next).some(isHeld));
    return kept;
  }

  /** Keeps an array's contents in place. */
  array(array: NumberArray): void {
    const kept = this.value(array);
    if (!this.restores) return;
    demand(kept?.length === array.length);
    array.set(kept);
  }

  /**
   * Keeps an object's numbers, booleans, strings, typed arrays and sets, and so too for each instance of a class that
   * it holds. It passes over plain objects, lists and maps, and must not reach a `Team` or an address.
   */
  fields(owner: object): void {
    const kept = this.value(readFields(owner, new Set()));
    if (this.restores) writeFields(owner as Fields, kept);
  }

  /** Ends a restore, which must have used all that was saved. */
  finish(): void {
    demand(this.next === this.state.length);
  }
}
