import * as z from 'zod';
import manifest from '../../package.json' with { type: 'json' };
import * as records from '../records/types.ts';
import { GLB, type Route } from './routes.ts';

type JsonSchema = z.core.JSONSchema.JSONSchema;

export const API = '/api/v1';
export const DESCRIPTION_PATH = `${API}/openapi.json`;
export const GLB_TYPE = 'model/gltf-binary';

const PATH_PARAMETERS: Record<string, z.ZodType> = { id: records.id, file: z.string() };

const NAMED = new Map<z.ZodType, string>([
  [records.named, 'Named'],
  [records.family, 'Family'],
  [records.run, 'Run'],
  [records.wholeGeneration, 'Generation'],
  [records.failure, 'Failure'],
]);

/** As input, an object that is not strict may have more fields, which leaves room for later releases to add some. */
export function jsonSchemaOf(schema: z.ZodType): JsonSchema {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, { io: 'input' });
  return rest;
}

function contentOf(schema: z.ZodType): object {
  if (schema === GLB) return { content: { [GLB_TYPE]: {} } };
  const described = NAMED.has(schema) ? { $ref: `#/components/schemas/${NAMED.get(schema)}` } : jsonSchemaOf(schema);
  return { content: { 'application/json': { schema: described } } };
}

export const statusOf = ({ status, reply }: Route): 200 | 201 | 204 => status ?? (reply ? 200 : 204);

function operationOf(route: Route): object {
  const { name, summary, path, query, body, reply } = route;
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: 'path',
    required: true,
    schema: jsonSchemaOf(PATH_PARAMETERS[name]),
  }));
  const fields = Object.entries((query && jsonSchemaOf(query).properties) ?? {});
  return {
    operationId: name,
    summary,
    parameters: [...inPath, ...fields.map(([name, schema]) => ({ name, in: 'query', schema }))],
    ...(body && { requestBody: { required: true, ...contentOf(body) } }),
    responses: {
      [statusOf(route)]: { description: 'Done.', ...(reply && contentOf(reply)) },
      default: { description: 'Refused, with the reason.', ...contentOf(records.failure) },
    },
  };
}

export function describeApi(routes: Route[]): object {
  const paths: Record<string, object> = {};
  for (const route of routes)
    paths[API + route.path] = { ...paths[API + route.path], [route.method]: operationOf(route) };
  return {
    openapi: '3.1.0',
    info: { title: "Gambol's records", version: manifest.version },
    security: [{}, { token: [] }],
    paths,
    components: {
      schemas: Object.fromEntries([...NAMED].map(([schema, name]) => [name, jsonSchemaOf(schema)])),
      securitySchemes: { token: { type: 'http', scheme: 'bearer' } },
    },
  };
}
