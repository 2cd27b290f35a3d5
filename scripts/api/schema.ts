// A JSON Schema as an outline of fields, with their types and defaults.
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import type { JsonSchema } from '../json-schemas.ts';
import { indent, oneOf } from './compare.ts';

export const inputSchemaOf = (schema: z.ZodType): JsonSchema => z.toJSONSchema(schema, { io: 'input' });

const asSchema = (schema: unknown): JsonSchema => (typeof schema === 'object' ? (schema as JsonSchema) : {});

function formsOf(schema: JsonSchema): JsonSchema[] {
  return (schema.anyOf ?? schema.oneOf)?.flatMap(formsOf) ?? [schema];
}

/** An object is known by the fields that it needs, so that a further one shows as a change. */
function titleOf({ properties = {}, required = [] }: JsonSchema, isInput: boolean): string {
  const needs = (isInput ? required : []).toSorted().map((name) => {
    const { const: only } = asSchema(properties[name]);
    return only === undefined ? name : `${name}=${only}`;
  });
  return needs.length > 0 ? `{ ${needs.join(', ')} }` : '{}';
}

/** The objects that the type holds are added to `objects`. */
function typeOf(schema: JsonSchema, objects: JsonSchema[], isInput: boolean): string {
  const inner = (part: unknown): string => typeOf(asSchema(part), objects, isInput);
  const forms = formsOf(schema);
  if (forms.length > 1) return [...new Set(forms.map(inner))].join(' | ');
  if (schema.$ref) return schema.$ref.replace(/.*\//, '');
  if (schema.const !== undefined || schema.enum) return oneOf(schema.enum ?? [schema.const]);
  if (schema.type === 'array') {
    const places = schema.prefixItems ?? (Array.isArray(schema.items) ? schema.items : undefined);
    return places ? `[${places.map(inner).join(', ')}]` : `Array<${inner(schema.items)}>`;
  }
  if (schema.type !== 'object') return [schema.type ?? 'unknown'].flat().join(' | ');
  if (!schema.properties) return `Record<string, ${inner(schema.additionalProperties)}>`;
  if (!objects.some(({ properties }) => isDeepStrictEqual(properties, schema.properties))) objects.push(schema);
  return titleOf(schema, isInput);
}

/** `isInput` is false for a reply, which may gain fields that are always there. */
export function describeField(name: string, schema: JsonSchema, isInput = true): string[] {
  const objects: JsonSchema[] = [];
  const type = typeOf(schema, objects, isInput);
  const usual = schema.default === undefined ? '' : ` = ${JSON.stringify(schema.default)}`;
  const fieldsOf = ({ properties = {}, required = [] }: JsonSchema): string[] =>
    Object.entries(properties).flatMap(([field, inner]) =>
      describeField(required.includes(field) ? field : `${field}?`, asSchema(inner), isInput),
    );
  if (objects.length <= 1) return [`${name}: ${type}${usual}`, ...indent(objects.flatMap(fieldsOf))];
  // Each form has a line of its own, so that a further one is an addition.
  const brief = type.replace(/\{[^}]*\}( \| \{[^}]*\})*/g, 'one of');
  const forms = objects.flatMap((object) => [titleOf(object, isInput), ...indent(fieldsOf(object))]);
  return [`${name}: ${brief}${usual}`, ...indent(forms)];
}
