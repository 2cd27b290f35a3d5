import type * as z from 'zod';
import { closest } from '../../core/closest.ts';
import { badInput } from '../../core/errors.ts';
import { SCENE_VERSION } from '../../core/scene.ts';
import { quote } from '../text.ts';
import { childOf, describeValue, formatPath, isRecord } from './path.ts';
import { isLarge } from './size.ts';
import { withOneSpelling } from './spellings.ts';

type Issue = z.core.$ZodIssue;
type Schema = z.core.$ZodTypes;
type Path = PropertyKey[];

interface Fault {
  path: Path;
  detail: string;
}

const MAX_FAULTS_SHOWN = 5;
const STOP_AT_FIRST_FAULT: object = { abortEarly: true };

function listOf(words: readonly string[], conjunction: string): string {
  return words.length < 2 ? words.join('') : `${words.slice(0, -1).join(', ')} ${conjunction} ${words.at(-1)}`;
}

/** The schemas that a value may match, with defaults and optionality taken off. */
function alternatives(schema: z.core.$ZodType): Schema[] {
  const { def } = (schema as Schema)._zod;
  if ('innerType' in def) return alternatives(def.innerType);
  if (def.type === 'pipe') return alternatives(def.in);
  return def.type === 'union' ? def.options.flatMap(alternatives) : [schema as Schema];
}

function schemasAt(root: z.core.$ZodType, path: Path): Schema[] {
  const inner = ({ _zod: { def } }: Schema, step: PropertyKey): unknown => {
    if (def.type === 'object') return childOf(def.shape, step);
    if (def.type === 'tuple') return childOf(def.items, step);
    if (def.type === 'record') return def.valueType;
    return def.type === 'array' ? def.element : undefined;
  };
  let schemas = alternatives(root);
  for (const step of path)
    schemas = schemas.flatMap((schema) => {
      const next = inner(schema, step) as Schema | undefined;
      return next ? alternatives(next) : [];
    });
  return schemas;
}

function fieldsOf({ _zod: { def } }: Schema): string[] {
  if (def.type === 'object') return Object.keys(def.shape);
  const keys = def.type === 'record' ? (def.keyType as Schema)._zod.def : undefined;
  return keys?.type === 'enum' ? Object.keys(keys.entries) : [];
}

const fieldsAt = (root: z.core.$ZodType, path: Path): string[] => schemasAt(root, path).flatMap(fieldsOf);

/** The value of `type` that picks this schema from among others, if there is one. */
function typeOf(schema: Schema): unknown {
  const [field] = schemasAt(schema, ['type']);
  return field?._zod.def.type === 'literal' ? field._zod.def.values[0] : undefined;
}

function describeSchema({ _zod: { def } }: Schema): string {
  switch (def.type) {
    case 'number':
      return 'a number';
    case 'string':
      return 'text in double quotes';
    case 'boolean':
      return 'true or false';
    case 'array':
      return 'a list in [ ]';
    case 'tuple':
      return `a list of ${def.items.length} numbers`;
    case 'object': {
      const required = Object.keys(def.shape).filter((field) => def.shape[field]._zod.optin === undefined);
      return required.length > 0 ? `an object in { } with ${listOf(required.map(quote), 'and')}` : 'an object in { }';
    }
    case 'enum':
    case 'literal':
      return listOf(Object.values(def.type === 'enum' ? def.entries : def.values).map(describeValue), 'or');
    default:
      return `a ${def.type}`;
  }
}

const SLIP = 'is not a known field. Did you mean';
const didYouMean = (field: string): string => `${SLIP} "${field}"?`;

/** These are listed first, so that other faults do not crowd them out. */
const isSlip = ({ detail }: Fault): boolean => detail.startsWith(SLIP);

/** What an object that lacks `field` has in its place, other than its `known` fields. */
function misspellingOf(field: string, owner: unknown, known: string[] = []): string | undefined {
  if (!isRecord(owner) || owner[field] !== undefined) return undefined;
  const names = Object.keys(owner).slice(0, 200);
  return names.find((name) => name !== field && !known.includes(name) && closest(name, [field]));
}

/** `kind` picks the schema, so no schema can say that it is misspelt. A cloth's `wind` is one letter from it. */
export function refuseMisspeltKind(data: unknown): void {
  const name = misspellingOf('kind', data, ['wind']);
  if (name !== undefined) throw badInput(didYouMean('kind'), { place: formatPath([name]) });
}

function explainUnknownField(root: z.core.$ZodType, path: Path, owner: unknown, name: string): string {
  const schemas = schemasAt(root, path);
  const type = childOf(owner, 'type');
  const others = schemas.filter((schema) => ![undefined, type].includes(typeOf(schema)));
  const suited = others.filter((schema) => fieldsOf(schema).includes(name)).map(typeOf);
  if (suited.length > 0)
    return `is not a field of ${describeValue(type)}. Remove it, or set "type" to ${listOf(suited.map(describeValue), 'or')}.`;
  const fields = schemas.filter((schema) => !others.includes(schema)).flatMap(fieldsOf);
  const meant = closest(name, fields);
  if (meant) return didYouMean(meant);
  const owners = fields.filter((field) => fieldsAt(root, [...path, field]).includes(name));
  if (owners.length > 0) return `is not a field here. Move it inside ${listOf(owners.map(quote), 'or')}.`;
  if (path.length > 0 && fieldsAt(root, path.slice(0, -1)).includes(name))
    return `is not a field here. Move it out one level, beside ${quote(String(path.at(-1)))}.`;
  const offered = fields.filter((field) => !field.startsWith('$'));
  return `is not a known field. Remove it, or use one of ${listOf(offered.map(quote), 'and')}.`;
}

function explainMismatch(schemas: Schema[], found: unknown, path: Path): string {
  const wanted = [...new Set(schemas.map(describeSchema))].join(', or ') || 'something else';
  if (found === undefined) return `is missing. Add it, as ${wanted}.`;
  const takes = (type: string): boolean => schemas.some((schema) => schema._zod.def.type === type);
  let fix = '';
  if (found === null && typeof path.at(-1) === 'string') fix = ' To get a default, leave the field out.';
  else if (isRecord(found) && takes('array')) fix = ' Put [ ] round it.';
  else if (typeof found === 'string') {
    const meant = closest(
      found,
      schemas.flatMap(({ _zod }) => [...(_zod.values ?? [])].map(String)),
    );
    if (meant !== undefined && meant !== found) fix = ` Did you mean ${quote(meant)}?`;
    else if (/^\s*-?\d+,\d+\s*$/.test(found)) fix = ' Write it with a decimal point.';
    else if (/^\s*[[{]/.test(found)) fix = ' Check that it is valid JSON, with no quotes round it.';
    else if (/^\s*(-?\d+(\.\d+)?|true|false)\s*$/.test(found)) fix = ' Write it without quotes.';
    else if (/^\s*-?\d/.test(found) && takes('number')) fix = ' Leave the unit out: units are SI, and degrees.';
  }
  return `must be ${wanted}, but is ${describeValue(found)}.${fix}`;
}

function explainLimit(issue: z.core.$ZodIssueTooBig | z.core.$ZodIssueTooSmall, found: unknown): string {
  const [limit, words] =
    issue.code === 'too_big'
      ? [issue.maximum, issue.inclusive === false ? 'less than' : 'at most']
      : [issue.minimum, issue.inclusive === false ? 'more than' : 'at least'];
  if (typeof found !== 'string' && !Array.isArray(found)) return `must be ${words} ${limit}, but is ${found}.`;
  if (found.length === 0) return 'is empty. Fill it in.';
  return `must have ${words} ${limit} ${typeof found === 'string' ? 'characters' : 'items'}, but has ${found.length}.`;
}

function explain(root: z.core.$ZodType, data: unknown, issue: Issue): Fault[] {
  const { path } = issue;
  const found = path.reduce(childOf, data);
  const schemas = schemasAt(root, path);
  const fault = (detail: string): Fault[] => [{ path, detail }];
  switch (issue.code) {
    case 'unrecognized_keys':
      return issue.keys
        .slice(0, MAX_FAULTS_SHOWN + 1)
        .map((name) => ({ path: [...path, name], detail: explainUnknownField(root, path, found, name) }));
    case 'invalid_key':
      return fault(explainUnknownField(root, path.slice(0, -1), undefined, String(path.at(-1))));
    case 'invalid_union': {
      const [owner, field] = [path.slice(0, -1), String(path.at(-1))];
      const slip = misspellingOf(field, owner.reduce(childOf, data), fieldsAt(root, owner));
      if (slip !== undefined) return [{ path: [...owner, slip], detail: didYouMean(field) }];
      // The alternative of the right type is the one that was meant.
      const meant = issue.errors.find((issues) =>
        issues.every((one) => !['invalid_type', 'invalid_value'].includes(one.code) || one.path.length),
      );
      if (!meant) return fault(explainMismatch(schemas, found, path));
      return meant.flatMap((one) => explain(root, data, { ...one, path: [...path, ...one.path] }));
    }
    case 'invalid_type':
      if (issue.expected === 'int') return fault(`must be a whole number, but is ${describeValue(found)}.`);
      return fault(explainMismatch(schemas, found, path));
    case 'invalid_value':
      return fault(explainMismatch(schemas, found, path));
    case 'too_big':
    case 'too_small':
      if (Array.isArray(found) && schemas.some(({ _zod }) => _zod.def.type === 'tuple'))
        return fault(explainMismatch(schemas, found, path));
      return fault(explainLimit(issue, found));
    case 'invalid_format':
      return fault(`${describeValue(found)} ${issue.message}`);
    default:
      return fault(issue.message);
  }
}

/** Checks data against a schema, and fills in its defaults. The error has a line for each of the first few faults. */
export function checkData<Data>(schema: z.ZodType<Data>, data: unknown): Data {
  // Zod would list every fault, and a long list can have millions.
  const result = schema.safeParse(data, isLarge(data) ? STOP_AT_FIRST_FAULT : undefined);
  if (result.success) return result.data;

  // A misspelt field also makes its object incomplete. Only the misspelling is reported, since mending it mends both.
  const issues = result.error.issues.slice(0, 100);
  const misspelt = issues.filter(({ code }) => code === 'unrecognized_keys');
  const isSymptom = ({ code, path }: Issue): boolean => {
    const owner = code === 'custom' ? path : path.reduce(childOf, data) === undefined ? path.slice(0, -1) : undefined;
    return owner !== undefined && misspelt.some((issue) => formatPath(issue.path) === formatPath(owner));
  };
  const [first, ...others] = issues
    .filter((issue) => !isSymptom(issue))
    .flatMap((issue) => explain(schema, data, issue))
    .sort((a, b) => Number(isSlip(b)) - Number(isSlip(a)));
  const lines = others.map(({ path, detail }) => [formatPath(path), detail].filter(Boolean).join(': '));
  if (lines.length >= MAX_FAULTS_SHOWN) lines.splice(MAX_FAULTS_SHOWN - 1, Infinity, 'More faults follow these.');
  throw badInput([first.detail, ...lines].join('\n'), { place: formatPath(first.path) });
}

/** Checks a scene against the schema of its kind, and fills in its defaults. */
export function checkScene<Scene>(schema: z.ZodType<Scene>, data: unknown): Scene {
  const version = childOf(data, 'version');
  if (Number.isInteger(version) && Number(version) > SCENE_VERSION)
    throw badInput(`is ${version}, and this release reads scenes up to version ${SCENE_VERSION}. Upgrade Gambol.`, {
      place: 'version',
    });
  return withOneSpelling(checkData(schema, data));
}
